// The baselines: each job as loops that the host compiler vectorises, a row at a time.
#pragma once

#include <cstddef>
#include <string_view>

namespace toprope::bench {

// `x` and `y` are matrices to read, `z` one to write, and `s` has room for statistics.
struct NativeOperands {
  void* z;
  void* x;
  void* y;
  float* s;
  size_t rows;
  size_t columns;
  size_t width;
};

using NativeJob = void (*)(const NativeOperands&);
NativeJob FindNativeJob(std::string_view name);

}  // namespace toprope::bench
