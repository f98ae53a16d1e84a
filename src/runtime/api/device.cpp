#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "chip/chip.h"
#include "runtime/lifetime.h"
#include "toprope/abi/kernel.h"

using namespace toprope;
using namespace toprope::runtime;

namespace {

void CheckPair(Request& r, int32_t device, int32_t peer) {
  r.DeviceOf(device);
  r.DeviceOf(peer);
  r.Require(device != peer, "needs two different devices");
}

void SetPeerAccess(Request& r, int32_t peer, bool enabled) {
  const int32_t device = r.CurrentDevice();
  CheckPair(r, device, peer);
  r.DeviceOf(device).peers[peer] = enabled;
}

void ToMachineId(Request& r, int32_t device, int32_t* id) {
  r.DeviceOf(device);
  r.Deref(id, "the result") = VisibleDevices()[device];
}

void FromMachineId(Request& r, int32_t id, int32_t* device) {
  const auto it = std::ranges::find(VisibleDevices(), id);
  if (it == VisibleDevices().end())
    r.Refuse(ACL_ERROR_RT_INVALID_DEVICEID, "was given a device that is not visible");
  r.Deref(device, "the result") = static_cast<int32_t>(it - VisibleDevices().begin());
}

int64_t AttributeOf(Request& r, uint32_t device, aclrtDevAttr attribute) {
  r.DeviceOf(device);
  const Chip& chip = SelectedChip();
  switch (attribute) {
    case ACL_DEV_ATTR_AICORE_CORE_NUM:
    case ACL_DEV_ATTR_CUBE_CORE_NUM: return chip.cube_cores;
    case ACL_DEV_ATTR_VECTOR_CORE_NUM: return chip.vector_cores;
    case ACL_DEV_ATTR_UBUF_PER_VECTOR_CORE: return chip.arch.BytesOf(Space::kUb);
    case ACL_DEV_ATTR_TOTAL_GLOBAL_MEM_SIZE: return static_cast<int64_t>(chip.memory_bytes);
    case ACL_DEV_ATTR_L2_CACHE_SIZE: return static_cast<int64_t>(chip.l2_bytes);
    case ACL_DEV_ATTR_PHY_CHIP_ID: return VisibleDevices()[device];
    case ACL_DEV_ATTR_NPU_ARCH: return chip.arch.number;
    case ACL_DEV_ATTR_AICPU_CORE_NUM:
    case ACL_DEV_ATTR_IS_VIRTUAL: return 0;
    default: r.Unsupported(fmt::format("with attribute {}", static_cast<int>(attribute)));
  }
}

}  // namespace

aclError aclrtGetDeviceCount(uint32_t* count) {
  return Serve([&](Request& r) {
    r.Deref(count, "count") = VisibleDevices().size();
    if (*count == 0) r.Refuse(ACL_ERROR_RT_NO_DEVICE, "found no device in ASCEND_RT_VISIBLE_DEVICES");
  });
}

aclError aclrtSetDevice(int32_t deviceId) {
  return Serve([&](Request& r) { SetDevice(r, deviceId); });
}

aclError aclrtResetDevice(int32_t deviceId) {
  return Serve([&](Request& r) { ResetDevice(r, deviceId, false); });
}

aclError aclrtResetDeviceForce(int32_t deviceId) {
  return Serve([&](Request& r) { ResetDevice(r, deviceId, true); });
}

aclError aclrtGetDevice(int32_t* deviceId) {
  return Serve([&](Request& r) { r.Deref(deviceId, "deviceId") = r.QueryContext()->device; });
}

aclError aclrtRegDeviceStateCallback(const char* regName, aclrtDeviceStateCallback callback, void* args) {
  return Serve([&](Request& r) { Listen(r, TheListeners().device, regName, callback, args); });
}

const char* aclrtGetSocName() { return SelectedChip().name.data(); }

aclError aclrtCheckArchCompatibility(const char* socVersion, int32_t* canCompatible) {
  return Serve([&](Request& r) {
    const Chip* chip = FindChip(&r.Deref(socVersion, "socVersion"));
    r.Require(chip != nullptr, "was given an unknown chip");
    r.Deref(canCompatible, "canCompatible") = chip->arch.number == SelectedChip().arch.number ? 1 : 0;
  });
}

aclError aclrtGetDeviceInfo(uint32_t deviceId, aclrtDevAttr attr, int64_t* value) {
  return Serve([&](Request& r) { r.Deref(value, "value") = AttributeOf(r, deviceId, attr); });
}

aclError aclGetDeviceCapability(uint32_t deviceId, aclDeviceInfo deviceInfo, int64_t* value) {
  return Serve([&](Request& r) {
    constexpr aclrtDevAttr kAttributes[] = {ACL_DEV_ATTR_AICORE_CORE_NUM, ACL_DEV_ATTR_VECTOR_CORE_NUM,
                                            ACL_DEV_ATTR_L2_CACHE_SIZE};
    r.Require(static_cast<size_t>(deviceInfo) < std::size(kAttributes), "was given an unknown item");
    r.Deref(value, "value") = AttributeOf(r, deviceId, kAttributes[deviceInfo]);
  });
}

