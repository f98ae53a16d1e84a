#include "runtime/lifetime.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "runtime/graph.h"
#include "runtime/memory.h"

namespace toprope::runtime {
namespace {

using namespace std::chrono_literals;

// The chip ends a short kernel before a forced destruction takes hold, and programs rely on that.
constexpr auto kForcedGrace = 1s;

template <typename Function, typename Subject, typename State>
void Notify(Request& r, const std::map<std::string, Listener<Function>>& listeners, Subject subject,
            State state) {
  if (listeners.empty()) return;
  const std::vector<std::pair<std::string, Listener<Function>>> copy(listeners.begin(), listeners.end());
  const Unlocked unlocked(r.lock);
  for (const auto& [name, listener] : copy) listener.function(subject, state, listener.argument);
}

// IDs are used again, which keeps vector clocks short.
class StreamIds {
 public:
  uint32_t Take() { return free_.empty() ? ++last_ : free_.extract(free_.begin()).value(); }
  void Return(uint32_t id) { free_.insert(id); }

 private:
  std::set<uint32_t> free_;
  uint32_t last_ = kHostActor;
};

StreamIds& Ids() {
  static StreamIds& ids = *new StreamIds;
  return ids;
}

}  // namespace

Listeners& TheListeners() {
  static Listeners& listeners = *new Listeners;
  return listeners;
}

std::optional<int32_t>& DefaultDevice() {
  static std::optional<int32_t> device;
  return device;
}

void SetDevice(Request& r, int32_t id) {
  Device& device = r.DeviceOf(id);
  if (device.default_context == nullptr) Notify(r, TheListeners().device, id, ACL_RT_DEVICE_STATE_SET_PRE);
  const bool first = device.default_context == nullptr;
  ++device.references;
  if (first) CreateContext(r, id);
  r.thread.context = device.default_context;
  r.thread.device = id;
  if (first) Notify(r, TheListeners().device, id, ACL_RT_DEVICE_STATE_SET_POST);
}

void ResetDevice(Request& r, int32_t id, bool force) {
  Device& device = r.DeviceOf(id);
  if (device.reset == Device::Reset::kForced || (force && device.reset == Device::Reset::kPlain)) {
    r.Refuse(ACL_ERROR_RT_CONTEXT_NULL, fmt::format("found device {} already reset", id));
  }
  if (!force && device.references > 1) {
    --device.references;
    return;
  }
  device.references = 0;
  device.reset = force ? Device::Reset::kForced : Device::Reset::kPlain;
  void* const context = std::exchange(device.default_context, nullptr);
  Notify(r, TheListeners().device, id, ACL_RT_DEVICE_STATE_RESET_PRE);
  if (context != nullptr) DestroyContext(r, *r.Find(r.runtime.contexts, context, "context"));
  if (std::none_of(r.runtime.contexts.begin(), r.runtime.contexts.end(),
                   [&](const auto& entry) { return entry.second->device == id; })) {
    ReleaseDeviceMemory(id, r.call.site);
    device.peers.reset();
  }
  Notify(r, TheListeners().device, id, ACL_RT_DEVICE_STATE_RESET_POST);
}

void* CreateContext(Request& r, int32_t device_id) {
  Device& device = r.DeviceOf(device_id);
  if (device.streams >= kStreamsPerDevice) {
    r.Refuse(ACL_ERROR_RT_NO_STREAM_RESOURCE, "found no stream left on the device for a new context");
  }
  const auto context = std::make_shared<Context>(Context{.device = device_id, .created = r.call});
  context->handle = AddHandle(r.runtime.contexts, context);
  device.reset = Device::Reset::kNot;
  if (device.references > 0 && device.default_context == nullptr) device.default_context = context->handle;
  r.thread.context = context->handle;
  CreateStream(r, context);
  return context->handle;
}

void DestroyContext(Request& r, const Context& context) {
  std::vector<const void*> streams;
  for (const auto& [handle, stream] : r.runtime.streams) {
    if (&stream->context() == &context) streams.push_back(handle);
  }
  for (const void* handle : streams) DestroyStream(r, const_cast<void*>(handle), false);
  r.runtime.contexts.erase(context.handle);
}

void* CreateStream(Request& r, const std::shared_ptr<Context>& context) {
  Device& device = r.runtime.devices[context->device];
  if (device.streams >= kStreamsPerDevice) {
    r.Refuse(ACL_ERROR_RT_NO_STREAM_RESOURCE,
             fmt::format("found all {} streams of the device in use", kStreamsPerDevice));
  }
  ++device.streams;
  void* handle = AddHandle(r.runtime.streams, std::make_shared<Stream>(context, Ids().Take(), r.call));
  if (context->default_stream == nullptr) context->default_stream = handle;
  Notify(r, TheListeners().stream, handle, ACL_RT_STREAM_STATE_CREATE_POST);
  return handle;
}

void DestroyStream(Request& r, void* handle, bool force) {
  const auto it = r.runtime.streams.find(handle);
  if (it == r.runtime.streams.end()) return;
  const std::shared_ptr<Stream> stream = it->second;
  Notify(r, TheListeners().stream, handle, ACL_RT_STREAM_STATE_DESTROY_PRE);
  if (stream->capture && stream->capture->origin == stream.get()) EndCapture(*stream->capture);
  if (force || InTask()) {
    stream->Settle(kForcedGrace, r.lock);
    stream->Cancel(stream->submitted(), Clock::now() + kTimeToStop, r.lock);
  } else {
    stream->Synchronize(std::nullopt, r.lock);
  }
  if (r.runtime.streams.erase(handle) == 0) return;
  stream->Close();
  --r.runtime.devices[stream->context().device].streams;
  // A callback that would not stop keeps the stream's ID.
  if (stream->idle()) Ids().Return(stream->id());
}

}  // namespace toprope::runtime
