#include "timing/recorder.h"

#include <algorithm>
#include <unordered_map>

#include "timing/costs.h"
#include "timing/parameters.h"

namespace toprope::timing {
namespace {

using enum Step::Kind;

struct HashOfStep {
  size_t operator()(const Step& step) const {
    size_t hash = reinterpret_cast<size_t>(step.site.code());
    for (const uint64_t part :
         {uint64_t{step.site.line()} << 16 | step.event_id << 8 | static_cast<int>(step.kind),
          uint64_t{step.cycles}, step.bursts.allocation, step.bursts.bytes, step.bursts.stride,
          uint64_t{step.bursts.count}}) {
      hash = hash * 1000003 + part;
    }
    return hash;
  }
};

struct Range {
  uint64_t begin = UINT64_MAX;
  uint64_t end = 0;

  bool Meets(Range other) const { return begin < other.end && other.begin < end; }
  void Cover(Range other) { *this = {std::min(begin, other.begin), std::max(end, other.end)}; }
};

Range RangeOf(const Access& access) {
  return {access.view->address, access.view->address + access.layout.Extent()};
}

// SetL2CacheHint(CACHE_MODE_DISABLE). Views that are not of a GlobalTensor have a mode of 0 as well.
bool BypassesL2(const View& view) { return view.cache_mode == 0 && !view.raw && view.origin.known(); }

}  // namespace

class Recorder::CoreRecorder final : public CoreObserver {
 public:
  CoreRecorder(CoreId id, bool auto_sync, const Chip& chip)
      : auto_sync_(auto_sync && !id.is_cube), miss_cycles_(kMemoryLatencyUs * chip.clock_mhz) {
    trace.id = id;
  }

  void OnInstruction(const Instruction& instruction) override {
    Step step{instruction.call.site, instruction.call.api, kCompute, instruction.pipe};
    step.issue_cycles = kIssueCycles;
    const Access* global = nullptr;
    for (const Access& access : instruction.accesses) {
      if (access.allocation != nullptr && global == nullptr) global = &access;
      if (auto_sync_ && access.view->space == Space::kUb) NoteUnfinished(step.pipe, access);
    }
    if (global != nullptr) {
      const Layout& layout = global->layout;
      step.kind = kTransfer;
      step.bursts = {global->allocation->address,
                     layout.bytes,
                     layout.stride,
                     layout.outer_stride,
                     layout.count,
                     layout.outer_count,
                     global->mode,
                     BypassesL2(*global->view)};
      Emit(step);
      trace.Append(global->view->address - global->allocation->address);
      return;
    }
    if (auto_sync_ && step.pipe == Pipe::kV) step.dependent = NeedsEarlierResult(instruction);
    // A high-level call comes between barriers of its own.
    const bool fused =
        !trace.steps.empty() && trace.steps[last_].kind == kBarrier && trace.steps[last_].site == step.site;
    costs_.Price(instruction, fused, step);
    Emit(step);
  }

  void OnScalarAccess(const ScalarAccess& access) override {
    const View& view = *access.view;
    uint64_t cycles = kScalarAccessCycles;
    if (access.allocation != nullptr) {
      if (access.bypasses_cache || Misses(LineOf(access))) cycles += miss_cycles_;
    } else if (auto_sync_ && !view.raw) {
      for (const Pipe pipe : {Pipe::kV, Pipe::kMte2, Pipe::kMte3}) {
        Range(&ranges)[2] = unfinished_[static_cast<int>(pipe)];
        if (!ranges[access.is_store].Meets({view.address, view.address + access.bytes})) continue;
        ranges[0] = ranges[1] = {};
        Emit({access.call.site, access.call.api, kDrain, pipe});
      }
    }
    auto run = std::ranges::find(scalar_runs_, access.call.site, [](auto& r) { return r.call.site; });
    if (run == scalar_runs_.end()) {
      if (scalar_runs_.size() == kMostScalarLines) EmitScalarRuns();
      run = scalar_runs_.insert(scalar_runs_.end(), {access.call});
    }
    ++run->accesses;
    run->cycles += cycles;
  }

  void OnSetFlag(Event event, Site site) override {
    Emit({site, "SetFlag", kSet, event.from, event.to, event.id, false, kFlagCycles});
  }
  void OnWaitFlag(Event event, Site site) override {
    Emit({site, "WaitFlag", kWait, event.to, event.from, event.id, false, kFlagCycles});
  }
  void OnBarrier(Pipe pipe, Site site) override {
    if (pipe == Pipe::kV || pipe == Pipe::kAll) in_vector_pipe_.clear();
    Emit({site, "PipeBarrier", kBarrier, pipe, pipe, 0, false, kFlagCycles});
  }
  void OnCacheClean(uint64_t address, Site) override {
    if (address == 0) fills_ += kScalarCacheLines;
    filled_at_.erase(address / kScalarLineBytes);
  }
  void OnSignal(uint64_t signal, Pipe pipe, Site site) override {
    if (pipe == Pipe::kAll) OnBarrier(pipe, site);
    Emit({site, "signal", kSignal, pipe == Pipe::kAll ? Pipe::kS : pipe, pipe, 0, false, kFlagCycles});
    trace.Append(signal);
  }
  void OnAwait(std::span<const uint64_t> signals, Site site) override {
    for (const uint64_t signal : signals) {
      Emit({site, "wait", kAwait});
      trace.Append(signal);
    }
  }
  void OnEnd(bool) override {
    Emit({});
    in_vector_pipe_.clear();
    fills_ += kScalarCacheLines;
  }