aclError aclrtGetDeviceCapability(int32_t deviceId, aclrtDevFeatureType /*devFeatureType*/, int32_t* value) {
  return Serve([&](Request& r) {
    r.DeviceOf(deviceId);
    // Neither task updates nor queue events between devices are modelled.
    r.Deref(value, "value") = ACL_DEV_FEATURE_NOT_SUPPORT;
  });
}

aclError aclrtQueryDeviceStatus(int32_t deviceId, aclrtDeviceStatus* deviceStatus) {
  return Serve([&](Request& r) {
    r.DeviceOf(deviceId);
    r.Deref(deviceStatus, "deviceStatus") = ACL_RT_DEVICE_STATUS_NORMAL;
  });
}

aclError aclrtGetDeviceUtilizationRate(int32_t deviceId, aclrtUtilizationInfo* utilizationInfo) {
  return Serve([&](Request& r) {
    r.DeviceOf(deviceId);
    r.Require(r.Deref(utilizationInfo, "utilizationInfo").utilizationExtend == nullptr,
              "needs utilizationExtend to be null");
    // A sample of this instant. -1 is the documented figure for memory.
    *utilizationInfo = {.memoryUtilization = -1};
    for (const Stream* stream : r.runtime.busy_streams) {
      const Kernel* kernel = stream->running_kernel();
      if (kernel == nullptr || stream->context().device != deviceId) continue;
      const KernelType type = kernel->type;
      if (type != KernelType::kCube && type != KernelType::kMixCubeOnly)
        utilizationInfo->vectorUtilization = 100;
      if (type > KernelType::kVector && type != KernelType::kMixVectorOnly)
        utilizationInfo->cubeUtilization = 100;
    }
  });
}

aclError aclrtDeviceCanAccessPeer(int32_t* canAccessPeer, int32_t deviceId, int32_t peerDeviceId) {
  return Serve([&](Request& r) {
    CheckPair(r, deviceId, peerDeviceId);
    r.Deref(canAccessPeer, "canAccessPeer") = 1;
  });
}

aclError aclrtDeviceEnablePeerAccess(int32_t peerDeviceId, uint32_t flags) {
  return Serve([&](Request& r) {
    if (flags != 0) r.Refuse(ACL_ERROR_FEATURE_UNSUPPORTED, "needs flags to be 0");
    SetPeerAccess(r, peerDeviceId, true);
  });
}

aclError aclrtDeviceDisablePeerAccess(int32_t peerDeviceId) {
  return Serve([&](Request& r) { SetPeerAccess(r, peerDeviceId, false); });
}

aclError aclrtDevicePeerAccessStatus(int32_t deviceId, int32_t peerDeviceId, int32_t* status) {
  return Serve([&](Request& r) {
    CheckPair(r, deviceId, peerDeviceId);
    r.Deref(status, "status") = r.DeviceOf(deviceId).peers[peerDeviceId] ? 1 : 0;
  });
}

aclError aclrtGetLogicDevIdByUserDevId(const int32_t userDevid, int32_t* const logicDevId) {
  return Serve([&](Request& r) { ToMachineId(r, userDevid, logicDevId); });
}

aclError aclrtGetUserDevIdByLogicDevId(const int32_t logicDevId, int32_t* const userDevid) {
  return Serve([&](Request& r) { FromMachineId(r, logicDevId, userDevid); });
}

aclError aclrtGetPhyDevIdByUserDevId(const int32_t userDevId, int32_t* const phyDevId) {
  return Serve([&](Request& r) { ToMachineId(r, userDevId, phyDevId); });
}

aclError aclrtGetUserDevIdByPhyDevId(const int32_t phyDevId, int32_t* const userDevId) {
  return Serve([&](Request& r) { FromMachineId(r, phyDevId, userDevId); });
}

aclError aclrtDeviceGetBareTgid(int32_t* pid) {
  return Serve([&](Request& r) { r.Deref(pid, "pid") = getpid(); });
}

aclError aclrtGetDeviceSatMode(aclrtFloatOverflowMode* mode) {
  return Serve([&](Request& r) { r.Deref(mode, "mode") = ACL_RT_OVERFLOW_MODE_INFNAN; });
}

aclError aclrtSetDeviceSatMode(aclrtFloatOverflowMode mode) {
  return Serve([&](Request& r) {
    if (mode == ACL_RT_OVERFLOW_MODE_SATURATION) r.Unsupported("with saturation");
    r.Require(mode == ACL_RT_OVERFLOW_MODE_INFNAN, "was given an unknown mode");
  });
}
