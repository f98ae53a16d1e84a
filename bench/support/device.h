// The stream and the device memory of benchmarks that launch whole kernels.
#pragma once

#include <vector>

#include "acl/acl.h"

namespace toprope::bench {

inline aclrtStream Stream() {
  static aclrtStream stream = [] {
    aclrtStream created = nullptr;
    aclInit(nullptr);
    aclrtSetDevice(0);
    aclrtCreateStream(&created);
    return created;
  }();
  return stream;
}

template <typename T>
class DeviceArray {
 public:
  explicit DeviceArray(const std::vector<T>& values) {
    Stream();
    const size_t bytes = values.size() * sizeof(T);
    aclrtMalloc(reinterpret_cast<void**>(&data), bytes, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemcpy(data, bytes, values.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE);
  }
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;
  ~DeviceArray() { aclrtFree(data); }

  T* data = nullptr;
};

}  // namespace toprope::bench
