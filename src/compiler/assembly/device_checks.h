// Follows the calls from each kernel, to tell the device code in a pass from the remains of the host's, and
// to reject the calls that the chip's compiler would.
#pragma once

#include <map>
#include <set>

#include "compiler/assembly/listing.h"
#include "compiler/options.h"
#include "compiler/source/unit.h"

namespace toprope::compiler {

using Symbols = std::set<std::string, std::less<>>;

struct DeviceCode {
  Symbols reached;
  std::map<std::string, Location> variables;  // The writable ones, with a line that uses each.
  Symbols exported;                           // With -dc, the device functions that other files may call.
  Symbols imported;                           // With -dc, those that other files must define.
};

DeviceCode TraceDeviceCode(const Listing& listing, const Unit& unit, const Symbols& kernels,
                           const Options& options, Diagnostics& diagnostics);

}  // namespace toprope::compiler
