#include "machine/local_memory.h"

#include <sys/mman.h>

#include <cstring>

#include "base/settings.h"
#include "machine/global_memory.h"

namespace toprope {
namespace {

constexpr uint64_t kAlignment = uint64_t{1} << 32;
constexpr uint64_t kGapBytes = uint64_t{16} << 20;
constexpr uint64_t kStackBytes = uint64_t{1} << 20;
// Room for the largest memory of any chip. The odd part keeps the memories in different host cache sets.
constexpr uint64_t kAreaBytes = (uint64_t{1} << 20) + 17 * LocalMemory::kSlackBytes;
constexpr uint64_t kAreasBytes = uint64_t{8} << 20;
static_assert((kSpaceCount - 1) * kAreaBytes <= kAreasBytes);

// gap, memories, gap, stack
constexpr uint64_t kMappingBytes = kGapBytes + kAreasBytes + kGapBytes + kStackBytes;

}  // namespace

LocalMemory::LocalMemory() {
  const uint64_t reserved_bytes = kAlignment + kMappingBytes;
  void* reserved =
      mmap(nullptr, reserved_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (reserved == MAP_FAILED)
    ExitWithUsageError("no address space for a simulated core; is `ulimit -v` set?");
  auto* const start = static_cast<std::byte*>(reserved);
  std::byte* const ub = start + kGapBytes + -reinterpret_cast<uint64_t>(start + kGapBytes) % kAlignment;
  mapping_ = {ub - kGapBytes, kMappingBytes};
  stack_ = mapping_.last(kStackBytes);
  munmap(start, mapping_.data() - start);
  munmap(mapping_.data() + kMappingBytes, start + reserved_bytes - (mapping_.data() + kMappingBytes));
  if (mprotect(ub, kAreasBytes, PROT_READ | PROT_WRITE) != 0 ||
      mprotect(stack_.data(), kStackBytes, PROT_READ | PROT_WRITE) != 0) {
    ExitWithUsageError("no memory for a simulated core");
  }
  madvise(mapping_.data(), kMappingBytes, MADV_NOHUGEPAGE);
  for (size_t space = Index(Space::kUb); space < kSpaceCount; ++space) {
    areas_[space].base = ub + (space - Index(Space::kUb)) * kAreaBytes;
  }
}

LocalMemory::~LocalMemory() { munmap(mapping_.data(), mapping_.size()); }

void LocalMemory::Reset(const Architecture& arch) {
  for (size_t space = Index(Space::kUb); space < kSpaceCount; ++space) {
    areas_[space].size = arch.local_bytes[space];
    areas_[space].prepared = 0;
  }
}

void LocalMemory::Poison(Area& area, uint32_t end) {
  end = (end + kRepeatBytes - 1) / kRepeatBytes * kRepeatBytes;
  std::memset(area.base + area.prepared, static_cast<int>(kPoison), end - area.prepared);
  area.prepared = end;
}

bool LocalMemory::IsNearUb(uint64_t address) const {
  return address - reinterpret_cast<uint64_t>(mapping_.data()) < kMappingBytes - kStackBytes - kGapBytes / 2;
}

}  // namespace toprope
