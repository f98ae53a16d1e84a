#include "runtime/profiling.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <fnmatch.h>
#include <unistd.h>

#include <cstring>
#include <map>
#include <mutex>
#include <sstream>

#include "base/settings.h"
#include "timing/estimate.h"
#include "timing/recorder.h"

namespace toprope::runtime {
namespace {

std::string Variable(const char* name, const char* unset = "") {
  const char* value = std::getenv(name);
  return value == nullptr ? unset : value;
}

struct Session {
  const std::string path = Variable("TOPROPE_PROFILE");
  const std::string prefixes = Variable("TOPROPE_PROFILE_KERNEL");
  int64_t to_skip = std::atoll(Variable("TOPROPE_PROFILE_SKIP").c_str());
  int64_t to_time = std::atoll(Variable("TOPROPE_PROFILE_COUNT", "5000").c_str());
  std::mutex mutex;
  std::map<std::string, double> longest_detailed_us;  // By kernel.

  bool Wants(const char* kernel) {
    const std::lock_guard lock(mutex);
    if (to_skip-- > 0) return false;
    bool named = prefixes.empty();
    std::istringstream list(prefixes);
    for (std::string prefix; std::getline(list, prefix, '|');)
      named |= fnmatch((prefix + "*").c_str(), kernel, 0) == 0;
    return named && to_time-- > 0;
  }

  // One write, so that the lines of several processes do not mingle.
  void Append(const std::string& line) const {
    const int file = open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
    if (file < 0 || write(file, line.data(), line.size()) != std::ssize(line))
      ExitWithUsageError(fmt::format("cannot write the profile to '{}': {}", path, std::strerror(errno)));
    close(file);
  }
};

// Never destroyed: streams may still be running while the process exits.
Session& TheSession() {
  static Session& session = *new Session;
  return session;
}

class BothObservers final : public CoreObserver {
 public:
  void OnInstruction(const Instruction& instruction) override {
    Show(&CoreObserver::OnInstruction, instruction);
  }
  void OnScalarAccess(const ScalarAccess& access) override { Show(&CoreObserver::OnScalarAccess, access); }
  void OnSetFlag(Event event, Site site) override { Show(&CoreObserver::OnSetFlag, event, site); }
  void OnWaitFlag(Event event, Site site) override { Show(&CoreObserver::OnWaitFlag, event, site); }
  void OnBarrier(Pipe pipe, Site site) override { Show(&CoreObserver::OnBarrier, pipe, site); }
  void OnCacheClean(uint64_t address, Site site) override {
    Show(&CoreObserver::OnCacheClean, address, site);
  }
  void OnSignal(uint64_t signal, Pipe pipe, Site site) override {
    Show(&CoreObserver::OnSignal, signal, pipe, site);
  }
  void OnAwait(std::span<const uint64_t> signals, Site site) override {
    Show(&CoreObserver::OnAwait, signals, site);
  }
  void OnEnd(bool completed) override { Show(&CoreObserver::OnEnd, completed); }

  CoreObserver* first = nullptr;
  CoreObserver* second = nullptr;

 private:
  void Show(auto method, const auto&... arguments) {
    (first->*method)(arguments...);
    (second->*method)(arguments...);
  }
};

class Profiler final : public LaunchProfiler {
 public:
  Profiler(const Launch& launch, int32_t device)
      : launch_(launch),
        device_(device),
        recorder_(launch.kernel, launch.chip),
        slots_(launch.chip.cube_cores + launch.chip.vector_cores) {}

  CoreObserver& OnBlockStart(ObservedCore& core) override {
    if (launch_.observer == nullptr) return recorder_.OnBlockStart(core);
    BothObservers& both = slots_.at(core.id().slot);
    both.first = &launch_.observer->OnBlockStart(core);
    both.second = &recorder_.OnBlockStart(core);
    return both;
  }

  void OnRoundEnd() override {
    if (launch_.observer != nullptr) launch_.observer->OnRoundEnd();
  }

  void Finish() override {
    // Details are large, so a kernel gets them again only when it takes clearly longer than before.
    constexpr double kClearlyLonger = 1.1;
    Session& session = TheSession();
    const std::lock_guard lock(session.mutex);
    double& longest = session.longest_detailed_us[launch_.kernel.name];
    const std::vector<timing::CoreTrace> traces = recorder_.TakeTraces();
    auto estimate = timing::Predict({launch_.kernel, launch_.chip, launch_.blocks, launch_.site, traces},
                                    kClearlyLonger * longest);
    if (!estimate) {
      fmt::print(stderr, "toprope: warning: the timing model cannot follow the waits of {}\n",
                 launch_.kernel.name);
      return;
    }
    if (estimate->detailed) longest = estimate->duration_us;
    estimate->device = device_;
    estimate->process = getpid();
    session.Append(timing::ToJson(*estimate) + "\n");
  }

 private:
  const Launch launch_;
  const int32_t device_;
  timing::Recorder recorder_;
  std::vector<BothObservers> slots_;
};

}  // namespace

std::unique_ptr<LaunchProfiler> LaunchProfiler::Create(const Launch& launch, int32_t device) {
  Session& session = TheSession();
  if (session.path.empty() || !session.Wants(launch.kernel.name)) return nullptr;
  return std::make_unique<Profiler>(launch, device);
}

}  // namespace toprope::runtime
