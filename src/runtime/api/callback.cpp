#include <pthread.h>

#include "runtime/request.h"

using namespace toprope;
using namespace toprope::runtime;

namespace {

// Which of a stream's two subscriptions a call is about.
using Subscription = std::optional<uint64_t> Stream::Attributes::*;

struct Posted {
  aclrtCallback function;
  void* argument;
  bool done = false;
};

// What each subscribed thread has yet to call.
std::map<uint64_t, std::deque<std::shared_ptr<Posted>>>& Inboxes() {
  static auto& inboxes = *new std::map<uint64_t, std::deque<std::shared_ptr<Posted>>>;
  return inboxes;
}

// A callback is the program's own code, and may signal or wait for any of its threads unseen. So the host
// learns the stream's progress when one starts, and the stream the host's when one that it waited for ends.

void PostToThread(Request& r, Stream& stream, uint64_t thread, aclrtCallback function, void* argument,
                  bool block) {
  const auto post = [=](const Task&, Stream& on, Lock& lock) {
    const auto posted = std::make_shared<Posted>(Posted{function, argument});
    TheRuntime().Acquire(on.Release());
    Inboxes()[thread].push_back(posted);
    if (!block) return ACL_SUCCESS;
    const aclError error = on.Block([&] { return posted->done; }, std::nullopt, false, lock);
    on.Acquire(*TheRuntime().host_clock);
    return error;
  };
  r.Submit(stream, {.type = Task::Type::kWait, .run = post});
}

void CallOnStream(Request& r, Stream& stream, aclrtHostFunc function, void* argument) {
  const auto call = [=](const Task&, Stream& on, Lock& lock) {
    TheRuntime().Acquire(on.Release());
    ThisThread().context = on.context().handle;
    {
      const Unlocked unlocked(lock);
      function(argument);
    }
    on.Acquire(*TheRuntime().host_clock);
    return ACL_SUCCESS;
  };
  r.Submit(stream, {.type = Task::Type::kHostCall, .run = call});
}

void Subscribe(Request& r, Subscription which, uint64_t thread, aclrtStream stream) {
  std::optional<uint64_t>& subscriber = r.AnyStream(stream)->attributes.*which;
  if (subscriber) r.Refuse(ACL_ERROR_RT_STREAM_SUBSCRIBE, "found that the stream already has a thread");
  subscriber = thread;
}

void Unsubscribe(Request& r, Subscription which, uint64_t thread, aclrtStream stream) {
  std::optional<uint64_t>& subscriber = r.AnyStream(stream)->attributes.*which;
  if (!subscriber) r.Refuse(ACL_ERROR_RT_STREAM_SUBSCRIBE, "found that the stream has no thread");
  if (*subscriber != thread)
    r.Refuse(ACL_ERROR_RT_THREAD_SUBSCRIBE, "found that the stream has another thread");
  subscriber.reset();
  r.runtime.progress.notify_all();
}

void Process(Request& r, Subscription which, int32_t timeout) {
  const Deadline deadline = r.InMilliseconds(timeout);
  const uint64_t thread = pthread_self();
  while (!Inboxes().contains(thread)) {
    if (std::ranges::none_of(r.runtime.streams,
                             [&](const auto& entry) { return entry.second->attributes.*which == thread; })) {
      r.Refuse(ACL_ERROR_RT_THREAD_SUBSCRIBE, "found this thread subscribed to no stream");
    }
    if (deadline && Clock::now() >= *deadline) r.Refuse(ACL_ERROR_RT_REPORT_TIMEOUT, "timed out");
    r.runtime.AwaitProgress(deadline, r.lock);
  }
  std::deque<std::shared_ptr<Posted>>& inbox = Inboxes()[thread];
  const std::shared_ptr<Posted> posted = inbox.front();
  inbox.pop_front();
  if (inbox.empty()) Inboxes().erase(thread);
  ++r.runtime.running_callbacks;
  {
    const TaskScope scope;
    const Unlocked unlocked(r.lock);
    posted->function(posted->argument);
  }
  --r.runtime.running_callbacks;
  posted->done = true;
  r.runtime.progress.notify_all();
}

}  // namespace

aclError aclrtSubscribeReport(uint64_t threadId, aclrtStream stream) {
  return Serve([&](Request& r) { Subscribe(r, &Stream::Attributes::report_thread, threadId, stream); });
}

aclError aclrtUnSubscribeReport(uint64_t threadId, aclrtStream stream) {
  return Serve([&](Request& r) { Unsubscribe(r, &Stream::Attributes::report_thread, threadId, stream); });
}

aclError aclrtProcessReport(int32_t timeout) {
  return Serve([&](Request& r) { Process(r, &Stream::Attributes::report_thread, timeout); });
}

aclError aclrtLaunchCallback(aclrtCallback fn, void* userData, aclrtCallbackBlockType blockType,
                             aclrtStream stream) {
  return Serve([&](Request& r) {
    if (fn == nullptr) r.RefuseNull("fn");
    r.Require(blockType == ACL_CALLBACK_BLOCK || blockType == ACL_CALLBACK_NO_BLOCK,
              "was given an unknown block type");
    const std::shared_ptr<Stream> found = r.OwnStream(stream);
    const std::optional<uint64_t> thread = found->attributes.report_thread;
    if (!thread)
      r.Refuse(ACL_ERROR_RT_STREAM_NO_CB_REG, "needs aclrtSubscribeReport to give the stream a thread first");
    PostToThread(r, *found, *thread, fn, userData, blockType == ACL_CALLBACK_BLOCK);
  });
}

aclError aclrtSubscribeHostFunc(uint64_t hostFuncThreadId, aclrtStream exeStream) {
  return Serve(
      [&](Request& r) { Subscribe(r, &Stream::Attributes::host_func_thread, hostFuncThreadId, exeStream); });
}

aclError aclrtUnSubscribeHostFunc(uint64_t hostFuncThreadId, aclrtStream exeStream) {
  return Serve([&](Request& r) {
    Unsubscribe(r, &Stream::Attributes::host_func_thread, hostFuncThreadId, exeStream);
  });
}

aclError aclrtProcessHostFunc(int32_t timeout) {
  return Serve([&](Request& r) { Process(r, &Stream::Attributes::host_func_thread, timeout); });
}

aclError aclrtLaunchHostFunc(aclrtStream stream, aclrtHostFunc fn, void* args) {
  return Serve([&](Request& r) {
    if (fn == nullptr) r.RefuseNull("fn");
    const std::shared_ptr<Stream> found = r.OwnStream(stream);
    const std::optional<uint64_t> thread = found->attributes.host_func_thread;
    thread ? PostToThread(r, *found, *thread, fn, args, true) : CallOnStream(r, *found, fn, args);
  });
}
