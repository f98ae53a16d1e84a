// The C library's assert, which in a kernel also takes a format and its arguments. Read at every inclusion.
#include_next <assert.h>

#undef assert
#ifdef NDEBUG
#define assert(...) static_cast<void>(0)
#else
#define TOPROPE_FAIL(text) __assert_fail(text, __FILE__, __LINE__, __PRETTY_FUNCTION__)
#define TOPROPE_FAIL_WITH(...) ::toprope::FailAssertionWith(::toprope::Site::Here(), __VA_ARGS__)
#define assert(condition, ...)           \
  (static_cast<bool>(condition) ? void() \
                                : TOPROPE_FAIL##__VA_OPT__(_WITH)(#condition __VA_OPT__(, ) __VA_ARGS__))
#endif
