// Turns sites and return addresses into lines of the user's source. Safe on any thread.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "toprope/abi/site.h"

namespace toprope {

struct Location {
  std::string file;  // Relative to the working directory if it lies below it. Empty if unknown.
  uint32_t line = 0;
  std::string function;  // Without scope or parameters. Only known for code addresses.

  bool known() const { return !file.empty(); }
  bool SameLine(const Location& other) const { return line == other.line && file == other.file; }
};

// Unknown if the site is, or if it lies in Toprope's own headers.
Location Locate(Site site);

// "add.asc:41", or "an unknown line".
std::string Where(Site site);

// The frames of a call stack that are the user's own, inlined ones included, innermost first.
std::vector<Location> UserFrames(std::span<const void* const> return_addresses);

// The lines of a source file without their endings. Empty if it cannot be read.
const std::vector<std::string>& SourceLines(const std::string& file);

}  // namespace toprope
