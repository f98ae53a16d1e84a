// Storage that a program declares rather than allocates: __ubuf__ arrays and __BLOCK_LOCAL__ variables.
#include <fmt/core.h>

#include <cstring>
#include <memory>

#include "isa/names.h"
#include "machine/core.h"
#include "machine/scalar/plain_memory.h"
#include "toprope/abi/scalar_access.h"
#include "toprope/abi/scalar_code.h"

namespace toprope {
namespace {

struct Declarations {
  struct Entry {
    const void* key;
    void* storage;
  };

  void* Find(const void* key) const {
    for (const Entry& entry : entries) {
      if (entry.key == key) return entry.storage;
    }
    return nullptr;
  }

  std::vector<Entry> entries;
  uint32_t ub_slack = kFusionReserveBytes;
  std::vector<std::vector<std::byte>> variables;
};

void* PointerTo(Space space, uint32_t address, uint32_t bytes, Site site) {
  return reinterpret_cast<void*>(
      LocalPointer({.address = address, .bytes = bytes, .origin = site, .space = space}, site));
}

}  // namespace

// Arrays are laid out from the top down, clear of tensors, which start at address 0.
void* StaticLocalArray(const void* key, Space space, size_t bytes, size_t alignment, Site site) {
  Core& core = CurrentCore({"an on-chip array", site});
  Declarations& declarations = core.State<Declarations>();
  if (void* known = declarations.Find(key)) return known;

  const size_t unit =
      std::max<size_t>(alignment, space == Space::kUb || space == Space::kL1 ? kBlockBytes : 512);
  const uint32_t end = UsableEnd(core, space);
  uint32_t floor = core.buffer_table.pipe.used[static_cast<size_t>(space)];
  if (space == Space::kUb) floor = std::max(floor, core.launch().dynamic_ub_bytes);
  if (bytes > end || (end - bytes) / unit * unit < floor) {
    core.Fault({.kind = Kind::kCapacity,
                .site = site,
                .message = fmt::format("this array needs {} bytes of {}, but only {} are left", bytes,
                                       NameOf(space), end - std::min(end, floor))});
  }
  uint32_t address = (end - bytes) / unit * unit;
  core.buffer_table.declared[static_cast<size_t>(space)] += end - address;
  if (space == Space::kUb) {
    // The first arrays move up into the fusion reserve, which nothing here uses. That leaves a gap after
    // each, where an overrun shows, and takes no room from the program.
    uint32_t& slack = declarations.ub_slack;
    slack = (slack - std::min(slack, kBlockBytes)) / unit * unit;
    address += slack;
  }
  return declarations.entries.emplace_back(Declarations::Entry{key, PointerTo(space, address, bytes, site)})
      .storage;
}

void* DynamicUbArray(Site site) {
  Core& core = CurrentCore({"a dynamic UB array", site});
  const uint32_t bytes = core.launch().dynamic_ub_bytes;
  if (bytes > UsableEnd(core, Space::kUb)) {
    core.Fault({.kind = Kind::kCapacity,
                .site = site,
                .message = fmt::format("the launch asks for {} bytes of UB, but only {} are left", bytes,
                                       UsableEnd(core, Space::kUb)),
                .notes = {{core.launch().site, "launched here"}}});
  }
  return PointerTo(Space::kUb, 0, bytes, site);
}

void* BlockLocal(const void* initial, size_t bytes, size_t alignment) {
  Core& core = CurrentCore({"a __BLOCK_LOCAL__ variable", Site::OfCode(__builtin_return_address(0))});
  Declarations& declarations = core.State<Declarations>();
  if (void* known = declarations.Find(initial)) return known;

  std::vector<std::byte>& storage = declarations.variables.emplace_back(bytes + alignment);
  void* start = storage.data();
  size_t room = storage.size();
  std::memcpy(std::align(alignment, bytes, start, room), initial, bytes);
  core.State<PlainMemory>().ranges.emplace_back(storage);
  return declarations.entries.emplace_back(Declarations::Entry{initial, start}).storage;
}

}  // namespace toprope
