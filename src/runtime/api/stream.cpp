#include <cstring>

#include "runtime/lifetime.h"

using namespace toprope;
using namespace toprope::runtime;

namespace {

constexpr uint32_t kLowestPriority = 7;

void Create(Request& r, aclrtStream* stream, uint32_t priority, uint32_t flags) {
  aclrtStream& result = r.Deref(stream, "stream");
  if ((flags & (ACL_STREAM_PERSISTENT | ACL_STREAM_CPU_SCHEDULE)) != 0) r.Unsupported("for a model's stream");
  result = CreateStream(r, r.CurrentContext());
  Stream::Attributes& attributes = r.AnyStream(result)->attributes;
  attributes.priority = std::min(priority, kLowestPriority);
  attributes.flags = flags;
}

void Destroy(Request& r, aclrtStream stream, bool force) {
  if (stream == nullptr) r.RefuseNull("stream");
  if (r.OwnStream(stream)->context().default_stream == stream) {
    r.Refuse(ACL_ERROR_RT_PARAM_INVALID, "cannot destroy a default stream");
  }
  DestroyStream(r, stream, force);
}

void SetFailureMode(Request& r, Stream& stream, uint64_t mode) {
  r.Require(mode == ACL_CONTINUE_ON_FAILURE || mode == ACL_STOP_ON_FAILURE, "was given an unknown mode");
  if (stream.attributes.failure_mode == ACL_STOP_ON_FAILURE && mode != ACL_STOP_ON_FAILURE) {
    r.Refuse(ACL_ERROR_RT_PARAM_INVALID, "cannot take back ACL_STOP_ON_FAILURE");
  }
  stream.attributes.failure_mode = mode;
  stream.context().stops_on_failure |= mode == ACL_STOP_ON_FAILURE;
}

// Where the stream keeps an attribute that is a plain number.
uint32_t& NumberOf(Request& r, Stream& stream, aclrtStreamAttr attribute) {
  if (attribute == ACL_STREAM_ATTR_USER_CUSTOM_TAG) return stream.attributes.tag;
  if (attribute == ACL_STREAM_ATTR_CACHE_OP_INFO) return stream.attributes.cache_op_info;
  if (attribute == ACL_STREAM_ATTR_FLOAT_OVERFLOW_CHECK) r.Unsupported("with overflow checks");
  r.Require(attribute == ACL_STREAM_ATTR_PRIORITY, "was given an unknown attribute");
  return stream.attributes.priority;
}

}  // namespace

aclError aclrtCreateStream(aclrtStream* stream) {
  return Serve([&](Request& r) { Create(r, stream, 0, 0); });
}

aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t priority, uint32_t flag) {
  return Serve([&](Request& r) { Create(r, stream, priority, flag); });
}

aclrtStreamConfigHandle* aclrtCreateStreamConfigHandle() { return new aclrtStreamConfigHandle{}; }

aclError aclrtDestroyStreamConfigHandle(aclrtStreamConfigHandle* handle) {
  return Serve([&](Request& r) { delete &r.Deref(handle, "handle"); });
}

aclError aclrtSetStreamConfigOpt(aclrtStreamConfigHandle* handle, aclrtStreamConfigAttr attr,
                                 const void* attrValue, size_t valueSize) {
  return Serve([&](Request& r) {
    aclrtStreamConfigHandle& config = r.Deref(handle, "handle");
    const auto set = [&](auto& field) {
      r.Require(attrValue != nullptr && valueSize > 0 && valueSize <= sizeof(field),
                "was given no value, or one too wide");
      field = {};
      std::memcpy(&field, attrValue, valueSize);
    };
    if (attr == ACL_RT_STREAM_WORK_ADDR_PTR) return set(config.workptr);
    if (attr == ACL_RT_STREAM_WORK_SIZE) return set(config.workSize);
    if (attr == ACL_RT_STREAM_FLAG) return set(config.flag);
    r.Require(attr == ACL_RT_STREAM_PRIORITY, "was given an unknown attribute");
    set(config.priority);
  });
}

aclError aclrtCreateStreamV2(aclrtStream* stream, const aclrtStreamConfigHandle* handle) {
  return Serve([&](Request& r) {
    const aclrtStreamConfigHandle config = handle != nullptr ? *handle : aclrtStreamConfigHandle{};
    Create(r, stream, config.priority, config.flag);
  });
}

aclError aclrtDestroyStream(aclrtStream stream) {
  return Serve([&](Request& r) { Destroy(r, stream, false); });
}

aclError aclrtDestroyStreamForce(aclrtStream stream) {
  return Serve([&](Request& r) { Destroy(r, stream, true); });
}

