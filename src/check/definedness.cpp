#include "check/definedness.h"

namespace toprope {
namespace {

constexpr uint32_t kReservedUbBytes = 8 * 1024 + 256;

}  // namespace

const Access* Definedness::AccessAt(Space space, uint64_t address, bool writes) const {
  for (const Access& access : instruction_->accesses) {
    if (access.view->space == space && (writes ? access.writes() : access.reads()) &&
        address - access.view->address < access.layout.Extent()) {
      return &access;
    }
  }
  return nullptr;
}

bool Definedness::MayBeUndefined(const Access& access, Interval hull) {
  if (access.view->space != Space::kGm) return LocalOf(access.view->space).MayBeUndefined(hull);
  const GlobalShadow* shadow = ShadowOf(*access.allocation).get();
  return shadow != nullptr && shadow->MayBeUndefined(InAllocation(*access.allocation, hull));
}

bool Definedness::ReadsUndefined(const Access& access) {
  const Interval hull = HullOf(access);
  if (!access.reads() || access.layout.empty() || !MayBeUndefined(access, hull)) return false;
  if (access.view->space != Space::kGm)
    return LocalOf(access.view->space).HasUndefined(Footprint::Of(access));
  return ShadowOf(*access.allocation)->HasUndefined(InAllocation(*access.allocation, hull));
}

void Definedness::Follow(const Instruction& instruction, bool follow_sources) {
  instruction_ = &instruction;
  taints_.clear();
  bool has_undefined_source = false;
  for (const Access& access : instruction.accesses) {
    if (!follow_sources || !ReadsUndefined(access)) continue;
    if (access.mode == Mode::kAtomic) {
      TraceAtomic(access);
    } else {
      has_undefined_source = true;
    }
  }
  if (has_undefined_source) instruction.dataflow ? instruction.dataflow(*this) : TraceWithoutTracer();

  // A result may lie in the instruction's own scratch space, so it comes second.
  for (const Access& access : instruction.accesses) {
    if (access.mode == Mode::kClobber && !access.layout.empty()) Clobber(access);
  }
  for (const Access& access : instruction.accesses) {
    if ((access.mode == Mode::kWrite || access.mode == Mode::kUpdate) && !access.layout.empty())
      Define(access);
  }
  for (const Taint& taint : taints_) Apply(taint);
}

void Definedness::Define(const Access& write) {
  const Footprint footprint = Footprint::Of(write);
  if (!MayBeUndefined(write, footprint.Hull())) return;
  if (write.view->space != Space::kGm) return LocalOf(write.view->space).Define(footprint);
  GlobalShadow& shadow = *ShadowOf(*write.allocation);
  const uint64_t start = footprint.address - write.allocation->address;
  write.layout.ForEachRun([&](uint64_t offset, uint64_t bytes) {
    shadow.Define({start + offset, start + offset + bytes});
  });
}

void Definedness::Clobber(const Access& access) {
  const View& view = *access.view;
  const bool reserved = reserves_ub_ && view.space == Space::kUb && view.buffer == 0 &&
                        !view.origin.known() && view.address + kReservedUbBytes >= arch_->BytesOf(Space::kUb);
  const Origin* origin = Remember(nullptr, Site(), reserved ? kClobberReserved : kClobber, [&] {
    return Origin{.cause = reserved ? Origin::Cause::kReserved : Origin::Cause::kClobbered,
                  .clobber = instruction_->call};
  });
  access.layout.ForEachRun([&](uint64_t offset, uint64_t bytes) {
    Apply({view.space, 0xFF, {view.address + offset, view.address + offset + bytes}, origin});
  });
}

void Definedness::Apply(const Taint& taint) {
  if (taint.space != Space::kGm) return LocalOf(taint.space).Undefine(taint.bytes, taint.origin, taint.bits);
  const Access* store = AccessAt(Space::kGm, taint.bytes.begin, true);
  // GM is followed to the byte, and a mask's last byte with spare bits is a good one.
  if (store == nullptr || !ShadowOf(*store->allocation) || taint.bits != 0xFF) return;
  const bool is_tail = !taint.origin->computed && taint.bytes.bytes() < kBlockBytes &&
                       taint.bytes.bytes() < store->layout.bytes &&
                       (taint.bytes.end - store->view->address) % kBlockBytes == 0;
  const Origin* stored = Remember(taint.origin, Site(), is_tail ? kStoreTail : kStore, [&] {
    Origin next = *taint.origin;
    next.store = instruction_->call;
    next.is_tail = is_tail;
    return next;
  });
  ShadowOf(*store->allocation)->Undefine(InAllocation(*store->allocation, taint.bytes), stored);
}

}  // namespace toprope
