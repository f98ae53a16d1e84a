#include "check/checker.h"

namespace toprope {
namespace {

class IdleChecker final : public LaunchChecker, CoreObserver {
  CoreObserver& OnBlockStart(ObservedCore&) override { return *this; }
  void OnRoundEnd() override {}
  void Finish(std::vector<Finding>&) override {}
  std::vector<GlobalRange> TouchedRanges() const override { return {}; }
  void OnInstruction(const Instruction&) override {}
  void OnScalarAccess(const ScalarAccess&) override {}
  void OnSetFlag(Event, Site) override {}
  void OnWaitFlag(Event, Site) override {}
  void OnBarrier(Pipe, Site) override {}
  void OnCacheClean(uint64_t, Site) override {}
  void OnSignal(uint64_t, Pipe, Site) override {}
  void OnAwait(std::span<const uint64_t>, Site) override {}
  void OnEnd(bool) override {}
};

}  // namespace

std::unique_ptr<LaunchChecker> LaunchChecker::Create(const Kernel&, const Chip&, uint32_t) {
  return std::make_unique<IdleChecker>();
}
std::unique_ptr<AllocationState> NewAllocationState(const Allocation&) { return nullptr; }
void NoteHostWrite(const Allocation&, uint64_t, uint64_t) {}
void NoteDeviceCopy(const Allocation&, uint64_t, const Allocation&, uint64_t, uint64_t) {}
std::vector<Finding> CheckHostRead(const Allocation&, uint64_t, uint64_t, Call) { return {}; }

}  // namespace toprope
