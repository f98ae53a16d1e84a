#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "runtime/exceptions.h"
#include "runtime/kernels.h"

using namespace toprope;
using namespace toprope::runtime;

namespace {

struct Binary {
  const Module& module;
};

Handles<Binary>& Binaries() {
  static auto& binaries = *new Handles<Binary>;
  return binaries;
}

// From aclrtCreateBinary, not loaded yet.
Handles<std::string_view>& Images() {
  static auto& images = *new Handles<std::string_view>;
  return images;
}

const Module& ModuleOf(Request& r, aclrtBinHandle handle) {
  return r.Find(Binaries(), handle, "binary")->module;
}

void Load(Request& r, std::string_view image, std::string_view name, const aclrtBinaryLoadOptions* options,
          aclrtBinHandle* handle) {
  aclrtBinHandle& result = r.Deref(handle, "binHandle");
  for (size_t i = 0; options != nullptr && i < options->numOpt; ++i) {
    if ((&r.Deref(options->options, "options"))[i].type == ACL_RT_BINARY_LOAD_OPT_CPU_KERNEL_MODE)
      r.Unsupported("of an AI CPU kernel");
  }
  r.CurrentContext();
  result = AddHandle(Binaries(), std::make_shared<Binary>(Binary{LoadBinary(r, image, name)}));
}

int64_t AttributeOf(Request& r, const Kernel& kernel, aclrtFuncAttribute attribute) {
  struct Shape {
    aclrtKernelType type;
    int64_t cubes;
    int64_t vectors;
  };
  // By KernelType.
  constexpr Shape kShapes[] = {{ACL_KERNEL_TYPE_VECTOR, 0, 1}, {ACL_KERNEL_TYPE_VECTOR, 0, 1},
                               {ACL_KERNEL_TYPE_CUBE, 1, 0},   {ACL_KERNEL_TYPE_MIX, 0, 1},
                               {ACL_KERNEL_TYPE_MIX, 1, 0},    {ACL_KERNEL_TYPE_MIX, 1, 1},
                               {ACL_KERNEL_TYPE_MIX, 1, 2}};
  const Shape shape = kShapes[static_cast<int>(kernel.type)];
  if (attribute == ACL_FUNC_ATTR_KERNEL_TYPE) return shape.type;
  if (attribute == ACL_FUNC_ATTR_KERNEL_RATIO) return shape.cubes << 16 | shape.vectors;
  r.Unsupported(fmt::format("with attribute {}", static_cast<int>(attribute)));
}

}  // namespace

aclError aclrtBinaryLoadFromFile(const char* binPath, aclrtBinaryLoadOptions* options,
                                 aclrtBinHandle* binHandle) {
  return Serve([&](Request& r) {
    std::error_code error;
    const uintmax_t bytes = std::filesystem::file_size(&r.Deref(binPath, "binPath"), error);
    std::string image(error ? 0 : bytes, '\0');
    if (error ||
        !std::ifstream(binPath, std::ios::binary).read(image.data(), static_cast<std::streamsize>(bytes))) {
      r.Refuse(ACL_ERROR_INVALID_FILE,
               fmt::format("cannot read {}: {}", binPath, error ? error.message() : std::strerror(errno)));
    }
    Load(r, image, binPath, options, binHandle);
  });
}

aclError aclrtBinaryLoadFromData(const void* data, size_t length, const aclrtBinaryLoadOptions* options,
                                 aclrtBinHandle* binHandle) {
  return Serve([&](Request& r) {
    r.Require(data != nullptr && length > 0, "was given no data");
    Load(r, {static_cast<const char*>(data), length}, "the binary", options, binHandle);
  });
}

aclrtBinary aclrtCreateBinary(const void* data, size_t dataLen) {
  aclrtBinary binary = nullptr;
  Serve([&](Request& r) {
    r.Require(data != nullptr && dataLen > 0, "was given no data");
    binary = AddHandle(Images(), std::make_shared<std::string_view>(static_cast<const char*>(data), dataLen));
  });
  return binary;
}

