#include <cstdio>
#include <initializer_list>

#include "acl/acl.h"
#include "aclnn_scale.h"

int main() {
  aclInit(nullptr);
  aclrtSetDevice(0);
  float values[] = {1, 2, 3, 4, 5, 6};
  void* memory[3];
  for (void*& address : memory) aclrtMalloc(&address, 512, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemcpy(memory[0], 24, values, 24, ACL_MEMCPY_HOST_TO_DEVICE);
  const int64_t shape[] = {3, 2};
  const int64_t transposed[] = {1, 3};
  aclTensor* x = aclCreateTensor(shape, 2, ACL_FLOAT, transposed, 0, ACL_FORMAT_ND, shape, 2, memory[0]);
  aclTensor* y = aclCreateTensor(shape, 2, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, shape, 2, memory[1]);
  aclTensor* ints = aclCreateTensor(shape, 2, ACL_INT32, nullptr, 0, ACL_FORMAT_ND, shape, 2, memory[1]);
  uint64_t bytes = 0;
  aclOpExecutor* executor = nullptr;
  std::printf("%d ", aclnnScaleGetWorkspaceSize(x, 2, ints, &bytes, &executor));
  for (const double factor : {0.0, -1.0, 2.0})
    std::printf("%d ", aclnnScaleGetWorkspaceSize(x, factor, y, &bytes, &executor));
  for (const uint64_t given : {bytes - 1, bytes})
    std::printf("%d ", aclnnScale(memory[2], given, executor, nullptr));
  aclrtSynchronizeDevice();
  aclrtMemcpy(values, 24, memory[1], 24, ACL_MEMCPY_DEVICE_TO_HOST);
  for (const float value : values) std::printf("%g ", value);
  for (void* address : memory) aclrtFree(address);
  aclrtResetDevice(0);
  return aclFinalize();
}
