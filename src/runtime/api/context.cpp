#include <fmt/core.h>

#include "chip/chip.h"
#include "runtime/lifetime.h"

using namespace toprope;
using namespace toprope::runtime;

namespace {

uint32_t CoresOf(Request& r, aclrtDevResLimitType type) {
  r.Require(type == ACL_RT_DEV_RES_CUBE_CORE || type == ACL_RT_DEV_RES_VECTOR_CORE,
            "was given an unknown resource");
  return type == ACL_RT_DEV_RES_CUBE_CORE ? SelectedChip().cube_cores : SelectedChip().vector_cores;
}

void SetLimit(Request& r, CoreLimits& limits, aclrtDevResLimitType type, uint32_t value) {
  if (value > CoresOf(r, type)) {
    r.Refuse(ACL_ERROR_RT_PARAM_INVALID,
             fmt::format("was given {} cores, but the chip has {}", value, CoresOf(r, type)));
  }
  limits[type] = value;
}

uint32_t DeviceLimit(Request& r, int32_t device, aclrtDevResLimitType type) {
  const uint32_t cores = CoresOf(r, type);
  return r.DeviceOf(device).limits[type].value_or(cores);
}

uint32_t StreamLimit(Request& r, const Stream& stream, aclrtDevResLimitType type) {
  const uint32_t cores = DeviceLimit(r, stream.context().device, type);
  return stream.attributes.limits[type].value_or(cores);
}

}  // namespace

aclError aclrtCreateContext(aclrtContext* context, int32_t deviceId) {
  return Serve([&](Request& r) {
    aclrtContext& result = r.Deref(context, "context");
    result = CreateContext(r, deviceId);
  });
}

aclError aclrtDestroyContext(aclrtContext context) {
  return Serve([&](Request& r) {
    const std::shared_ptr<Context> found = r.Find(r.runtime.contexts, context, "context");
    if (r.DeviceOf(found->device).default_context == context) {
      r.Refuse(ACL_ERROR_RT_PARAM_INVALID, "cannot destroy a default context; aclrtResetDevice does that");
    }
    DestroyContext(r, *found);
  });
}

aclError aclrtSetCurrentContext(aclrtContext context) {
  return Serve(
      [&](Request& r) { r.thread.context = r.Find(r.runtime.contexts, context, "context")->handle; });
}

aclError aclrtGetCurrentContext(aclrtContext* context) {
  return Serve([&](Request& r) { r.Deref(context, "context") = r.QueryContext()->handle; });
}

aclError aclrtCtxGetCurrentDefaultStream(aclrtStream* stream) {
  return Serve([&](Request& r) { r.Deref(stream, "stream") = r.CurrentContext()->default_stream; });
}

aclError aclrtGetPrimaryCtxState(int32_t deviceId, uint32_t* flags, int32_t* active) {
  return Serve([&](Request& r) {
    r.Require(flags == nullptr, "needs flags to be null");
    r.Deref(active, "active") = r.DeviceOf(deviceId).default_context != nullptr ? 1 : 0;
  });
}

aclError aclrtGetDeviceResLimit(int32_t deviceId, aclrtDevResLimitType type, uint32_t* value) {
  return Serve([&](Request& r) { r.Deref(value, "value") = DeviceLimit(r, deviceId, type); });
}

aclError aclrtSetDeviceResLimit(int32_t deviceId, aclrtDevResLimitType type, uint32_t value) {
  return Serve([&](Request& r) { SetLimit(r, r.DeviceOf(deviceId).limits, type, value); });
}

aclError aclrtResetDeviceResLimit(int32_t deviceId) {
  return Serve([&](Request& r) { r.DeviceOf(deviceId).limits = {}; });
}

aclError aclrtGetStreamResLimit(aclrtStream stream, aclrtDevResLimitType type, uint32_t* value) {
  return Serve([&](Request& r) { r.Deref(value, "value") = StreamLimit(r, *r.AnyStream(stream), type); });
}

aclError aclrtSetStreamResLimit(aclrtStream stream, aclrtDevResLimitType type, uint32_t value) {
  return Serve([&](Request& r) { SetLimit(r, r.AnyStream(stream)->attributes.limits, type, value); });
}

aclError aclrtResetStreamResLimit(aclrtStream stream) {
  return Serve([&](Request& r) { r.AnyStream(stream)->attributes.limits = {}; });
}

aclError aclrtUseStreamResInCurrentThread(aclrtStream stream) {
  return Serve([&](Request& r) { r.thread.limiting_stream = r.AnyStream(stream); });
}

aclError aclrtUnuseStreamResInCurrentThread(aclrtStream stream) {
  return Serve([&](Request& r) {
    if (r.thread.limiting_stream.lock() == r.AnyStream(stream)) r.thread.limiting_stream.reset();
  });
}

aclError aclrtGetResInCurrentThread(aclrtDevResLimitType type, uint32_t* value) {
  return Serve([&](Request& r) {
    const std::shared_ptr<Stream> stream = r.thread.limiting_stream.lock();
    r.Deref(value, "value") =
        stream ? StreamLimit(r, *stream, type) : DeviceLimit(r, r.CurrentDevice(), type);
  });
}
