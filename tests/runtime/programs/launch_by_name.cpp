// Launches one kernel in each form of the API, and prints what each computed. With no binary named, it
// compiles the kernel as it runs.
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "acl/acl_rt_api.h"
#include "acl/acl_rt_compile.h"

namespace {

void Check(aclError error) {
  if (error == ACL_SUCCESS) return;
  std::printf("%s", aclGetRecentErrMsg());
  std::exit(1);
}

aclrtFuncHandle FromFile(const char* path, const char* name) {
  aclrtBinHandle binary = nullptr;
  aclrtFuncHandle function = nullptr;
  Check(aclrtBinaryLoadFromFile(path, nullptr, &binary));
  Check(aclrtBinaryGetFunction(binary, name, &function));
  return function;
}

aclrtFuncHandle FromSource() {
  const char* source = R"(
#include "sub/sum.h"
namespace ops {
template <typename T>
__global__ __vector__ void combine(__gm__ T* out, int8_t small, T medium, __gm__ T* table) { *out = SUM; }
})";
  const char* header = "#include \"kernel_operator.h\"\n#define SUM small + medium + table[INDEX]";
  const char* header_name = "sub/sum.h";
  const char* options[] = {"--npu-arch=dav-2201", "-DINDEX=1"};
  aclrtcProg program = nullptr;
  Check(aclrtcCreateProg(&program, source, "combine", 1, &header, &header_name));
  Check(aclrtcAddNameExpr(program, "ops::combine<int32_t>"));
  Check(aclrtcCompileProg(program, 2, options));

  size_t bytes = 0;
  Check(aclrtcGetBinDataSize(program, &bytes));
  std::vector<char> image(bytes);
  Check(aclrtcGetBinData(program, image.data()));
  const char* name = nullptr;
  Check(aclrtcGetLoweredName(program, "ops::combine<int32_t>", &name));
  aclrtBinHandle binary = nullptr;
  aclrtFuncHandle function = nullptr;
  Check(aclrtBinaryLoadFromData(image.data(), bytes, nullptr, &binary));
  Check(aclrtBinaryGetFunction(binary, name, &function));
  Check(aclrtcDestroyProg(&program));
  return function;
}

void Print(const int32_t* device) {
  int32_t value = 0;
  Check(aclrtSynchronizeStream(nullptr));
  Check(aclrtMemcpy(&value, sizeof(value), device, sizeof(value), ACL_MEMCPY_DEVICE_TO_HOST));
  std::printf("%d ", value);
}

struct Arguments {
  int32_t* out;
  int8_t small;
  int32_t medium;
  int32_t* table;
  int32_t inline_table[2];
};

}  // namespace

int main(int argc, char** argv) {
  Check(aclrtSetDevice(0));
  aclrtFuncHandle function = argc > 2 ? FromFile(argv[1], argv[2]) : FromSource();
  Arguments host = {nullptr, 1, 20, nullptr, {0, 300}};
  Arguments* device = nullptr;
  Check(aclrtMalloc(&host.out, sizeof(int32_t)));
  Check(aclrtMalloc(&device, sizeof(host)));
  host.table = device->inline_table;
  Check(aclrtMemcpy(device, sizeof(host), &host, sizeof(host), ACL_MEMCPY_HOST_TO_DEVICE));

  Check(aclrtLaunchKernel(function, 1, device, sizeof(host), nullptr));
  Print(host.out);

  host.small = 2;
  void* array[] = {&host.out, &host.small, &host.medium, &host.table};
  Check(aclrtLaunchKernelWithArgsArray(function, 1, nullptr, nullptr, array));
  Print(host.out);

  host.inline_table[1] = 400;
  aclrtPlaceHolderInfo placeholder = {offsetof(Arguments, table), offsetof(Arguments, inline_table)};
  Check(aclrtLaunchKernelWithHostArgs(function, 1, nullptr, nullptr, &host, sizeof(host), &placeholder, 1));
  Print(host.out);

  aclrtArgsHandle list = nullptr;
  aclrtParamHandle parameters[4];
  void* table = nullptr;
  Check(aclrtKernelArgsInit(function, &list));
  Check(aclrtKernelArgsAppend(list, &host.out, sizeof(void*), &parameters[0]));
  Check(aclrtKernelArgsAppend(list, &host.small, sizeof(host.small), &parameters[1]));
  Check(aclrtKernelArgsAppend(list, &host.medium, sizeof(host.medium), &parameters[2]));
  Check(aclrtKernelArgsAppendPlaceHolder(list, &parameters[3]));
  Check(aclrtKernelArgsGetPlaceHolderBuffer(list, parameters[3], 2 * sizeof(int32_t), &table));
  static_cast<int32_t*>(table)[1] = 500;
  host.medium = 30;
  Check(aclrtKernelArgsParaUpdate(list, parameters[2], &host.medium, sizeof(host.medium)));
  Check(aclrtKernelArgsFinalize(list));
  Check(aclrtLaunchKernelWithConfig(function, 1, nullptr, nullptr, list, nullptr));
  Print(host.out);

  Check(aclrtFree(device));
  Check(aclrtFree(host.out));
}
