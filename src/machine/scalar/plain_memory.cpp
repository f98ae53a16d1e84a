#include "machine/scalar/plain_memory.h"

#include <link.h>

#include <algorithm>

namespace toprope {
namespace {

bool Contains(std::span<const std::byte> range, uint64_t address) {
  return address - reinterpret_cast<uint64_t>(range.data()) < range.size();
}

struct Search {
  uint64_t address;
  std::span<const std::byte> found;
};

int SearchModule(dl_phdr_info* module, size_t, void* data) {
  auto& search = *static_cast<Search*>(data);
  for (const ElfW(Phdr) & header : std::span(module->dlpi_phdr, module->dlpi_phnum)) {
    if (header.p_type != PT_LOAD && header.p_type != PT_TLS) continue;
    const void* start = header.p_type == PT_TLS ? module->dlpi_tls_data
                                                : reinterpret_cast<void*>(module->dlpi_addr + header.p_vaddr);
    search.found = {static_cast<const std::byte*>(start), header.p_memsz};
    if (start != nullptr && Contains(search.found, search.address)) return 1;
  }
  return 0;
}

}  // namespace

bool PlainMemory::Holds(uint64_t address) const {
  return std::ranges::any_of(ranges, [&](auto range) { return Contains(range, address); });
}

bool PlainMemory::Learn(uint64_t address) {
  Search search{address, {}};
  if (dl_iterate_phdr(SearchModule, &search) == 0) return false;
  ranges.push_back(search.found);
  return true;
}

}  // namespace toprope
