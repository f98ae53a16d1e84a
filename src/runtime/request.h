// One call of the AscendCL API: its lock, its argument checks, and how it fails.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "runtime/stream.h"

namespace toprope::runtime {

struct HostThread {
  void* context = nullptr;
  int32_t device = -1;  // From aclrtSetDevice; its default context stands in if `context` is gone.
  uint32_t id = 0;
  uint32_t last_task = 0;
  aclError last_error = ACL_SUCCESS;
  std::weak_ptr<Stream> limiting_stream;  // From aclrtUseStreamResInCurrentThread.
  aclmdlRICaptureMode capture_mode = ACL_MODEL_RI_CAPTURE_MODE_GLOBAL;
  std::string errors;  // For aclGetRecentErrMsg, newest first.
  std::string errors_told;
};

// Needs the lock.
HostThread& ThisThread();
// Where this thread's error messages gather: its own, or the process's after ShareErrorMessages.
std::string& RecentErrors();
void ShareErrorMessages(bool share);

// The methods that return an object refuse the call if there is none. To refuse is to throw.
class Request {
 public:
  // `checked` is false if the program never sees the result, so that a refusal must be an error.
  explicit Request(Call call, bool checked = true);

  aclError Serve(void (*body)(void*, Request&), void* closure);

  // `why` reads on from the name of the function: "was given ...".
  [[noreturn]] void Refuse(aclError code, std::string_view why);
  // The finding takes the call's site, and its message reads on like `why`.
  [[noreturn]] void Refuse(aclError code, Finding finding);
  [[noreturn]] void Unsupported(std::string_view what);
  void Require(bool condition, std::string_view why) {
    if (!condition) Refuse(ACL_ERROR_INVALID_PARAM, why);
  }
  // Refuses with a stream's or event's error, if it is one.
  void PassOn(aclError error);
  // Reports a finding that is already whole, with the host's call stack.
  void Tell(Finding finding) const;

  template <typename T>
  T& Deref(T* pointer, const char* name) {
    if (pointer == nullptr) RefuseNull(name);
    return *pointer;
  }
  [[noreturn]] void RefuseNull(const char* name);

  template <typename T>
  std::shared_ptr<T> Find(const Handles<T>& handles, const void* handle, const char* noun) {
    const auto it = handles.find(handle);
    if (it == handles.end()) RefuseHandle(handle, noun);
    return it->second;
  }

  template <typename T>
  void Remove(Handles<T>& handles, const void* handle, const char* noun) {
    if (handles.erase(handle) == 0) RefuseHandle(handle, noun);
  }
  [[noreturn]] void RefuseHandle(const void* handle, const char* noun);

  // Gives the program a string, with its terminator.
  void CopyOut(std::string_view text, char* to, size_t room);

  Device& DeviceOf(int64_t id);
  std::shared_ptr<Context> CurrentContext();
  // For calls that programs use to ask whether there is a context: a refusal brings no finding.
  std::shared_ptr<Context> QueryContext();
  int32_t CurrentDevice() { return CurrentContext()->device; }
  // Null means the current context's default stream.
  std::shared_ptr<Stream> AnyStream(aclrtStream handle);
  std::shared_ptr<Stream> OwnStream(aclrtStream handle);

  // Queues the task, as this call unless it names another.
  void Submit(Stream& stream, Task task);
  // These return the first error of the tasks that they waited for.
  aclError Synchronize(Stream& stream, Deadline deadline);
  aclError SynchronizeDevice(Deadline deadline);
  // Refuses a wait that could never end.
  void RequireOutsideTask();
  // -1 is no deadline.
  Deadline InMilliseconds(int32_t timeout);

  const Call call;
  Runtime& runtime = TheRuntime();
  Lock lock{runtime.mutex};
  HostThread& thread = ThisThread();

 private:
  std::shared_ptr<Context> FindCurrentContext();

  const bool checked_;
};

// Runs `body(request)` as the API function that calls this, and returns its error code.
template <typename Body>
aclError Serve(Body body, Call call = {__builtin_FUNCTION(), Site::OfCode(__builtin_return_address(0))},
               bool checked = true) {
  return Request(call, checked)
      .Serve([](void* closure, Request& r) { (*static_cast<Body*>(closure))(r); }, &body);
}

}  // namespace toprope::runtime
