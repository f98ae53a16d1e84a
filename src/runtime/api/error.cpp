#include <algorithm>

#include "runtime/exceptions.h"
#include "runtime/lifetime.h"
#include "toprope/abi/kernel.h"

using namespace toprope;
using namespace toprope::runtime;

struct rtExceptionInfo {
  uint32_t task_id;
  uint32_t stream_id;
  uint32_t thread_id;
  uint32_t device_id;
  uint32_t error;
  const Task* task;
};

namespace {

struct Callbacks {
  aclrtExceptionInfoCallback single = nullptr;  // From aclrtSetExceptionInfoCallback.
  std::vector<aclrtExceptionInfoCallback> registered;
  std::map<const Kernel*, Listener<aclrtOpExceptionCallback>> by_kernel;
};

Callbacks& TheCallbacks() {
  static Callbacks& callbacks = *new Callbacks;
  return callbacks;
}

uint32_t Field(const aclrtExceptionInfo* info, uint32_t rtExceptionInfo::*field) {
  return info == nullptr ? UINT32_MAX : info->*field;
}

const Task& KernelTaskOf(Request& r, const aclrtExceptionInfo* info) {
  const Task& task = *r.Deref(info, "info").task;
  r.Require(task.kernel != nullptr, "was given the exception of a task that is no kernel");
  return task;
}

aclError LastError(aclrtLastErrLevel level, bool clear) {
  if (level != ACL_RT_THREAD_LEVEL) return ACL_ERROR_INVALID_PARAM;
  const Lock lock(TheRuntime().mutex);
  aclError& error = ThisThread().last_error;
  return clear ? std::exchange(error, ACL_SUCCESS) : error;
}

}  // namespace

void runtime::SetKernelExceptionCallback(const Kernel& kernel, aclrtOpExceptionCallback callback,
                                         void* argument) {
  TheCallbacks().by_kernel[&kernel] = {callback, argument};
}

void runtime::RaiseException(const Task& task, const Stream& stream, aclError error, Lock& lock) {
  rtExceptionInfo info{static_cast<uint32_t>(stream.finished()),
                       stream.id(),
                       task.thread,
                       static_cast<uint32_t>(stream.context().device),
                       static_cast<uint32_t>(error),
                       &task};
  const Callbacks callbacks = TheCallbacks();
  const Unlocked unlocked(lock);
  if (callbacks.single != nullptr) callbacks.single(&info);
  for (const aclrtExceptionInfoCallback callback : callbacks.registered) callback(&info);
  const auto own = callbacks.by_kernel.find(task.kernel);
  if (own != callbacks.by_kernel.end() && own->second.function != nullptr)
    own->second.function(&info, own->second.argument);
}

const char* aclGetRecentErrMsg() {
  const Lock lock(TheRuntime().mutex);
  const std::string& told = ThisThread().errors_told = std::exchange(RecentErrors(), "");
  return told.empty() ? nullptr : told.c_str();
}

aclError aclrtPeekAtLastError(aclrtLastErrLevel level) { return LastError(level, false); }

aclError aclrtGetLastError(aclrtLastErrLevel level) { return LastError(level, true); }

aclError aclrtGetErrorVerbose(int32_t deviceId, aclrtErrorInfo* errorInfo) {
  return Serve([&](Request& r) {
    r.DeviceOf(deviceId);
    // This tells of failing hardware, and a simulated device has none.
    r.Deref(errorInfo, "errorInfo") = {.errorType = ACL_RT_NO_ERROR};
  });
}

aclError aclrtSetExceptionInfoCallback(aclrtExceptionInfoCallback callback) {
  return Serve([&](Request&) { TheCallbacks().single = callback; });
}

aclError aclrtExceptionInfoCallbackRegister(aclrtExceptionInfoCallback callback) {
  return Serve([&](Request& r) {
    if (callback == nullptr) r.RefuseNull("callback");
    std::erase(TheCallbacks().registered, callback);
    TheCallbacks().registered.push_back(callback);
  });
}

aclError aclrtExceptionInfoCallbackUnregister(aclrtExceptionInfoCallback callback) {
  return Serve([&](Request& r) {
    if (callback == nullptr) r.RefuseNull("callback");
    std::erase(TheCallbacks().registered, callback);
  });
}

uint32_t aclrtGetTaskIdFromExceptionInfo(const aclrtExceptionInfo* info) {
  return Field(info, &rtExceptionInfo::task_id);
}

uint32_t aclrtGetStreamIdFromExceptionInfo(const aclrtExceptionInfo* info) {
  return Field(info, &rtExceptionInfo::stream_id);
}

uint32_t aclrtGetThreadIdFromExceptionInfo(const aclrtExceptionInfo* info) {
  return Field(info, &rtExceptionInfo::thread_id);
}

uint32_t aclrtGetDeviceIdFromExceptionInfo(const aclrtExceptionInfo* info) {
  return Field(info, &rtExceptionInfo::device_id);
}

uint32_t aclrtGetErrorCodeFromExceptionInfo(const aclrtExceptionInfo* info) {
  return Field(info, &rtExceptionInfo::error);
}

aclError aclrtGetArgsFromExceptionInfo(const aclrtExceptionInfo* info, void** devArgsPtr,
                                       uint32_t* devArgsLen) {
  return Serve([&](Request& r) {
    const Task& task = KernelTaskOf(r, info);
    r.Deref(devArgsPtr, "devArgsPtr") = const_cast<uint64_t*>(task.words.data());
    r.Deref(devArgsLen, "devArgsLen") = task.words.empty() ? 0 : task.kernel->argument_bytes;
  });
}

aclError aclrtGetFuncHandleFromExceptionInfo(const aclrtExceptionInfo* info, aclrtFuncHandle* func) {
  return Serve(
      [&](Request& r) { r.Deref(func, "func") = const_cast<Kernel*>(KernelTaskOf(r, info).kernel); });
}
