// Launches of the cube's benchmark kernels. Each waits for its kernel.
#pragma once

#include <cstdint>

namespace toprope::bench {

// Row-major matrices in device memory. Sums are float, or int32_t for int8_t.
struct Matrices {
  void* a;
  void* b;
  void* c;
  uint32_t m;
  uint32_t n;
  uint32_t k;
};

enum class Element : uint8_t { kHalf, kBfloat16, kInt8 };

// M and N are multiples of 16, and K of 256.
void MultiplyWithBasicApi(Element element, const Matrices& matrices, void* stream);
void MultiplyWithMatmul(Element element, const Matrices& matrices, void* stream);

// All 24 cube cores and 48 vector cores meet `times` times.
void MeetAtBarriers(uint32_t times, void* stream);

}  // namespace toprope::bench
