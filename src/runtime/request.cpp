#include "runtime/request.h"

#include <fmt/core.h>
#include <pthread.h>
#include <unistd.h>

#include <system_error>

#include "base/report.h"
#include "base/settings.h"
#include "runtime/graph.h"
#include "runtime/lifetime.h"
#include "runtime/log.h"
#include "runtime/unmodelled.h"

namespace toprope::runtime {
namespace {

constexpr size_t kLongestErrors = 8192;

struct Refusal {
  aclError code;
  std::string message;
};

std::string* shared_errors = nullptr;

std::string_view Describe(aclError error) {
  switch (error) {
    case ACL_ERROR_RT_VECTOR_CORE_EXCEPTION: return "found that a kernel faulted on a vector core";
    case ACL_ERROR_RT_AICORE_EXCEPTION: return "found that a kernel faulted on an AI Core";
    case ACL_ERROR_RT_VECTOR_CORE_TIMEOUT: return "found that a kernel hung on a vector core";
    case ACL_ERROR_RT_AICORE_TIMEOUT: return "found that a kernel hung on an AI Core";
    case ACL_ERROR_RT_STREAM_SYNC_TIMEOUT:
    case ACL_ERROR_RT_EVENT_SYNC_TIMEOUT: return "timed out";
    case ACL_ERROR_RT_WAIT_TIMEOUT: return "found that a wait on the stream timed out";
    case ACL_ERROR_RT_STREAM_ABORT: return "found the stream aborted";
    default: return "found that a task failed";
  }
}

std::string Describe(const Context& context) {
  return fmt::format("{} of device {}",
                     TheRuntime().devices[context.device].default_context == context.handle
                         ? "the default context"
                         : "a created context",
                     context.device);
}

}  // namespace

HostThread& ThisThread() {
  // Not a thread_local object, which on the main thread would be gone before static destructors call us.
  static const pthread_key_t key = [] {
    pthread_key_t created{};
    pthread_key_create(&created, [](void* thread) {
      const Lock lock(TheRuntime().mutex);
      --TheRuntime().host_threads;
      delete static_cast<HostThread*>(thread);
    });
    return created;
  }();
  auto* thread = static_cast<HostThread*>(pthread_getspecific(key));
  if (thread == nullptr) {
    thread = new HostThread{.id = static_cast<uint32_t>(gettid())};
    pthread_setspecific(key, thread);
    ++TheRuntime().host_threads;
  }
  return *thread;
}

std::string& RecentErrors() { return shared_errors != nullptr ? *shared_errors : ThisThread().errors; }

void ShareErrorMessages(bool share) {
  delete std::exchange(shared_errors, share ? new std::string : nullptr);
}

Request::Request(Call call, bool checked) : call(call), checked_(checked) {}

aclError Request::Serve(void (*body)(void*, Request&), void* closure) {
  Refusal refusal;
  try {
    body(closure, *this);
    if (Logs(ACL_INFO)) Log(ACL_INFO, "ASCENDCL", fmt::format("{} succeeded", call.api));
    return ACL_SUCCESS;
  } catch (Refusal& thrown) {
    refusal = std::move(thrown);
  } catch (const std::bad_alloc&) {
    refusal = {ACL_ERROR_BAD_ALLOC, fmt::format("{} ran out of host memory", call.api)};
  } catch (const std::system_error& error) {
    refusal = {ACL_ERROR_RT_RESOURCE_ALLOC_FAIL,
               fmt::format("{} failed on the host: {}", call.api, error.what())};
  }
  const std::string line = fmt::format("error {}: {}", refusal.code, refusal.message);
  if (Logs(ACL_ERROR)) Log(ACL_ERROR, "ASCENDCL", line);
  thread.last_error = refusal.code;
  RecentErrors() = (line + '\n' + RecentErrors()).substr(0, kLongestErrors);
  return refusal.code;
}

void Request::Refuse(aclError code, std::string_view why) {
  if (!checked_) Refuse(code, Finding{.kind = Kind::kBadParameter, .message = std::string(why)});
  throw Refusal{code, fmt::format("{} {}", call.api, why)};
}

void Request::Refuse(aclError code, Finding finding) {
  finding.site = call.site;
  if (!finding.message.starts_with(call.api))
    finding.message = fmt::format("{} {}", call.api, finding.message);
  if (!checked_) finding.severity = Severity::kError;
  Refusal refusal{code, finding.message};
  if (GetSettings().check || !checked_ || finding.kind == Kind::kUnsupported) Tell(std::move(finding));
  throw std::move(refusal);
}

void Request::Unsupported(std::string_view what) {
  Refuse(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
         {.kind = Kind::kUnsupported,
          .message =
              fmt::format("{}{}is valid AscendCL that Toprope does not model", what, what.empty() ? "" : " "),
          .help = "this is a limit of Toprope, not a fault in the program"});
}

int RefuseUnmodelled(Call call) {
  return runtime::Serve([](Request& r) { r.Unsupported(""); }, call);
}

void Request::PassOn(aclError error) {
  if (error != ACL_SUCCESS) throw Refusal{error, fmt::format("{} {}", call.api, Describe(error))};
}

void Request::Tell(Finding finding) const {
  Capture(finding);
  Report(finding);
}

void Request::RefuseNull(const char* name) {
  Refuse(ACL_ERROR_INVALID_PARAM, fmt::format("was given a null pointer for {}", name));
}

void Request::RefuseHandle(const void* handle, const char* noun) {
  if (handle == nullptr) RefuseNull(noun);
  Refuse(ACL_ERROR_RT_INVALID_HANDLE,
         {.kind = Kind::kBadParameter,
          .severity = Severity::kWarning,
          .message = fmt::format("fails, as its {} was destroyed or never created", noun)});
}

void Request::CopyOut(std::string_view text, char* to, size_t room) {
  Require(to != nullptr && text.size() < room, "was given too little room for its result");
  to[text.copy(to, text.size())] = '\0';
}

Device& Request::DeviceOf(int64_t id) {
  const auto count = static_cast<int64_t>(VisibleDevices().size());
  if (id < 0 || id >= count) {
    Refuse(ACL_ERROR_RT_INVALID_DEVICEID,
           fmt::format("was given device {}, but this process sees {} of the {} devices, numbered from 0", id,
                       count, kDeviceCount));
  }
  return runtime.devices[id];
}

std::shared_ptr<Context> Request::FindCurrentContext() {
  auto it = runtime.contexts.find(thread.context);
  if (it == runtime.contexts.end() && thread.device >= 0) {
    it = runtime.contexts.find(runtime.devices[thread.device].default_context);
  }
  return it == runtime.contexts.end() ? nullptr : it->second;
}

std::shared_ptr<Context> Request::CurrentContext() {
  if (std::shared_ptr<Context> context = FindCurrentContext()) return context;
  if (const std::optional<int32_t> device = DefaultDevice()) {
    SetDevice(*this, *device);
    return FindCurrentContext();
  }
  Finding finding{.kind = Kind::kBadParameter,
                  .severity = Severity::kWarning,
                  .message = thread.context == nullptr ? "fails, as this thread has no context"
                                                       : "fails, as this thread's context was destroyed",
                  .help = "each thread needs its own call of aclrtSetDevice or aclrtSetCurrentContext"};
  if (thread.context == nullptr && !runtime.contexts.empty()) {
    const Context& other = *runtime.contexts.rbegin()->second;
    finding.notes.push_back(
        {other.created.site, fmt::format("this made {} current, but on another thread", Describe(other))});
  }
  Refuse(ACL_ERROR_RT_CONTEXT_NULL, std::move(finding));
}

std::shared_ptr<Context> Request::QueryContext() {
  if (!FindCurrentContext() && !DefaultDevice())
    Refuse(ACL_ERROR_RT_CONTEXT_NULL, "found no context on this thread");
  return CurrentContext();
}

std::shared_ptr<Stream> Request::AnyStream(aclrtStream handle) {
  return Find(runtime.streams, handle != nullptr ? handle : CurrentContext()->default_stream, "stream");
}

std::shared_ptr<Stream> Request::OwnStream(aclrtStream handle) {
  const std::shared_ptr<Context> current = CurrentContext();
  std::shared_ptr<Stream> stream = AnyStream(handle);
  const Context& owner = stream->context();
  if (&owner == current.get()) return stream;
  const bool is_default = runtime.devices[owner.device].default_context == owner.handle;
  Refuse(ACL_ERROR_RT_STREAM_CONTEXT,
         {.kind = Kind::kBadParameter,
          .severity = Severity::kWarning,
          .message = fmt::format("fails, as its stream belongs to {}, while {} is current", Describe(owner),
                                 Describe(*current)),
          .notes = {{stream->created().site, "the stream was created here"},
                    {current->created.site, "the current context was created here"}},
          .help = is_default ? fmt::format("call aclrtSetDevice({}) first", owner.device)
                             : "call aclrtSetCurrentContext with the stream's context first"});
}

void Request::Submit(Stream& stream, Task task) {
  if (stream.context().failure_seen) PassOn(stream.context().failure);
  if (task.operation.call.api == nullptr) task.operation.call = call;
  task.thread = thread.id;
  if (stream.capture) {
    stream.capture->clocks[stream.id()].Tick(stream.id());
    stream.capture->tasks.push_back(std::move(task));
    return;
  }
  stream.Submit(std::move(task), lock);
  thread.last_task = stream.submitted() - 1;
}

aclError Request::Synchronize(Stream& stream, Deadline deadline) {
  if (stream.capture) Refuse(ACL_ERROR_RT_STREAM_CAPTURED, "cannot wait for a stream that is being captured");
  if (!stream.idle()) RequireOutsideTask();
  return stream.Synchronize(deadline, lock);
}

aclError Request::SynchronizeDevice(Deadline deadline) {
  const int32_t device = CurrentDevice();
  aclError first = ACL_SUCCESS;
  for (const auto& [handle, stream] : Handles<Stream>(runtime.streams)) {
    if (stream->context().device != device) continue;
    const aclError error = Synchronize(*stream, deadline);
    if (first == ACL_SUCCESS) first = error;
  }
  return first;
}

void Request::RequireOutsideTask() {
  if (!InTask()) return;
  Refuse(ACL_ERROR_RT_PARAM_INVALID, {.kind = Kind::kDeadlock,
                                      .message = "is called from a stream's callback, where it can hang",
                                      .help = "let the callback signal another thread, and wait there"});
}

Deadline Request::InMilliseconds(int32_t timeout) {
  if (timeout == -1) return std::nullopt;
  if (timeout <= 0) Refuse(ACL_ERROR_RT_PARAM_INVALID, "needs a timeout that is -1 or positive");
  return Clock::now() + std::chrono::milliseconds(timeout);
}

}  // namespace toprope::runtime
