#include "runtime/stream.h"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "base/report.h"
#include "base/settings.h"
#include "runtime/deferred_free.h"
#include "runtime/exceptions.h"
#include "runtime/exit.h"

namespace toprope::runtime {
namespace {

using namespace std::chrono_literals;

// As on the chip, a host that runs this far ahead is made to wait.
constexpr size_t kQueueDepth = 2048;
// While tasks keep coming the thread looks for them this often, which spares each submission a system call.
constexpr auto kDoze = 200us;
constexpr auto kPollInterval = 5ms;
constexpr auto kStallInterval = 250ms;

thread_local int task_depth = 0;

}  // namespace

TaskScope::TaskScope() { ++task_depth; }
TaskScope::~TaskScope() { --task_depth; }

bool InTask() { return task_depth > 0; }

Stream::Stream(std::shared_ptr<Context> context, uint32_t id, Call created)
    : context_(std::move(context)), id_(id), created_(created), clock_(*TheRuntime().host_clock) {
  clock_.Tick(id_);
}

void Stream::Submit(Task task, Lock& lock) {
  Runtime& runtime = TheRuntime();
  if (idle()) depth_ = kQueueDepth;
  if (queue_.size() >= depth_) MakeRoom(lock);
  if (!has_thread_) {
    std::thread([self = shared_from_this()] { self->Work(); }).detach();
    has_thread_ = true;
    SettleStreamsAtExit();
  }
  task.operation.number = ++runtime.operations;
  task.host_clock = runtime.host_clock;
  if (idle()) runtime.busy_streams.push_back(this);
  queue_.push_back(std::move(task));
  ++submitted_;
  if (!dozing_ && running_ == nullptr) Wake();
}

void Stream::MakeRoom(Lock& lock) {
  uint64_t finished = finished_;
  for (auto moved = Clock::now(); queue_.size() > depth_ / 2;) {
    if (std::exchange(finished, finished_) != finished_) moved = Clock::now();
    // A stream that stands still may be waiting for this very thread to go on.
    if (InTask() || !TheRuntime().AnyStreamActive() || Clock::now() - moved > kStallInterval) {
      depth_ *= 2;
      return;
    }
    const Unlocked unlocked(lock);
    std::this_thread::sleep_for(kDoze);
  }
}

void Stream::Wake() { wake_.notify_one(); }

void Stream::Work() {
  pthread_setname_np(pthread_self(), "toprope stream");
  Lock lock(TheRuntime().mutex);
  for (uint64_t seen = 0; !closed_ || !idle();) {
    if (running_ == nullptr && !queue_.empty() && (helpers_ == 0 || !HostMayRunNext())) {
      RunNext(lock);
    } else if (std::exchange(seen, submitted_) != submitted_) {
      dozing_ = true;
      wake_.wait_for(lock, kDoze);
      dozing_ = false;
    } else {
      wake_.wait(lock);
    }
  }
}

bool Stream::HostMayRunNext() const {
  return running_ == nullptr && !queue_.empty() && queue_.front().type != Task::Type::kHostCall;
}

void Stream::RunNext(Lock& lock) {
  Runtime& runtime = TheRuntime();
  const Task task = std::move(queue_.front());
  queue_.pop_front();
  running_ = &task;
  cancelled_ = finished_ < discard_through_;
  clock_.Join(*task.host_clock);
  RunNested(task, lock);
  running_ = nullptr;
  ++finished_;
  ++runtime.finished_tasks;
  if (idle()) std::erase(runtime.busy_streams, this);
  FinishDeferredFrees();
  runtime.progress.notify_all();
}

aclError Stream::RunNested(const Task& task, Lock& lock) {
  if (task.type != Task::Type::kMarker && (cancelled_ || context_->failure != ACL_SUCCESS))
    return ACL_SUCCESS;
  const TaskScope scope;
  const aclError error = task.run(task, *this, lock);
  if (error != ACL_SUCCESS) {
    if (error_ == ACL_SUCCESS) error_ = error;
    if (context_->stops_on_failure) context_->failure = error;
    RaiseException(task, *this, error, lock);
  }
  return error;
}

bool Stream::Await(uint64_t position, Deadline deadline, Lock& lock) {
  Runtime& runtime = TheRuntime();
  // A task cannot be left half done, so a thread with a deadline only watches.
  const uint32_t helps = deadline ? 0 : 1;
  helpers_ += helps;
  runtime.waiting_threads += helps;
  while (finished_ < position && (!deadline || Clock::now() < *deadline)) {
    if (helps != 0 && HostMayRunNext()) {
      RunNext(lock);
      continue;
    }
    if (running_ == nullptr) Wake();
    runtime.AwaitProgress(deadline, lock);
  }
  helpers_ -= helps;
  runtime.waiting_threads -= helps;
  if (closed_ || (!queue_.empty() && !dozing_)) Wake();
  given_up_ = finished_ < position;
  return !given_up_;
}

aclError Stream::Synchronize(Deadline deadline, Lock& lock) {
  const uint64_t discarded = discard_through_;
  if (!Await(submitted_, deadline, lock)) return ACL_ERROR_RT_STREAM_SYNC_TIMEOUT;
  TheRuntime().Acquire(Release());
  const aclError error = std::exchange(error_, ACL_SUCCESS);
  if (context_->failure != ACL_SUCCESS) {
    context_->failure_seen = true;
    return context_->failure;
  }
  return error == ACL_SUCCESS && discarded != discard_through_ ? ACL_ERROR_RT_STREAM_ABORT : error;
}

void Stream::Settle(Clock::duration grace, Lock& lock) {
  if (idle() || given_up_) return;
  Runtime& runtime = TheRuntime();
  Wake();
  runtime.progress.wait_for(lock, grace, [&] { return idle() || !runtime.AnyStreamActive(); });
}

void Stream::Cancel(uint64_t position, Deadline deadline, Lock& lock) {
  if (finished_ < position) {
    discard_through_ = std::max(discard_through_, position);
    cancelled_ = true;
    TheRuntime().progress.notify_all();
    Await(position, deadline, lock);
  }
  TheRuntime().Acquire(Release());
}

void Stream::Close() {
  closed_ = true;
  Wake();
}

bool Stream::Names(const Allocation& allocation) const {
  const auto names = [&](const Task& task) {
    return std::any_of(task.words.begin(), task.words.end(),
                       [&](uint64_t word) { return word - allocation.address < allocation.bytes; });
  };
  return (running_ != nullptr && names(*running_)) || std::any_of(queue_.begin(), queue_.end(), names);
}

aclError Stream::Block(const std::function<bool()>& ready, Deadline deadline, bool poll, Lock& lock) {
  if (ready()) return ACL_SUCCESS;
  Runtime& runtime = TheRuntime();
  const auto patience =
      std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(GetSettings().timeout_s));
  bool warned = patience == Clock::duration::zero() || deadline;
  blocker_ = &ready;
  runtime.progress.notify_all();
  aclError error = ACL_SUCCESS;
  uint64_t finished_tasks = runtime.finished_tasks;
  for (auto quiet_since = Clock::now(); !ready() && !cancelled_ && context_->failure == ACL_SUCCESS;) {
    const auto now = Clock::now();
    if (std::exchange(finished_tasks, runtime.finished_tasks) != runtime.finished_tasks ||
        runtime.waiting_threads == 0 || runtime.AnyStreamActive()) {
      quiet_since = now;
    }
    if (deadline && now >= *deadline) error = ACL_ERROR_RT_WAIT_TIMEOUT;
    if (!warned && now - quiet_since >= patience) error = ReportStall(warned);
    if (error != ACL_SUCCESS) break;
    const auto next_look = now + (poll ? kPollInterval : kStallInterval);
    runtime.progress.wait_until(lock, std::min(next_look, deadline.value_or(next_look)));
  }
  blocker_ = nullptr;
  return error;
}

