#include "runtime/memory.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "base/report.h"
#include "base/settings.h"
#include "check/checker.h"
#include "chip/chip.h"
#include "runtime/deferred_free.h"

namespace toprope::runtime {
namespace {

using Owner = Allocation::Owner;

// Memory that a device reset took. The program may still free it, as destructors often do.
struct Released {
  Site site;
  uint64_t bytes;
};

struct Registration {
  AllocationRef allocation;
  bool published;
};

struct Memory {
  std::map<uint64_t, AllocationRef> live;
  std::map<uint64_t, Registration> registered;
  std::map<uint64_t, Released> released;
  std::set<uint64_t> unused;  // Kept only on request.
  std::set<uint64_t> shared;  // Those of `live` and `released` that came from GmAlloc.
};

Memory& TheMemory() {
  static Memory& memory = *new Memory;
  return memory;
}

Allocation Describe(Owner owner, int32_t device, uint64_t address, uint64_t bytes, uint64_t extra,
                    Site site) {
  Allocation allocation{address, bytes,  (bytes + kBlockBytes - 1) / kBlockBytes * kBlockBytes + extra,
                        owner,   device, site};
  if (GetSettings().check) allocation.state = NewAllocationState(allocation);
  return allocation;
}

void* Allocate(Request& r, Allocation request) {
  const uint64_t bytes = request.bytes;
  AllocationRef allocation;
  {
    const Unlocked unlocked(r.lock);
    allocation = AllocateGlobal(std::move(request));
  }
  if (!allocation)
    r.Refuse(ACL_ERROR_RT_MEMORY_ALLOCATION, fmt::format("found no room for {} bytes on the host", bytes));
  if (allocation->owner == Owner::kDevice)
    r.runtime.devices[allocation->device].used_bytes += allocation->padded_bytes;
  TheMemory().live.emplace(allocation->address, allocation);
  return reinterpret_cast<void*>(allocation->address);
}

template <typename Map, typename Project>
AllocationRef FindIn(const Map& map, uint64_t address, Project allocation_of) {
  const auto next = map.upper_bound(address);
  if (next == map.begin()) return nullptr;
  const AllocationRef& allocation = allocation_of(std::prev(next)->second);
  return address - allocation->address < allocation->padded_bytes ? allocation : nullptr;
}

AllocationRef FindLive(uint64_t address) { return FindIn(TheMemory().live, address, std::identity()); }

AllocationRef FindRegistered(uint64_t address) {
  return FindIn(TheMemory().registered, address, std::mem_fn(&Registration::allocation));
}

Finding ExplainBadFree(const Request& r, uint64_t address, Owner owner, bool shared) {
  Finding finding{.kind = Kind::kBadPointer};
  const char* allocator = shared ? "GmAlloc" : owner == Owner::kDevice ? "aclrtMalloc" : "aclrtMallocHost";
  if (const AllocationRef allocation = FindLive(address)) {
    if (TheMemory().shared.contains(allocation->address) != shared) {
      finding.message = fmt::format("was given memory that {} did not return", allocator);
    } else if (allocation->owner != owner) {
      finding.message =
          fmt::format("was given {} memory", owner == Owner::kDevice ? "pinned host" : "device");
      finding.help = fmt::format("free it with {}", owner == Owner::kDevice ? "aclrtFreeHost" : "aclrtFree");
    } else {
      finding.message =
          fmt::format("was given an address {} bytes into an allocation", address - allocation->address);
      finding.help = fmt::format("free the address that {} returned", allocator);
    }
    finding.notes.push_back({allocation->site, "allocated here"});
    return finding;
  }
  finding = ExplainAddress(address, r.call.api, r.call.site);
  const bool was_freed = finding.kind == Kind::kBadPointer && !finding.notes.empty();
  return {.kind = Kind::kBadPointer,
          .message = was_freed ? "frees memory that was already freed"
                               : fmt::format("was given an address that {} did not return", allocator),
          .notes = was_freed ? finding.notes : std::vector<Note>()};
}

void ReportUnused(const Allocation& allocation, Site freed) {
  Report({.kind = Kind::kUnused,
          .severity = Severity::kWarning,
          .site = allocation.site,
          .message = fmt::format("no kernel used these {} bytes of device memory", allocation.bytes),
          .notes = {{freed, "freed here"}},
          .help = "check that the launch happens and is given this memory, or remove the allocation"});
}

void* AllocateOnDevice(Request& r, uint64_t bytes, uint64_t extra) {
  const int32_t device = r.CurrentDevice();
  const uint64_t total = SelectedChip().memory_bytes;
  const uint64_t free = total - std::min(total, r.runtime.devices[device].used_bytes);
  if (bytes > free || bytes + extra > free) {
    r.Refuse(ACL_ERROR_RT_MEMORY_ALLOCATION,
             fmt::format("was asked for {} bytes, but the {} has {} of its {} free", bytes,
                         SelectedChip().name, free, total));
  }
  void* const pointer = Allocate(r, Describe(Owner::kDevice, device, 0, bytes, extra, r.call.site));
  if (GetSettings().check && GetSettings().check_unused)
    TheMemory().unused.insert(reinterpret_cast<uint64_t>(pointer));
  return pointer;
}

}  // namespace

void* AllocateDevice(Request& r, uint64_t bytes, uint64_t extra) {
  r.Require(bytes > 0, "was asked for 0 bytes");
  return AllocateOnDevice(r, bytes, extra);
}

void* AllocatePinned(Request& r, uint64_t bytes) {
  r.Require(bytes > 0, "was asked for 0 bytes");
  r.CurrentContext();
  if (bytes > uint64_t{1} << 42)
    r.Refuse(ACL_ERROR_RT_MEMORY_ALLOCATION, fmt::format("cannot pin {} bytes", bytes));
  return Allocate(r, {0, bytes, bytes, Owner::kPinnedHost, kHostOnly, r.call.site});
}

void Free(Request& r, void* pointer, Owner owner) {
  if (pointer == nullptr) r.RefuseNull("the memory to free");
  Memory& memory = TheMemory();
  const auto address = reinterpret_cast<uint64_t>(pointer);
  const auto it = memory.live.find(address);
  if (it == memory.live.end() || it->second->owner != owner || memory.shared.contains(address)) {
    if (owner == Owner::kDevice && memory.released.erase(address) != 0) return;
    r.Refuse(ACL_ERROR_RT_PARAM_INVALID, ExplainBadFree(r, address, owner, false));
  }
  const AllocationRef allocation = memory.live.extract(it).mapped();
  if (owner == Owner::kDevice) r.runtime.devices[allocation->device].used_bytes -= allocation->padded_bytes;
  if (memory.unused.erase(address) != 0) ReportUnused(*allocation, r.call.site);
  // Registrations end with the memory.
  for (auto at = memory.registered.lower_bound(address);
       at != memory.registered.end() && at->first - address < allocation->bytes;) {
    FreeGlobal(*at->second.allocation, r.call.site);
    at = memory.registered.erase(at);
  }
  Retire(r, allocation);
}

void* AllocateShared(Request& r, uint64_t bytes) {
  void* pointer = AllocateOnDevice(r, bytes, kBlockBytes);
  const auto address = reinterpret_cast<uint64_t>(pointer);
  const Allocation& allocation = *TheMemory().live.at(address);
  PrepareGlobalForOverwrite(allocation, address, bytes);
  std::memset(pointer, 0, bytes);
  if (GetSettings().check) NoteHostWrite(allocation, address, bytes);
  TheMemory().shared.insert(address);
  return pointer;
}

void FreeShared(Request& r, void* pointer) {
  if (pointer == nullptr) r.RefuseNull("the memory to free");
  const auto address = reinterpret_cast<uint64_t>(pointer);
  if (TheMemory().shared.erase(address) == 0)
    r.Refuse(ACL_ERROR_RT_PARAM_INVALID, ExplainBadFree(r, address, Owner::kDevice, true));
  Free(r, pointer, Owner::kDevice);
}

std::vector<AllocationRef> SharedAllocations() {
  std::vector<AllocationRef> allocations;
  for (const uint64_t address : TheMemory().shared) {
    if (AllocationRef allocation = FindLive(address)) allocations.push_back(std::move(allocation));
  }
  return allocations;
}

void RegisterHost(Request& r, void* pointer, uint64_t bytes, bool mapped) {
  const auto address = reinterpret_cast<uint64_t>(pointer);
  r.Require(pointer != nullptr && bytes > 0, "was given no memory");
  if (address % 4096 != 0)
    r.Refuse(ACL_ERROR_RT_PARAM_INVALID, "needs an address that is a multiple of 4096");
  auto& registered = TheMemory().registered;
  if (const auto next = registered.lower_bound(address);
      FindRegistered(address) || (next != registered.end() && next->first - address < bytes)) {
    r.Refuse(ACL_ERROR_HOST_MEMORY_ALREADY_REGISTERED, "was given memory that is already registered");
  }
  const AllocationRef within = FindLive(address);
  if (within ? within->owner == Owner::kDevice || bytes > within->address + within->bytes - address
             : !IsHostMemory(address, bytes)) {
    r.Refuse(ACL_ERROR_RT_PARAM_INVALID, "was given a range that is not all host memory");
  }
  Allocation allocation{address, bytes, bytes, Owner::kPinnedHost, r.CurrentDevice(), r.call.site};
  if (GetSettings().check) allocation.state = NewAllocationState(allocation);
  registered[address] = {
      mapped ? AdoptGlobal(std::move(allocation)) : std::make_shared<Allocation>(std::move(allocation)),
      mapped};
}

void UnregisterHost(Request& r, void* pointer) {
  const auto entry = TheMemory().registered.extract(reinterpret_cast<uint64_t>(pointer));
  if (entry.empty())
    r.Refuse(ACL_ERROR_HOST_MEMORY_NOT_REGISTERED, "was given memory that is not registered");
  if (entry.mapped().published) FreeGlobal(*entry.mapped().allocation, r.call.site);
}

AllocationRef FindMemory(uint64_t address) {
  if (AllocationRef allocation = FindLive(address)) return allocation;
  if (AllocationRef allocation = FindRegistered(address)) return allocation;
  return IsRetired(address) ? nullptr : FindGlobal(address);
}

AllocationRef AllocateTemporary(int32_t device, const void* data, uint64_t bytes, Site site) {
  AllocationRef allocation = AllocateGlobal(Describe(Owner::kDevice, device, 0, bytes, kBlockBytes, site));
  if (!allocation) throw std::bad_alloc();
  PrepareGlobalForOverwrite(*allocation, allocation->address, bytes);
  std::memcpy(reinterpret_cast<void*>(allocation->address), data, bytes);
  if (GetSettings().check) NoteHostWrite(*allocation, allocation->address, bytes);
  // The race detector forgets it when it is pruned, so that the last reference may go without the lock.
  return {allocation.get(), [allocation, site](const Allocation*) { FreeGlobal(*allocation, site); }};
}

void ReleaseDeviceMemory(int32_t device, Site site) {
  Memory& memory = TheMemory();
  std::erase_if(memory.live, [&](const auto& entry) {
    const Allocation& allocation = *entry.second;
    if (allocation.device != device) return false;
    memory.released[allocation.address] = {allocation.site, allocation.bytes};
    memory.unused.erase(allocation.address);
    Withdraw(allocation, site);
    return true;
  });
  TheRuntime().devices[device].used_bytes = 0;
}

void NoteUsed(std::span<const AllocationRef> allocations) {
  for (const AllocationRef& allocation : allocations) TheMemory().unused.erase(allocation->address);
}

void ReportLeaks() {
  struct Leak {
    uint64_t count;
    uint64_t bytes;
    bool pinned;
    bool shared;
  };
  std::map<const void*, Leak> leaks;
  const auto add = [&](uint64_t address, Site site, uint64_t bytes, bool pinned) {
    Leak& leak = leaks[site.code()];
    leak = {leak.count + 1, leak.bytes + bytes, pinned, TheMemory().shared.contains(address)};
  };
  for (const auto& [address, at] : TheMemory().live)
    add(address, at->site, at->bytes, at->owner != Owner::kDevice);
  for (const auto& [address, released] : TheMemory().released)
    add(address, released.site, released.bytes, false);
  if (leaks.empty() || !GetSettings().check) return;
  for (const auto& [code, leak] : leaks) {
    Report({.kind = Kind::kLeak,
            .severity = Severity::kWarning,
            .site = Site::OfCode(code),
            .message = fmt::format("{} bytes of {} memory{} were never freed", leak.bytes,
                                   leak.pinned ? "pinned host" : "device",
                                   leak.count > 1 ? fmt::format(", in {} allocations,", leak.count) : ""),
            .help = fmt::format("call {}", leak.shared   ? "GmFree"
                                           : leak.pinned ? "aclrtFreeHost"
                                                         : "aclrtFree")});
  }
}

}  // namespace toprope::runtime
