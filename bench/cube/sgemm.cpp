// OpenBLAS reads its environment as it loads, so it is loaded by hand once that is set.
#include "sgemm.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <cstdlib>
#include <string>

#include "base/settings.h"

namespace toprope::bench {

const Sgemm& Sgemm::Get() {
  static const Sgemm sgemm;
  return sgemm;
}

Sgemm::Sgemm() {
  // On a processor newer than itself OpenBLAS falls back on SSE, which would flatter us.
#if defined(__AVX512BW__)
  setenv("OPENBLAS_CORETYPE", "SkylakeX", 1);
#elif defined(__AVX2__)
  setenv("OPENBLAS_CORETYPE", "Haswell", 1);
#else
  unsetenv("OPENBLAS_CORETYPE");
#endif
  setenv("OPENBLAS_NUM_THREADS", std::to_string(GetSettings().threads).c_str(), 1);
  // Its idle threads spin for 2^18 cycles, not right through our turn.
  setenv("OPENBLAS_THREAD_TIMEOUT", "18", 1);
  void* const library = dlopen("libopenblas.so.0", RTLD_NOW);
  if (library == nullptr) {
    fmt::print(stderr, "this benchmark needs OpenBLAS: {}\n", dlerror());
    std::exit(1);
  }
  sgemm_ = reinterpret_cast<decltype(sgemm_)>(dlsym(library, "cblas_sgemm"));
  core_name_ = reinterpret_cast<const char* (*)()>(dlsym(library, "openblas_get_corename"))();
}

void Sgemm::operator()(const float* a, const float* b, float* c, int m, int n, int k) const {
  constexpr int kRowMajor = 101;
  constexpr int kNotTransposed = 111;
  sgemm_(kRowMajor, kNotTransposed, kNotTransposed, m, n, k, 1, a, k, b, n, 0, c, n);
}

}  // namespace toprope::bench
