#include "runtime/memory.h"

#include <unistd.h>

#include "chip/chip.h"
#include "machine/guarded_range.h"
#include "runtime/transfer.h"

using namespace toprope;
using namespace toprope::runtime;

namespace {

using Owner = Allocation::Owner;

void Malloc(Request& r, void** pointer, size_t bytes, aclrtMemMallocPolicy policy, bool padded = true) {
  void*& result = r.Deref(pointer, "devPtr");
  const int pages = policy & 0xFF;
  const bool giant_pages = pages == ACL_MEM_MALLOC_HUGE1G_ONLY || pages == ACL_MEM_MALLOC_HUGE1G_ONLY_P2P;
  result = AllocateDevice(r, bytes, padded && !giant_pages ? kBlockBytes : 0);
}

void MallocHost(Request& r, void** pointer, size_t bytes) {
  void*& result = r.Deref(pointer, "hostPtr");
  result = AllocatePinned(r, bytes);
}

void FreeAfterDevice(Request& r, void* pointer, Owner owner) {
  r.PassOn(r.SynchronizeDevice(std::nullopt));
  Free(r, pointer, owner);
}

// The host's cache is coherent with the devices, as on the chip, so there is only the range to check.
void CheckCached(Request& r, void* pointer, size_t bytes) {
  r.Require(bytes > 0, "was given 0 bytes");
  RequireDeviceRange(r, pointer, bytes, "covers");
}

}  // namespace

aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy policy) {
  return Serve([&](Request& r) { Malloc(r, devPtr, size, policy); });
}

aclError aclrtMallocAlign32(void** devPtr, size_t size, aclrtMemMallocPolicy policy) {
  return Serve([&](Request& r) { Malloc(r, devPtr, size, policy, false); });
}

aclError aclrtMallocCached(void** devPtr, size_t size, aclrtMemMallocPolicy policy) {
  return Serve([&](Request& r) { Malloc(r, devPtr, size, policy); });
}

aclError aclrtMallocWithCfg(void** devPtr, size_t size, aclrtMemMallocPolicy policy, aclrtMallocConfig* cfg) {
  return Serve([&](Request& r) {
    for (size_t i = 0; cfg != nullptr && i < cfg->numAttrs; ++i) {
      const aclrtMallocAttribute& attribute = (&r.Deref(cfg->attrs, "attrs"))[i];
      if (attribute.attr == ACL_RT_MEM_ATTR_DEVICE_ID &&
          static_cast<int32_t>(attribute.value.deviceId) != r.CurrentDevice()) {
        r.Unsupported("on a device other than the current one");
      }
    }
    Malloc(r, devPtr, size, policy);
  });
}

aclError aclrtFree(void* devPtr) {
  return Serve([&](Request& r) { Free(r, devPtr, Owner::kDevice); });
}

aclError aclrtFreeWithDevSync(void* devPtr) {
  return Serve([&](Request& r) { FreeAfterDevice(r, devPtr, Owner::kDevice); });
}

aclError aclrtMemFlush(void* devPtr, size_t size) {
  return Serve([&](Request& r) { CheckCached(r, devPtr, size); });
}

aclError aclrtMemInvalidate(void* devPtr, size_t size) {
  return Serve([&](Request& r) { CheckCached(r, devPtr, size); });
}

aclError aclrtGetMemInfo(aclrtMemAttr attr, size_t* free, size_t* total) {
  return Serve([&](Request& r) {
    r.Require(attr >= ACL_DDR_MEM && attr <= ACL_MEM_P2P_HUGE1G, "was given an unknown kind of memory");
    const uint64_t used = r.DeviceOf(r.CurrentDevice()).used_bytes;
    const bool ddr = attr == ACL_DDR_MEM || attr == ACL_DDR_MEM_HUGE || attr == ACL_DDR_MEM_NORMAL ||
                     attr == ACL_DDR_MEM_P2P_HUGE || attr == ACL_DDR_MEM_P2P_NORMAL;
    // Chips with split cores have HBM alone; the others answer for their DDR either way.
    r.Deref(total, "total") = ddr && SelectedChip().arch.split_cores ? 0 : SelectedChip().memory_bytes;
    r.Deref(free, "free") = *total - std::min(*total, used);
  });
}