aclError Stream::ReportStall(bool& warned) {
  // Another thread of the program may yet end the wait.
  const bool hopeless = TheRuntime().waiting_threads >= TheRuntime().host_threads;
  Report(
      {.kind = Kind::kDeadlock,
       .severity = hopeless ? Severity::kError : Severity::kWarning,
       .site = running_->operation.call.site,
       .message = fmt::format("{} has blocked its stream for {} s, while the host waits and no stream works",
                              running_->operation.call.api, GetSettings().timeout_s),
       .help = "submit what it waits for before synchronising; TOPROPE_TIMEOUT sets the time allowed"});
  warned = true;
  return hopeless ? ACL_ERROR_RT_WAIT_TIMEOUT : ACL_SUCCESS;
}

VectorClock Stream::Release() {
  VectorClock known = clock_;
  clock_.Tick(id_);
  return known;
}

void Stream::Show(const Task& task, std::vector<Touch> touches) {
  if (touches.empty()) return;
  Operation operation = task.operation;
  operation.number = running_->operation.number;  // A nested task was issued with the one that holds it.
  TheRuntime().ShowOperation(operation, id_, clock_, std::move(touches));
}

void Stream::Reach(Marker& marker) {
  marker.reached = true;
  marker.error = cancelled_ ? ACL_ERROR_RT_STREAM_ABORT : error_ != ACL_SUCCESS ? error_ : context_->failure;
  marker.time = Clock::now();
  marker.clock = Release();
}

}  // namespace toprope::runtime
