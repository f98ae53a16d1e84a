// How a tensor's elements are laid out. Host code uses this too, so it stays C++11.
#pragma once

#include <cstdint>

namespace AscendC {

enum class DataFormat : uint8_t { ND, NZ, NCHW, NC1HWC0, NHWC, NCDHW, NDC1HWC0, FRACTAL_Z_3D };

}  // namespace AscendC