aclError aclrtSynchronizeStream(aclrtStream stream) {
  return Serve([&](Request& r) { r.PassOn(r.Synchronize(*r.AnyStream(stream), std::nullopt)); });
}

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t timeout) {
  return Serve([&](Request& r) { r.PassOn(r.Synchronize(*r.AnyStream(stream), r.InMilliseconds(timeout))); });
}

aclError aclrtSynchronizeDevice() {
  return Serve([&](Request& r) { r.PassOn(r.SynchronizeDevice(std::nullopt)); });
}

aclError aclrtSynchronizeDeviceWithTimeout(int32_t timeout) {
  return Serve([&](Request& r) { r.PassOn(r.SynchronizeDevice(r.InMilliseconds(timeout))); });
}

aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus* status) {
  return Serve([&](Request& r) {
    const std::shared_ptr<Stream> found = r.AnyStream(stream);
    r.Deref(status, "status") = found->idle() ? ACL_STREAM_STATUS_COMPLETE : ACL_STREAM_STATUS_NOT_READY;
    if (found->idle()) r.runtime.Acquire(found->Release());
  });
}

aclError aclrtStreamAbort(aclrtStream stream) {
  return Serve([&](Request& r) {
    const std::shared_ptr<Stream> found = r.OwnStream(stream);
    found->Cancel(found->submitted(), Clock::now() + kTimeToStop, r.lock);
  });
}

aclError aclrtStreamStop(aclrtStream stream) {
  return Serve([&](Request& r) {
    if (stream == nullptr) r.RefuseNull("stream");
    const std::shared_ptr<Stream> found = r.OwnStream(stream);
    found->Cancel(std::min(found->finished() + 1, found->submitted()), Clock::now() + kTimeToStop, r.lock);
  });
}

aclError aclrtSetStreamFailureMode(aclrtStream stream, uint64_t mode) {
  return Serve([&](Request& r) { SetFailureMode(r, *r.OwnStream(stream), mode); });
}

aclError aclrtSetStreamAttribute(aclrtStream stream, aclrtStreamAttr stmAttrType,
                                 aclrtStreamAttrValue* value) {
  return Serve([&](Request& r) {
    Stream& found = *r.AnyStream(stream);
    const aclrtStreamAttrValue& given = r.Deref(value, "value");
    if (stmAttrType == ACL_STREAM_ATTR_FAILURE_MODE) return SetFailureMode(r, found, given.failureMode);
    NumberOf(r, found, stmAttrType) = given.reserve[0];
  });
}

aclError aclrtGetStreamAttribute(aclrtStream stream, aclrtStreamAttr stmAttrType,
                                 aclrtStreamAttrValue* value) {
  return Serve([&](Request& r) {
    Stream& found = *r.AnyStream(stream);
    r.Deref(value, "value").failureMode = stmAttrType == ACL_STREAM_ATTR_FAILURE_MODE
                                              ? found.attributes.failure_mode
                                              : NumberOf(r, found, stmAttrType);
  });
}

aclError aclrtSetStreamOverflowSwitch(aclrtStream stream, uint32_t flag) {
  return Serve([&](Request& r) {
    r.AnyStream(stream);
    if (flag != 0) r.Unsupported("with overflow checks");
  });
}

aclError aclrtStreamGetId(aclrtStream stream, int32_t* streamId) {
  return Serve(
      [&](Request& r) { r.Deref(streamId, "streamId") = static_cast<int32_t>(r.AnyStream(stream)->id()); });
}

aclError aclrtStreamGetFlags(aclrtStream stream, uint32_t* flags) {
  return Serve([&](Request& r) { r.Deref(flags, "flags") = r.AnyStream(stream)->attributes.flags; });
}

aclError aclrtStreamGetPriority(aclrtStream stream, uint32_t* priority) {
  return Serve([&](Request& r) { r.Deref(priority, "priority") = r.AnyStream(stream)->attributes.priority; });
}

aclError aclrtDeviceGetStreamPriorityRange(int32_t* leastPriority, int32_t* greatestPriority) {
  if (leastPriority != nullptr) *leastPriority = kLowestPriority;
  if (greatestPriority != nullptr) *greatestPriority = 0;
  return ACL_SUCCESS;
}

aclError aclrtGetStreamAvailableNum(uint32_t* streamCount) {
  return Serve([&](Request& r) {
    r.Deref(streamCount, "streamCount") = kStreamsPerDevice - r.DeviceOf(r.CurrentDevice()).streams;
  });
}

aclError aclrtGetThreadLastTaskId(uint32_t* taskId) {
  return Serve([&](Request& r) { r.Deref(taskId, "taskId") = r.thread.last_task; });
}

aclError aclrtRegStreamStateCallback(const char* regName, aclrtStreamStateCallback callback, void* args) {
  return Serve([&](Request& r) { Listen(r, TheListeners().stream, regName, callback, args); });
}
