// Loads and stores by the scalar unit: through tensors, and through raw pointers.
#include "toprope/abi/scalar_access.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "isa/names.h"
#include "machine/core.h"
#include "machine/scalar/exposed_tensors.h"
#include "machine/scalar/plain_memory.h"
#include "machine/transfer/streaming.h"
#include "toprope/abi/intrinsics.h"
#include "toprope/abi/scalar_code.h"

namespace toprope {
namespace {

// Only UB can be reached by pointer, so pointers into the other memories are made to be invalid on the host.
// Their top byte names the memory.
constexpr uint64_t kOpaquePointerTag = 0x70;
constexpr uint64_t OpaquePointer(Space space, uint64_t address) {
  return (static_cast<uint64_t>(space) << 8 | kOpaquePointerTag) << 48 | address;
}
constexpr bool IsOpaque(uint64_t pointer) {
  return (pointer >> 48 & 0xFF) == kOpaquePointerTag && pointer >> 56 < kSpaceCount;
}

// The latest results of operator(), whose accesses the compiler's instrumentation reports as raw.
struct References {
  std::array<View, 8> views;
  std::array<const void*, 8> pointers{};
  std::array<Site, 8> sites;
  uint32_t next = 0;
};

template <typename Word>
void CopyWord(void* to, const void* from) {
  std::memcpy(to, from, sizeof(Word));
}

// A memcpy of variable size would cost more than the rest of the access.
void CopyScalar(void* to, const void* from, uint32_t bytes) {
  switch (bytes) {
    case 1: return CopyWord<uint8_t>(to, from);
    case 2: return CopyWord<uint16_t>(to, from);
    case 4: return CopyWord<uint32_t>(to, from);
    default: std::memcpy(to, from, bytes);
  }
}

uint64_t Widen(const void* from, uint32_t bytes) {
  const auto read = [&](auto word) {
    CopyWord<decltype(word)>(&word, from);
    return uint64_t{word};
  };
  if (bytes == 4) return read(uint32_t{});
  if (bytes == 2) return read(uint16_t{});
  uint64_t value = 0;
  CopyScalar(&value, from, bytes);
  return value;
}

// False if this kind of core skips the access.
bool Reaches(Core& core, const View& view, const Call& call) {
  if (view.space == Space::kGm) return true;
  core.RequireSpace(view, Space::kUb, "its tensor", call);
  return core.Has(Pipe::kV);
}

View ElementOf(const View& view, uint64_t offset) {
  View element = view.Advanced(offset);
  if (view.space != Space::kGm) element.address &= UINT32_MAX;
  // A negative index says nothing about where the tensor ends.
  if (element.address < view.address) element.bytes = kUnknownSize;
  return element;
}

uint64_t Load(const Call& call, const View& element, uint32_t bytes, bool bypasses_cache) {
  Core& core = CurrentCore(call);
  if (!Reaches(core, element, call)) return 0;
  return Widen(core.IssueScalar(call, element, bytes, false, nullptr, bypasses_cache), bytes);
}

void Store(const Call& call, const View& element, uint32_t bytes, uint64_t value, bool bypasses_cache) {
  Core& core = CurrentCore(call);
  if (!Reaches(core, element, call)) return;
  if (element.space == Space::kGm) FinishStreaming();
  CopyScalar(core.IssueScalar(call, element, bytes, true, &value, bypasses_cache), &value, bytes);
}

// Whether the address is kernel code's own data. If not, it has to be GM.
bool IsPlainMemory(Core& core, uint64_t address) {
  if (address - reinterpret_cast<uint64_t>(core.launch().arguments) < core.launch().kernel.argument_bytes)
    return true;
  PlainMemory& plain = core.State<PlainMemory>();
  if (plain.Holds(address)) return true;
  return FindGlobal(address) == nullptr && plain.Learn(address);
}

}  // namespace

uint64_t LoadScalar(const View& view, uint64_t offset, uint32_t bytes, Site site) {
  return Load({"GetValue", site}, ElementOf(view, offset), bytes, false);
}

void StoreScalar(const View& view, uint64_t offset, uint32_t bytes, uint64_t value, Site site) {
  Store({"SetValue", site}, ElementOf(view, offset), bytes, value, false);
}

uint64_t LoadUncached(const void* address, uint32_t bytes, Site site) {
  return Load({"ReadGmByPassDCache", site}, ViewOfPointer(Space::kGm, address, site), bytes, true);
}

void StoreUncached(void* address, uint32_t bytes, uint64_t value, Site site) {
  Store({"WriteGmByPassDCache", site}, ViewOfPointer(Space::kGm, address, site), bytes, value, true);
}

void* ReferToElement(const View& view, uint64_t offset, uint32_t bytes, Site site) {
  const Call call{"operator()", site};
  Core& core = CurrentCore(call);
  Reaches(core, view, call);
  References& references = core.State<References>();
  const uint32_t index = references.next++ % references.views.size();
  references.views[index] = ElementOf(view, offset);
  Access access{&references.views[index], Mode::kRead, Layout::Contiguous(bytes), 1};
  core.Resolve(call, access);
  references.pointers[index] = access.data;
  references.sites[index] = site;
  return access.data;
}

uint64_t LocalPointer(const View& view, Site site) {
  Core& core = CurrentCore({"GetPhyAddr", site});
  if (view.space != Space::kUb) return OpaquePointer(view.space, view.address);
  core.State<ExposedTensors>().Add(core, view);
  return reinterpret_cast<uint64_t>(core.memory.base(Space::kUb)) + view.address;
}

Space SpaceOfPointer(const volatile void* pointer, Site site) {
  const auto address = reinterpret_cast<uint64_t>(pointer);
  if (IsOpaque(address)) return static_cast<Space>(address >> 56);
  return CurrentCore({"this call", site}).memory.IsNearUb(address) ? Space::kUb : Space::kGm;
}

void CheckRawAccess(const void* pointer, size_t bytes, bool is_store, const void* code) {
  if (running_core == nullptr || bytes == 0) return;
  Core& core = *running_core;
  const auto address = reinterpret_cast<uint64_t>(pointer);
  const Call call{"a pointer access", Site::OfCode(code)};
  const bool in_ub = core.memory.IsNearUb(address);
  if (!in_ub && !core.global().Knows(address)) {
    if (IsPlainMemory(core, address)) return;
    if (IsOpaque(address)) {
      core.BadParameter(call, "reaches into a cube memory, but the scalar unit can reach only UB and GM");
    }
  }
  References& references = core.State<References>();
  for (uint32_t age = 1; age <= std::min<size_t>(references.next, references.views.size()); ++age) {
    const uint32_t index = (references.next - age) % references.views.size();
    if (references.pointers[index] != pointer) continue;
    core.IssueScalar({"operator()", references.sites[index]}, references.views[index], bytes, is_store,
                     nullptr);
    return;
  }
  View view = ViewOfPointer(in_ub ? Space::kUb : Space::kGm, pointer, Site());
  if (in_ub) core.State<ExposedTensors>().Attribute(view);
  core.IssueScalar(call, view, bytes, is_store, nullptr);
}

}  // namespace toprope
