// printf and the assertions. -DASCENDC_DUMP=0 silences printing, as on the chip.
#pragma once

#include <type_traits>

#include "toprope/abi/debug.h"
#include "toprope/abi/scalar_code.h"
#include "toprope/kernel/types.h"

namespace toprope {

#if defined(ASCENDC_DUMP) && ASCENDC_DUMP == 0
constexpr bool kPrints = false;
#else
constexpr bool kPrints = true;
#endif

template <typename T>
PrintArgument ToPrintArgument(T value) {
  using Type = PrintArgument::Type;
  if constexpr (std::is_same_v<T, const char*> || std::is_same_v<T, char*>) {
    return {Type::kText, sizeof(T), ToBits(value)};
  } else if constexpr (std::is_pointer_v<T> || std::is_null_pointer_v<T>) {
    return {Type::kPointer, sizeof(void*), ToBits<const volatile void*>(value)};
  } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T> || kDataTypeOf<T> == DataType::kInt4) {
    return {std::is_unsigned_v<T> ? Type::kUnsigned : Type::kSigned, sizeof(T), static_cast<uint64_t>(value)};
  } else {
    return {Type::kReal, sizeof(T), ToBits(static_cast<double>(value))};
  }
}

template <typename... Arguments>
[[noreturn]] void FailAssertionWith(Site site, const char* condition, const char* format = "",
                                    Arguments... arguments) {
  const PrintArgument packed[] = {ToPrintArgument(arguments)..., {}};
  FailAssertion(condition, {format, packed, sizeof...(arguments)}, site);
}

}  // namespace toprope

namespace AscendC {

// Host code under `using namespace AscendC` reaches this too, and prints as the C library would.
template <typename... Arguments>
inline int printf(const char* format, Arguments... arguments) {
  if (!toprope::kPrints && toprope::core_registers.stack_bytes != 0) return 0;
  const toprope::PrintArgument packed[] = {toprope::ToPrintArgument(arguments)..., {}};
  return toprope::Print({format, packed, sizeof...(arguments)});
}

template <typename... Arguments>
inline void PRINTF(const char* format, Arguments... arguments) {
  AscendC::printf(format, arguments...);
}

[[noreturn]] inline void Trap(toprope::Site site = toprope::Site::Here()) {
  toprope::FailAssertionWith(site, nullptr);
}

}  // namespace AscendC

#define ascendc_assert(condition, ...) \
  ((condition) ? void() : ::toprope::FailAssertionWith(::toprope::Site::Here(), #condition, ##__VA_ARGS__))

// These three act only in the vendor's CPU build; on the device their arguments are not even compiled.
#if defined(ASCENDC_CPU_DEBUG) || defined(__CCE_KT_TEST__)
#define KERNEL_LOG(level, format, ...) ::AscendC::printf(format "\n", ##__VA_ARGS__)
#define ASCENDC_ASSERT(condition, ...)                                   \
  do {                                                                   \
    if (!(condition)) {                                                  \
      __VA_ARGS__;                                                       \
      ::toprope::FailAssertionWith(::toprope::Site::Here(), #condition); \
    }                                                                    \
  } while (false)
#ifndef ASSERT
#define ASSERT(condition) ascendc_assert(condition)
#endif
#else
#define KERNEL_LOG(...)
#define ASCENDC_ASSERT(...)
#ifndef ASSERT
#define ASSERT(...)
#endif
#endif
