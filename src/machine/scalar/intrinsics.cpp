#include "toprope/abi/intrinsics.h"

#include <array>
#include <ctime>

#include "machine/core.h"
#include "machine/scalar/exposed_tensors.h"
#include "toprope/abi/scalar_access.h"

namespace toprope {
namespace {

struct IntrinsicRegisters {
  static constexpr uint32_t kAddressRegisters = 8;
  static constexpr uint32_t kAddressesEach = 8;

  std::array<uint64_t, size_t{kAddressRegisters} * kAddressesEach> addresses{};
  uint64_t flag_base = 0;
  uint64_t store_atomic = 0;
};

}  // namespace

View ViewOfUbPointer(const volatile void* pointer, Site site) {
  View view = ViewOfPointer(Space::kUb, pointer, site);
  // A pointer made from a plain number belongs to no tensor.
  if (view.address != reinterpret_cast<uintptr_t>(pointer)) {
    const Call call{"this call", site};
    Core& core = CurrentCore(call);
    core.RequireSpace({.space = SpaceOfPointer(pointer, site)}, Space::kUb, "an operand", call);
    core.State<ExposedTensors>().Attribute(view);
  }
  return view;
}

int64_t ReadMaskCount(const Call& call) {
  const MaskRegister& mask = CurrentCore(call).registers.mask;
  return mask.counter_mode ? static_cast<uint32_t>(mask.low) : int64_t{-1};
}

uint64_t* AddressRegisters(uint32_t first, uint32_t count, const Call& call) {
  Core& core = CurrentCore(call);
  core.RequireRange(first, 0, IntrinsicRegisters::kAddressRegisters - count, "a VA register", call);
  return &core.State<IntrinsicRegisters>().addresses[first * IntrinsicRegisters::kAddressesEach];
}

uint64_t& FlagBaseRegister(const Call& call) {
  return CurrentCore(call).State<IntrinsicRegisters>().flag_base;
}

int64_t PhysicalCoreNumber(const Call& call) { return CurrentCore(call).id().slot; }

void SetStoreAtomicRegister(uint32_t type, uint32_t operation, const Call& call) {
  constexpr uint32_t kLastType = 6;
  Core& core = CurrentCore(call);
  core.RequireRange(type, 0, kLastType, "type", call);
  core.RequireRange(operation, 0, 0, "op", call);
  core.State<IntrinsicRegisters>().store_atomic = operation << kStoreAtomicTypeBits | type;
}

uint64_t ReadStoreAtomicRegister(const Call& call) {
  return CurrentCore(call).State<IntrinsicRegisters>().store_atomic;
}

int64_t ReadClock() { return running_core != nullptr ? ReadSystemCycles({"clock", Site()}) : std::clock(); }

}  // namespace toprope