aclError aclrtMallocHost(void** hostPtr, size_t size) {
  return Serve([&](Request& r) { MallocHost(r, hostPtr, size); });
}

aclError aclrtMallocHostWithCfg(void** ptr, uint64_t size, aclrtMallocConfig* /*cfg*/) {
  return Serve([&](Request& r) { MallocHost(r, ptr, size); });
}

aclError aclrtFreeHost(void* hostPtr) {
  return Serve([&](Request& r) { Free(r, hostPtr, Owner::kPinnedHost); });
}

aclError aclrtFreeHostWithDevSync(void* hostPtr) {
  return Serve([&](Request& r) { FreeAfterDevice(r, hostPtr, Owner::kPinnedHost); });
}

aclError aclrtHostRegister(void* ptr, uint64_t size, aclrtHostRegisterType type, void** devPtr) {
  return Serve([&](Request& r) {
    void*& result = r.Deref(devPtr, "devPtr");
    if (type != ACL_HOST_REGISTER_MAPPED) r.Unsupported("of I/O or read-only memory");
    RegisterHost(r, ptr, size, true);
    result = ptr;
  });
}

aclError aclrtHostRegisterV2(void* ptr, uint64_t size, uint32_t flag) {
  return Serve([&](Request& r) {
    r.Require(flag != 0 && (flag & ~(ACL_HOST_REG_MAPPED | ACL_HOST_REG_PINNED)) == 0,
              "was given a flag that is unknown or reserved");
    RegisterHost(r, ptr, size, (flag & ACL_HOST_REG_MAPPED) != 0);
  });
}

aclError aclrtHostGetDevicePointer(void* pHost, void** pDevice, uint32_t flag) {
  return Serve([&](Request& r) {
    r.Require(flag == 0, "needs its flag to be 0");
    const AllocationRef mapped = FindGlobal(reinterpret_cast<uint64_t>(pHost));
    if (!mapped || mapped->owner != Owner::kPinnedHost)
      r.Refuse(ACL_ERROR_HOST_MEMORY_NOT_REGISTERED, "was given memory that is not mapped");
    r.Deref(pDevice, "pDevice") = pHost;
  });
}

aclError aclrtHostUnregister(void* ptr) {
  return Serve([&](Request& r) { UnregisterHost(r, ptr); });
}

aclError aclrtPointerGetAttributes(const void* ptr, aclrtPtrAttributes* attributes) {
  return Serve([&](Request& r) {
    if (ptr == nullptr) r.RefuseNull("ptr");
    const AllocationRef allocation = FindMemory(reinterpret_cast<uint64_t>(ptr));
    r.Deref(attributes, "attributes") = {.location = {0, ACL_MEM_LOCATION_TYPE_UNREGISTERED}};
    if (!allocation) return;
    const bool on_host = allocation->owner == Owner::kPinnedHost;
    attributes->location = {on_host ? 0 : static_cast<uint32_t>(allocation->device),
                            on_host ? ACL_MEM_LOCATION_TYPE_HOST : ACL_MEM_LOCATION_TYPE_DEVICE};
    attributes->pageSize = allocation->padded_bytes >= kHugePageBytes ? kHugePageBytes : getpagesize();
  });
}

aclError aclrtMemGetAddressRange(void* ptr, void** pbase, size_t* psize) {
  return Serve([&](Request& r) {
    const AllocationRef allocation = FindMemory(reinterpret_cast<uint64_t>(ptr));
    if (!allocation) r.Refuse(ACL_ERROR_RT_PARAM_INVALID, "was given an address in no allocation");
    if (pbase != nullptr) *pbase = reinterpret_cast<void*>(allocation->address);
    if (psize != nullptr) *psize = allocation->bytes;
  });
}
