#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <span>

#include "runtime/kernel_task.h"
#include "runtime/kernels.h"
#include "runtime/transfer.h"

using namespace toprope;
using namespace toprope::runtime;

namespace {

// The API has no call that destroys a list of arguments, so the oldest go.
constexpr size_t kArgumentListsKept = 4096;

struct Argument {
  std::string bytes;
  bool placeholder = false;  // `bytes` go to device memory, and the kernel gets their address.
};

struct ArgumentList {
  std::deque<Argument> arguments;  // They stay put, as their addresses are their handles.
  bool finalized = false;
};

Handles<ArgumentList>& ArgumentLists() {
  static auto& lists = *new Handles<ArgumentList>;
  return lists;
}

ArgumentList& ListOf(Request& r, aclrtArgsHandle handle) {
  return *r.Find(ArgumentLists(), handle, "argument list");
}

void* StartList(Request& r, aclrtFuncHandle function, void* handle) {
  static auto& order = *new std::deque<void*>;
  KernelOf(r, function);
  if (ArgumentLists().insert_or_assign(handle, std::make_shared<ArgumentList>()).second)
    order.push_back(handle);
  if (order.size() > kArgumentListsKept) {
    ArgumentLists().erase(order.front());
    order.pop_front();
  }
  return handle;
}

void Append(Request& r, aclrtArgsHandle handle, Argument argument, aclrtParamHandle* parameter) {
  aclrtParamHandle& result = r.Deref(parameter, "paramHandle");
  ArgumentList& list = ListOf(r, handle);
  if (list.finalized) r.Refuse(ACL_ERROR_RT_PARAM_INVALID, "was called after aclrtKernelArgsFinalize");
  result = &list.arguments.emplace_back(std::move(argument));
}

Argument& ArgumentOf(Request& r, aclrtArgsHandle handle, aclrtParamHandle parameter, bool placeholder) {
  for (Argument& argument : ListOf(r, handle).arguments) {
    if (&argument == parameter && argument.placeholder == placeholder) return argument;
  }
  r.Refuse(ACL_ERROR_RT_PARAM_INVALID,
           fmt::format("was given no {} of this list", placeholder ? "placeholder" : "appended value"));
}

KernelLaunch Prepare(Request& r, const void* function, uint32_t blocks, aclrtStream stream,
                     const aclrtLaunchKernelCfg* config) {
  KernelLaunch launch{.kernel = KernelOf(r, function), .blocks = blocks, .stream = stream};
  for (size_t i = 0; config != nullptr && i < config->numAttrs; ++i) {
    const aclrtLaunchKernelAttr& attribute = (&r.Deref(config->attrs, "attrs"))[i];
    r.Require(attribute.id >= ACL_RT_LAUNCH_KERNEL_ATTR_SCHEM_MODE &&
                  attribute.id <= ACL_RT_LAUNCH_KERNEL_ATTR_ENABLE_PROFILING,
              "was given an unknown attribute");
    // The rest steer the chip's scheduler and tools, and cannot change a result.
    if (attribute.id == ACL_RT_LAUNCH_KERNEL_ATTR_DYN_UBUF_SIZE)
      launch.dynamic_ub_bytes = attribute.value.dynUBufSize;
    if (attribute.id == ACL_RT_LAUNCH_KERNEL_ATTR_BLOCKDIM_OFFSET && attribute.value.blockDimOffset != 0)
      r.Unsupported("with a block offset");
  }
  return launch;
}

void RequireAllArguments(Request& r, const Kernel& kernel, size_t bytes) {
  if (bytes >= UsedArgumentBytes(kernel)) return;
  r.Refuse(ACL_ERROR_RT_PARAM_INVALID,
           {.kind = Kind::kBadParameter,
            .message = fmt::format("passes {} bytes of arguments, but the {} parameters of {} take {}", bytes,
                                   kernel.parameter_count, kernel.name, UsedArgumentBytes(kernel)),
            .notes = {{kernel.site, "the kernel is here"}}});
}

// Returns the bytes of a pointer to a copy of `data` on the device.
std::string Place(Request& r, KernelLaunch& launch, std::string_view data) {
  launch.kept.push_back(AllocateTemporary(r.CurrentDevice(), data.data(), data.size(), r.call.site));
  return {reinterpret_cast<const char*>(&launch.kept.back()->address), sizeof(uint64_t)};
}

void SubmitPacked(Request& r, KernelLaunch launch, std::string_view packed) {
  RequireAllArguments(r, launch.kernel, packed.size());
  launch.host_arguments = packed.data();
  SubmitKernel(r, std::move(launch));
}

void SubmitList(Request& r, KernelLaunch launch, const ArgumentList& list) {
  const std::span parameters(launch.kernel.parameters, launch.kernel.parameter_count);
  // Values go to their parameters if they pair up; else they follow one another, 8-byte aligned.
  const bool paired = list.arguments.size() == parameters.size();
  std::string packed;
  for (size_t i = 0; i < list.arguments.size(); ++i) {
    const Argument& argument = list.arguments[i];
    const std::string value = argument.placeholder ? Place(r, launch, argument.bytes) : argument.bytes;
    if (paired && value.size() < parameters[i].bytes) {
      r.Refuse(ACL_ERROR_RT_PARAM_INVALID,
               {.kind = Kind::kBadParameter,
                .message = fmt::format("passes {} bytes for parameter {} of {}, which takes {}", value.size(),
                                       i + 1, launch.kernel.name, parameters[i].bytes),
                .notes = {{launch.kernel.site, "the kernel is here"}}});
    }
    packed.resize(paired ? parameters[i].offset : (packed.size() + 7) / 8 * 8);
    packed += value;
  }
  SubmitPacked(r, std::move(launch), packed);
}

void SubmitFromDevice(Request& r, KernelLaunch launch, const void* arguments, size_t bytes) {
  RequireAllArguments(r, launch.kernel, bytes);
  if (bytes > 0) launch.kept.push_back(RequireDeviceRange(r, arguments, bytes, "reads"));
  launch.device_arguments = arguments;
  SubmitKernel(r, std::move(launch));
}

}  // namespace

