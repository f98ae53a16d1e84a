// C++ overloads of the runtime's calls: typed pointers, and optional arguments.
#pragma once

#include "acl/acl_rt.h"

#ifdef __cplusplus

// Inlined, so that a finding names the caller's line.
#define TOPROPE_OVERLOAD __attribute__((always_inline)) static inline aclError

TOPROPE_OVERLOAD aclrtSynchronizeDevice(int32_t timeout) {
  return aclrtSynchronizeDeviceWithTimeout(timeout);
}
TOPROPE_OVERLOAD aclrtSynchronizeStream(aclrtStream stream, int32_t timeout) {
  return aclrtSynchronizeStreamWithTimeout(stream, timeout);
}
TOPROPE_OVERLOAD aclrtSynchronizeEvent(aclrtEvent event, int32_t timeout) {
  return aclrtSynchronizeEventWithTimeout(event, timeout);
}
TOPROPE_OVERLOAD aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event, int32_t timeout) {
  return aclrtStreamWaitEventWithTimeout(stream, event, timeout);
}
TOPROPE_OVERLOAD aclrtCreateStream(aclrtStream* stream, uint32_t priority, uint32_t flag) {
  return aclrtCreateStreamWithConfig(stream, priority, flag);
}
TOPROPE_OVERLOAD aclrtCreateEvent(aclrtEvent* event, uint32_t flag) {
  return aclrtCreateEventExWithFlag(event, flag);
}
TOPROPE_OVERLOAD aclrtSetOpExecuteTimeOut(uint64_t timeout, uint64_t* actualTimeout) {
  return aclrtSetOpExecuteTimeOutV2(timeout, actualTimeout);
}

template <typename T>
TOPROPE_OVERLOAD aclrtMalloc(T** devPtr, size_t size, aclrtMemMallocPolicy policy,
                             aclrtMallocConfig* cfg = nullptr) {
  return aclrtMallocWithCfg(reinterpret_cast<void**>(devPtr), size, policy, cfg);
}

template <typename T>
TOPROPE_OVERLOAD aclrtMalloc(T** devPtr, size_t size, aclrtMallocConfig* cfg = nullptr) {
  return aclrtMalloc(devPtr, size, ACL_MEM_MALLOC_HUGE_FIRST, cfg);
}

template <typename T>
TOPROPE_OVERLOAD aclrtMallocHost(T** hostPtr, size_t size, aclrtMallocConfig* cfg = nullptr) {
  return aclrtMallocHostWithCfg(reinterpret_cast<void**>(hostPtr), size, cfg);
}

template <typename T>
TOPROPE_OVERLOAD aclrtHostRegister(T* ptr, uint64_t size, aclrtHostRegisterType type, T** devPtr) {
  return aclrtHostRegister(static_cast<void*>(ptr), size, type, reinterpret_cast<void**>(devPtr));
}

TOPROPE_OVERLOAD aclrtHostRegister(void* ptr, uint64_t size, uint32_t flag) {
  return aclrtHostRegisterV2(ptr, size, flag);
}

template <typename T>
TOPROPE_OVERLOAD aclrtHostGetDevicePointer(T* pHost, T** pDevice, uint32_t flag) {
  return aclrtHostGetDevicePointer(static_cast<void*>(pHost), reinterpret_cast<void**>(pDevice), flag);
}

#undef TOPROPE_OVERLOAD

#endif
