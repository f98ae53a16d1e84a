// Creates and destroys devices' contexts and streams.
#pragma once

#include "runtime/request.h"

namespace toprope::runtime {

constexpr uint32_t kStreamsPerDevice = 1984;

template <typename Function>
struct Listener {
  Function function;
  void* argument;
};

// By the name that each was registered under.
struct Listeners {
  std::map<std::string, Listener<aclrtStreamStateCallback>> stream;
  std::map<std::string, Listener<aclrtDeviceStateCallback>> device;
};
Listeners& TheListeners();

// A null function withdraws the name.
template <typename Function>
void Listen(Request& r, std::map<std::string, Listener<Function>>& listeners, const char* name,
            Function function, void* argument) {
  const std::string key = &r.Deref(name, "regName");
  if (function == nullptr) {
    listeners.erase(key);
  } else if (!listeners.try_emplace(key, Listener<Function>{function, argument}).second) {
    r.Refuse(ACL_ERROR_RT_PARAM_INVALID, "was given a name that is already registered");
  }
}

// The device that aclInit's configuration gives to threads that set none.
std::optional<int32_t>& DefaultDevice();

void SetDevice(Request& r, int32_t id);
void ResetDevice(Request& r, int32_t id, bool force);

void* CreateContext(Request& r, int32_t device);
void DestroyContext(Request& r, const Context& context);

void* CreateStream(Request& r, const std::shared_ptr<Context>& context);
// With `force`, the stream's tasks get a moment to finish rather than all the time they need.
void DestroyStream(Request& r, void* handle, bool force);

}  // namespace toprope::runtime