aclError aclrtKernelArgsInit(aclrtFuncHandle funcHandle, aclrtArgsHandle* argsHandle) {
  return Serve(
      [&](Request& r) { r.Deref(argsHandle, "argsHandle") = StartList(r, funcHandle, NewHandle()); });
}

aclError aclrtKernelArgsGetHandleMemSize(aclrtFuncHandle funcHandle, size_t* memSize) {
  return Serve([&](Request& r) {
    KernelOf(r, funcHandle);
    r.Deref(memSize, "memSize") = sizeof(void*);  // Only the address of that memory is used.
  });
}

aclError aclrtKernelArgsGetMemSize(aclrtFuncHandle funcHandle, size_t userArgsSize, size_t* actualArgsSize) {
  return Serve([&](Request& r) {
    r.Deref(actualArgsSize, "actualArgsSize") =
        std::max<size_t>(userArgsSize, KernelOf(r, funcHandle).argument_bytes);
  });
}

aclError aclrtKernelArgsInitByUserMem(aclrtFuncHandle funcHandle, aclrtArgsHandle argsHandle,
                                      void* userHostMem, size_t actualArgsSize) {
  return Serve([&](Request& r) {
    r.Require(argsHandle != nullptr && userHostMem != nullptr && actualArgsSize > 0, "was given no memory");
    StartList(r, funcHandle, argsHandle);
  });
}

aclError aclrtKernelArgsAppend(aclrtArgsHandle argsHandle, void* param, size_t paramSize,
                               aclrtParamHandle* paramHandle) {
  return Serve([&](Request& r) {
    r.Require(param != nullptr && paramSize > 0, "was given no value");
    Append(r, argsHandle, {std::string(static_cast<char*>(param), paramSize)}, paramHandle);
  });
}

aclError aclrtKernelArgsAppendPlaceHolder(aclrtArgsHandle argsHandle, aclrtParamHandle* paramHandle) {
  return Serve([&](Request& r) { Append(r, argsHandle, {.placeholder = true}, paramHandle); });
}

aclError aclrtKernelArgsGetPlaceHolderBuffer(aclrtArgsHandle argsHandle, aclrtParamHandle paramHandle,
                                             size_t dataSize, void** bufferAddr) {
  return Serve([&](Request& r) {
    std::string& bytes = ArgumentOf(r, argsHandle, paramHandle, true).bytes;
    r.Require(dataSize > 0 && dataSize <= UINT32_MAX, "was given a size out of range");
    bytes.resize(dataSize, static_cast<char>(kPoison));
    r.Deref(bufferAddr, "bufferAddr") = bytes.data();
  });
}

aclError aclrtKernelArgsParaUpdate(aclrtArgsHandle argsHandle, aclrtParamHandle paramHandle, void* param,
                                   size_t paramSize) {
  return Serve([&](Request& r) {
    std::string& bytes = ArgumentOf(r, argsHandle, paramHandle, false).bytes;
    r.Require(param != nullptr && paramSize == bytes.size(), "needs a value of the size that was appended");
    bytes.assign(static_cast<char*>(param), paramSize);
  });
}

