// Turns preprocessed Ascend C into the plain C++ of one pass. Every line stays where it was.
#pragma once

#include <string>

#include "compiler/options.h"
#include "compiler/source/unit.h"

namespace toprope::compiler {

// The cores that run a device pass.
enum class Cores : uint8_t {
  kAny,  // Cube and vector cores alike: the source tells them apart only while running.
  kCube,
  kVector,
  kCoupled,  // The older chips' cores, which are both at once.
};

// Kernels become stubs that queue them, and other device functions become errors to call.
std::string RewriteForHost(const Unit& host, const Unit& device, const Options& options);

// Host functions are emptied, but for those that instantiate a kernel template.
std::string RewriteForDevice(const Unit& unit, Cores cores, const Options& options);

// Whether the unit names g_coreType, whose value must be a constant.
bool NeedsConstantCoreType(const Unit& unit);

// Whether it uses ASCEND_IS_AIV or the like.
bool AsksWhichCore(const Unit& unit);

}  // namespace toprope::compiler
