// A queue of tasks that run in order, while the host goes on.
//
// Each stream has a thread of its own, but a host thread that waits for the stream runs the tasks itself.
// A launch followed by a synchronisation thus needs no thread to wake up.
#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <memory>

#include "runtime/task.h"

namespace toprope::runtime {

// How long the host waits for a task that it has cancelled.
constexpr std::chrono::seconds kTimeToStop{5};

// All methods need the runtime's lock.
class Stream : public std::enable_shared_from_this<Stream> {
 public:
  // What the program can set and read back.
  struct Attributes {
    uint32_t flags = 0;
    uint32_t priority = 0;
    uint32_t tag = 0;
    uint32_t cache_op_info = 0;
    uint64_t failure_mode = ACL_CONTINUE_ON_FAILURE;
    CoreLimits limits;
    std::optional<uint64_t> report_thread;  // From aclrtSubscribeReport.
    std::optional<uint64_t> host_func_thread;
  };

  Stream(std::shared_ptr<Context> context, uint32_t id, Call created);

  // The host's side.

  void Submit(Task task, Lock& lock);
  // Waits until `position` tasks have finished. False if the deadline came first.
  bool Await(uint64_t position, Deadline deadline, Lock& lock);
  // Waits for the tasks submitted so far, and orders the host after them. Returns their first error.
  aclError Synchronize(Deadline deadline, Lock& lock);
  // Lets the tasks run for at most `grace`, and no longer than anything moves.
  void Settle(Clock::duration grace, Lock& lock);
  // Stops or discards the tasks up to `position`, and orders the host after them.
  void Cancel(uint64_t position, Deadline deadline, Lock& lock);
  // Ends the thread once the queue is empty.
  void Close();
  // Whether an unfinished task was given an address in the allocation.
  bool Names(const Allocation& allocation) const;

  // The running task's side.

  // Waits until `ready`, which is also polled if `poll`. Gives an error code if the wait failed.
  aclError Block(const std::function<bool()>& ready, Deadline deadline, bool poll, Lock& lock);
  // Returns what the stream knows, for another actor to learn.
  VectorClock Release();
  void Acquire(const VectorClock& clock) { clock_.Join(clock); }
  void Show(const Task& task, std::vector<Touch> touches);
  void Reach(Marker& marker);
  // Runs a task as a part of the running one.
  aclError RunNested(const Task& task, Lock& lock);
  const std::atomic<bool>& cancelled() const { return cancelled_; }

  Context& context() const { return *context_; }
  uint32_t id() const { return id_; }
  Call created() const { return created_; }
  const VectorClock& clock() const { return clock_; }
  uint64_t submitted() const { return submitted_; }
  uint64_t finished() const { return finished_; }
  const Kernel* running_kernel() const { return running_ == nullptr ? nullptr : running_->kernel; }
  bool idle() const { return finished_ == submitted_; }
  bool blocked() const { return blocker_ != nullptr && !(*blocker_)() && !cancelled_; }

  Attributes attributes;
  std::shared_ptr<Graph> capture;  // While set, tasks go there instead.

 private:
  void MakeRoom(Lock& lock);
  void Work();
  void Wake();
  void RunNext(Lock& lock);
  bool HostMayRunNext() const;
  aclError ReportStall(bool& warned);

  const std::shared_ptr<Context> context_;
  const uint32_t id_;  // Also its actor in vector clocks.
  const Call created_;
  VectorClock clock_;

  std::deque<Task> queue_;
  size_t depth_ = 0;
  const Task* running_ = nullptr;
  const std::function<bool()>* blocker_ = nullptr;
  uint64_t submitted_ = 0;
  uint64_t finished_ = 0;
  uint64_t discard_through_ = 0;
  std::atomic<bool> cancelled_ = false;
  aclError error_ = ACL_SUCCESS;
  bool given_up_ = false;  // The host's last wait for it timed out.

  std::condition_variable wake_;
  uint32_t helpers_ = 0;  // Host threads ready to run its tasks.
  bool has_thread_ = false;
  bool dozing_ = false;
  bool closed_ = false;
};

// Marks this thread as inside a callback or other task.
struct TaskScope {
  TaskScope();
  TaskScope(const TaskScope&) = delete;
  ~TaskScope();
};

bool InTask();

}  // namespace toprope::runtime
