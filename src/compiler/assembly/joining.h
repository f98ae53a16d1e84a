// Makes the passes of one file fit in one object, although they define the same symbols with different code.
//
// Every symbol of a device pass becomes local, as if it were in a binary of its own. Each kernel gets a
// second, hidden name, and the host's stub of the same symbol is pointed at that.
#pragma once

#include <map>
#include <set>
#include <string>

#include "compiler/assembly/device_checks.h"
#include "compiler/assembly/kernel_types.h"
#include "compiler/assembly/listing.h"

namespace toprope::compiler {

struct Seam {
  Symbols kernels;
  std::map<std::string, std::string, std::less<>> kernel_of_image;
  std::string id;  // Tells this file's hidden names from those of others.
  bool relocatable = false;
  bool shares_all_variables = false;
  std::set<std::string> shared_variables;  // As the source names them.

  std::map<std::string, UnitsUsed> units;  // By kernel, on chips whose cores are of two kinds.

  // For each kernel, its hidden name in each pass that has it. Filled in by SeparateDeviceCode.
  std::map<std::string, std::map<std::string, std::string>, std::less<>> entries;
};

// Finds the kernels that the host pass has stubs for.
Seam SeamOf(const Listing& host);

// Whether the passes have one copy of the variable between them.
bool IsShared(std::string_view name, const Symbol& symbol, const Seam& seam);

// Also keeps the instrumentation of the user's own accesses, drops the rest, and drops static constructors.
std::string SeparateDeviceCode(const Listing& listing, const DeviceCode& code, const std::string& pass,
                               Seam& seam);

std::string PointStubsAtDeviceCode(const Listing& host, const Seam& seam);

}  // namespace toprope::compiler
