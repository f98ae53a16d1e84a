#include "check/dead_stores.h"

#include <fmt/core.h>

#include <map>
#include <memory>
#include <vector>

#include "check/reporter.h"
#include "isa/names.h"

namespace toprope {
namespace {

struct Store {
  Call call;
  uint64_t bytes = 0;
  uint64_t standing = 0;  // Bytes not yet overwritten.
  bool read = false;
};

class DeadStores final : public CoreObserver {
 public:
  DeadStores(ObservedCore& core, CoreObserver& next) : next_(next) { reporter_.Reset(core); }

  void OnInstruction(const Instruction& instruction) override {
    next_.OnInstruction(instruction);
    for (const Access& access : instruction.accesses) {
      if (access.reads()) Read(*access.view, access.layout);
    }
    for (const Access& access : instruction.accesses) {
      if (access.writes())
        Write(*access.view, access.layout, instruction.call, access.mode == Mode::kClobber);
    }
  }

  void OnScalarAccess(const ScalarAccess& access) override {
    next_.OnScalarAccess(access);
    const Layout element = Layout::Contiguous(access.bytes);
    if (access.is_store) return Write(*access.view, element, access.call, false);
    Read(*access.view, element);
  }

  void OnSetFlag(Event event, Site site) override { next_.OnSetFlag(event, site); }
  void OnWaitFlag(Event event, Site site) override { next_.OnWaitFlag(event, site); }
  void OnBarrier(Pipe pipe, Site site) override { next_.OnBarrier(pipe, site); }
  void OnCacheClean(uint64_t address, Site site) override { next_.OnCacheClean(address, site); }
  void OnSignal(uint64_t signal, Pipe pipe, Site site) override { next_.OnSignal(signal, pipe, site); }
  void OnAwait(std::span<const uint64_t> signals, Site site) override { next_.OnAwait(signals, site); }
  void OnEnd(bool completed) override {
    next_.OnEnd(completed);
    delete this;
  }

 private:
  // Calls visit with the latest store to each byte of an on-chip operand.
  template <typename Visit>
  void ForEachByte(const View& view, const Layout& layout, Visit visit) {
    if (view.space == Space::kGm) return;
    std::vector<std::shared_ptr<Store>>& latest = latest_[view.space];
    latest.resize(std::max<size_t>(latest.size(), view.address + layout.Extent()));
    layout.ForEachRun([&](uint64_t offset, uint64_t bytes) {
      for (auto& store : std::span(latest).subspan(view.address + offset, bytes)) visit(store);
    });
  }

  void Read(const View& view, const Layout& layout) {
    ForEachByte(view, layout, [](const std::shared_ptr<Store>& store) {
      if (store) store->read = true;
    });
  }

  // Nobody is meant to read scratch space.
  void Write(const View& view, const Layout& layout, const Call& call, bool is_scratch) {
    const auto fresh = std::make_shared<Store>(Store{.call = call, .read = is_scratch});
    ForEachByte(view, layout, [&](std::shared_ptr<Store>& store) {
      if (store == fresh) return;
      if (store && --store->standing == 0 && !store->read) Warn(*store, call, view.space);
      store = fresh;
      fresh->standing = ++fresh->bytes;
    });
  }

  void Warn(const Store& dead, const Call& by, Space space) {
    reporter_.Once(Kind::kUnused, Severity::kWarning, dead.call.site, by.site, [&](Finding& finding) {
      finding.message = fmt::format("{} writes {} bytes of {} that nothing reads", dead.call.api, dead.bytes,
                                    NameOf(space));
      finding.notes = {{by.site, "overwritten here"}};
      finding.help = "use the data before it is overwritten, or remove the write";
    });
  }

  CoreObserver& next_;
  Reporter reporter_;
  std::map<Space, std::vector<std::shared_ptr<Store>>> latest_;
};

}  // namespace

CoreObserver& WatchForDeadStores(ObservedCore& core, CoreObserver& next) {
  return *new DeadStores(core, next);
}

}  // namespace toprope