aclError aclrtKernelArgsFinalize(aclrtArgsHandle argsHandle) {
  return Serve([&](Request& r) { ListOf(r, argsHandle).finalized = true; });
}

aclError aclrtLaunchKernelWithConfig(aclrtFuncHandle funcHandle, uint32_t numBlocks, aclrtStream stream,
                                     aclrtLaunchKernelCfg* cfg, aclrtArgsHandle argsHandle, void* reserve) {
  return Serve([&](Request& r) {
    r.Require(reserve == nullptr, "needs reserve to be null");
    const ArgumentList& list = ListOf(r, argsHandle);
    if (!list.finalized) r.Refuse(ACL_ERROR_RT_PARAM_INVALID, "needs aclrtKernelArgsFinalize first");
    SubmitList(r, Prepare(r, funcHandle, numBlocks, stream, cfg), list);
  });
}

aclError aclrtLaunchKernel(aclrtFuncHandle funcHandle, uint32_t numBlocks, const void* argsData,
                           size_t argsSize, aclrtStream stream) {
  return Serve([&](Request& r) {
    SubmitFromDevice(r, Prepare(r, funcHandle, numBlocks, stream, nullptr), argsData, argsSize);
  });
}

aclError aclrtLaunchKernelV2(aclrtFuncHandle funcHandle, uint32_t numBlocks, const void* argsData,
                             size_t argsSize, aclrtLaunchKernelCfg* cfg, aclrtStream stream) {
  return Serve([&](Request& r) {
    SubmitFromDevice(r, Prepare(r, funcHandle, numBlocks, stream, cfg), argsData, argsSize);
  });
}

aclError aclrtLaunchKernelWithHostArgs(aclrtFuncHandle funcHandle, uint32_t numBlocks, aclrtStream stream,
                                       aclrtLaunchKernelCfg* cfg, void* hostArgs, size_t argsSize,
                                       aclrtPlaceHolderInfo* placeHolderArray, size_t placeHolderNum) {
  return Serve([&](Request& r) {
    KernelLaunch launch = Prepare(r, funcHandle, numBlocks, stream, cfg);
    r.Require((hostArgs != nullptr || argsSize == 0) && (placeHolderArray != nullptr || placeHolderNum == 0),
              "was given a null array");
    const std::string_view given(static_cast<char*>(hostArgs), argsSize);
    const std::span placeholders(placeHolderArray, placeHolderNum);
    std::string packed(given);
    for (const aclrtPlaceHolderInfo& placeholder : placeholders) {
      r.Require(placeholder.addrOffset + sizeof(void*) <= argsSize && placeholder.dataOffset < argsSize,
                "was given a placeholder outside its arguments");
      // Its data runs up to the next one's.
      size_t end = argsSize;
      for (const aclrtPlaceHolderInfo& other : placeholders) {
        if (other.dataOffset > placeholder.dataOffset) end = std::min<size_t>(end, other.dataOffset);
      }
      packed.replace(placeholder.addrOffset, sizeof(void*),
                     Place(r, launch, given.substr(placeholder.dataOffset, end - placeholder.dataOffset)));
    }
    SubmitPacked(r, std::move(launch), packed);
  });
}

aclError aclrtLaunchKernelWithArgsArray(void* func, uint32_t numBlocks, aclrtStream stream,
                                        aclrtLaunchKernelCfg* cfg, void** args) {
  return Serve([&](Request& r) {
    KernelLaunch launch = Prepare(r, func, numBlocks, stream, cfg);
    std::string packed(launch.kernel.argument_bytes, '\0');
    for (uint32_t i = 0; i < launch.kernel.parameter_count; ++i) {
      if (args == nullptr || args[i] == nullptr) r.RefuseNull("an argument");
      std::memcpy(&packed[launch.kernel.parameters[i].offset], args[i], launch.kernel.parameters[i].bytes);
    }
    SubmitPacked(r, std::move(launch), packed);
  });
}

aclError aclrtGetHardwareSyncAddr(void** addr) {
  return Serve([&](Request& r) {
    // Kernels only hand it to SetSyncBaseAddr; the simulated cores signal each other directly.
    static const auto& area = *new AllocationRef(AllocateTemporary(r.CurrentDevice(), "", 1, Site()));
    r.Deref(addr, "addr") = reinterpret_cast<void*>(area->address);
  });
}