aclError aclrtDestroyBinary(aclrtBinary binary) {
  return Serve([&](Request& r) { r.Remove(Images(), binary, "binary"); });
}

aclError aclrtBinaryLoad(aclrtBinary binary, aclrtBinHandle* binHandle) {
  return Serve(
      [&](Request& r) { Load(r, *r.Find(Images(), binary, "binary"), "the binary", nullptr, binHandle); });
}

aclError aclrtBinaryUnLoad(aclrtBinHandle binHandle) {
  return Serve([&](Request& r) { r.Remove(Binaries(), binHandle, "binary"); });
}

aclError aclrtBinaryGetFunction(aclrtBinHandle binHandle, const char* kernelName,
                                aclrtFuncHandle* funcHandle) {
  return Serve([&](Request& r) {
    const Module& module = ModuleOf(r, binHandle);
    if (const Kernel* kernel = module.Find(r, &r.Deref(kernelName, "kernelName"))) {
      r.Deref(funcHandle, "funcHandle") = const_cast<Kernel*>(kernel);
      return;
    }
    std::string names;
    for (const Kernel* kernel : module.kernels)
      names += fmt::format("{}{}", names.empty() ? "" : ", ", kernel->name);
    r.Refuse(ACL_ERROR_RT_KERNEL_LOOKUP, fmt::format("found no single kernel {}; the binary has {}",
                                                     kernelName, names.empty() ? "none" : names));
  });
}

aclError aclrtBinarySetExceptionCallback(aclrtBinHandle binHandle, aclrtOpExceptionCallback callback,
                                         void* userData) {
  return Serve([&](Request& r) {
    for (const Kernel* kernel : ModuleOf(r, binHandle).kernels)
      SetKernelExceptionCallback(*kernel, callback, userData);
  });
}

aclError aclrtGetFuncBySymbol(const void* symbol, aclrtFuncHandle* funcHandle) {
  return Serve(
      [&](Request& r) { r.Deref(funcHandle, "funcHandle") = const_cast<Kernel*>(&KernelOf(r, symbol)); });
}

aclError aclrtFunctionGetBinary(aclrtFuncHandle funcHandle, aclrtBinHandle* binHandle) {
  return Serve([&](Request& r) {
    const Kernel* kernel = &KernelOf(r, funcHandle);
    const auto it = std::ranges::find_if(Binaries(), [&](const auto& entry) {
      return std::ranges::count(entry.second->module.kernels, kernel) > 0;
    });
    if (it == Binaries().end())
      r.Refuse(ACL_ERROR_RT_PARAM_INVALID, "was given a kernel of no loaded binary");
    r.Deref(binHandle, "binHandle") = const_cast<void*>(it->first);
  });
}

aclError aclrtGetFunctionName(aclrtFuncHandle funcHandle, uint32_t maxLen, char* name) {
  return Serve([&](Request& r) { r.CopyOut(KernelOf(r, funcHandle).name, name, maxLen); });
}

aclError aclrtGetFunctionAttribute(aclrtFuncHandle funcHandle, aclrtFuncAttribute attrType,
                                   int64_t* attrValue) {
  return Serve([&](Request& r) {
    r.Deref(attrValue, "attrValue") = AttributeOf(r, KernelOf(r, funcHandle), attrType);
  });
}

aclError aclrtFunctionGetParamCount(const void* func, size_t* paramCount) {
  return Serve([&](Request& r) { r.Deref(paramCount, "paramCount") = KernelOf(r, func).parameter_count; });
}

aclError aclrtFunctionGetParamInfo(const void* func, size_t paramIndex, size_t* paramOffset,
                                   size_t* paramSize) {
  return Serve([&](Request& r) {
    const Kernel& kernel = KernelOf(r, func);
    r.Require(paramIndex < kernel.parameter_count, "was given an index past the last parameter");
    if (paramOffset != nullptr) *paramOffset = kernel.parameters[paramIndex].offset;
    if (paramSize != nullptr) *paramSize = kernel.parameters[paramIndex].bytes;
  });
}
