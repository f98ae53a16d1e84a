// Tiling on the device, which only a graph does. The aclnn API calls the function that SetTiling names.
#pragma once

#include "exe_graph/runtime/tiling_context.h"

namespace optiling {

struct DeviceOpImplRegister {
  DeviceOpImplRegister& Tiling(ge::graphStatus (*)(gert::TilingContext*)) { return *this; }
};

}  // namespace optiling

#define DEVICE_IMPL_OP_OPTILING(type)                                                            \
  static ::optiling::DeviceOpImplRegister toprope_device_tiling_##type __attribute__((unused)) = \
      ::optiling::DeviceOpImplRegister()