  CoreTrace trace;

 private:
  static constexpr size_t kMostScalarLines = 16;
  static constexpr size_t kMostVectorOperands = 12;  // Older ones have left the pipeline.

  struct ScalarRun {
    Call call;
    uint64_t accesses = 0;
    uint64_t cycles = 0;
  };
  struct Operand {
    Range range;
    bool written;
  };

  static uint64_t LineOf(const ScalarAccess& access) {
    const uint64_t base = access.allocation->address;
    return base / kScalarLineBytes + (access.view->address - base) / kScalarLineBytes;
  }

  // The scalar unit's cache, as first in, first out.
  bool Misses(uint64_t line) {
    if (filled_at_.size() > 64 * kScalarCacheLines)
      std::erase_if(filled_at_, [&](auto& entry) { return fills_ - entry.second >= kScalarCacheLines; });
    const auto [entry, is_new] = filled_at_.try_emplace(line);
    if (!is_new && fills_ - entry->second < kScalarCacheLines) return false;
    entry->second = ++fills_;
    return true;
  }

  void NoteUnfinished(Pipe pipe, const Access& access) {
    Range(&ranges)[2] = unfinished_[static_cast<int>(pipe)];
    if (access.writes()) ranges[0].Cover(RangeOf(access));
    ranges[1].Cover(RangeOf(access));
  }

  // Whether automatic synchronisation puts a barrier before this vector instruction.
  bool NeedsEarlierResult(const Instruction& instruction) {
    const bool needs = std::ranges::any_of(instruction.accesses, [&](const Access& access) {
      const Range range = RangeOf(access);
      return !access.view->raw && std::ranges::any_of(in_vector_pipe_, [&](const Operand& earlier) {
        return (earlier.written || access.writes()) && earlier.range.Meets(range);
      });
    });
    if (needs) in_vector_pipe_.clear();
    if (in_vector_pipe_.size() > kMostVectorOperands)
      in_vector_pipe_.erase(in_vector_pipe_.begin(), in_vector_pipe_.end() - kMostVectorOperands / 2);
    for (const Access& access : instruction.accesses)
      in_vector_pipe_.push_back({RangeOf(access), access.writes()});
    return needs;
  }

  void Emit(const Step& step) {
    if (!scalar_runs_.empty()) EmitScalarRuns();
    Append(step);
  }

  void EmitScalarRuns() {
    for (const ScalarRun& run : scalar_runs_) {
      Append({run.call.site, run.call.api, kScalar});
      trace.Append(run.accesses);
      trace.Append(run.cycles);
    }
    scalar_runs_.clear();
  }

  // In a loop, a step is nearly always followed by the one that followed it last time.
  void Append(const Step& step) {
    uint32_t index = successors_.empty() ? 0 : successors_[last_];
    if (successors_.empty() || !(trace.steps[index] == step)) {
      index = IndexOf(step);
      successors_[last_] = index;
    }
    trace.Append(last_ = index);
  }

  uint32_t IndexOf(const Step& step) {
    const auto [entry, is_new] = indexes_.try_emplace(step, trace.steps.size());
    if (!is_new) return entry->second;
    const int from = static_cast<int>(step.kind == kSet ? step.pipe : step.other);
    const int to = static_cast<int>(step.kind == kSet ? step.other : step.pipe);
    const uint64_t event = from << 16 | to << 8 | step.event_id;
    trace.events.push_back(events_.try_emplace(event, events_.size()).first->second);
    trace.event_count = events_.size();
    trace.steps.push_back(step);
    successors_.push_back(0);
    return entry->second;
  }

  const bool auto_sync_;
  const uint32_t miss_cycles_;
  CostModel costs_;
  std::unordered_map<Step, uint32_t, HashOfStep> indexes_;
  std::unordered_map<uint64_t, uint64_t> events_;
  std::vector<uint32_t> successors_;
  uint32_t last_ = 0;
  std::vector<ScalarRun> scalar_runs_;  // Since the last other step, by line.
  std::vector<Operand> in_vector_pipe_;
  Range unfinished_[kPipeCount][2];  // The UB for which a scalar load, and a scalar store, awaits each pipe.
  std::unordered_map<uint64_t, uint64_t> filled_at_;
  uint64_t fills_ = 0;
};

Recorder::Recorder(const Kernel& kernel, const Chip& chip)
    : kernel_(kernel), chip_(chip), cores_(chip.cube_cores + chip.vector_cores) {}

Recorder::~Recorder() = default;

CoreObserver& Recorder::OnBlockStart(ObservedCore& core) {
  std::unique_ptr<CoreRecorder>& recorder = cores_.at(core.id().slot);
  if (!recorder) recorder = std::make_unique<CoreRecorder>(core.id(), kernel_.auto_sync, chip_);
  return *recorder;
}

std::vector<CoreTrace> Recorder::TakeTraces() {
  std::vector<CoreTrace> traces;
  for (std::unique_ptr<CoreRecorder>& core : cores_) {
    if (core) traces.push_back(std::move(core->trace));
    core.reset();
  }
  return traces;
}

}  // namespace toprope::timing
