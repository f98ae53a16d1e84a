#include "compiler/real_names.h"

#include <fmt/core.h>

namespace toprope::compiler {
namespace {

struct Mistake {
  std::string_view names;  // Separated by spaces.
  std::string_view advice;
  // Empty for a name that is always wrong. Otherwise the name is wrong only if the error says one of these.
  std::string_view symptoms = "";
};

constexpr std::string_view kUndeclared = "not declared\nundeclared\nnot a member of\nno member named";

constexpr Mistake kMistakes[] = {
    {"ascendc.h", "the kernel header is \"kernel_operator.h\"", "No such file\nnot found"},
    {"aclrtLaunch",
     "launch with kernel<<<blocks, nullptr, stream>>>(...), ACLRT_LAUNCH_KERNEL or aclrtLaunchKernel"},
    {"aclrtKernelDesc aclrtCreateKernelDesc", "use aclrtBinaryLoadFromFile, then aclrtBinaryGetFunction"},
    {"aclrtWaitEvent", "use aclrtStreamWaitEvent(stream, event) or aclrtSynchronizeEvent(event)"},
    {"ACL_MEM_MALLOC_NORMAL", "the policy is ACL_MEM_MALLOC_NORMAL_ONLY"},
    {"ACL_MEMCPY_BLOCKING ACL_MEMCPY_ASYNC",
     "call aclrtMemcpy(dst, destMax, src, count, kind), or aclrtMemcpyAsync with a stream as well"},
    {"ACL_ERROR_INVALID_ARGS ACL_ERROR_INVALID_VALUE",
     "the codes are ACL_ERROR_INVALID_PARAM and ACL_ERROR_RT_PARAM_INVALID"},
    {"ACL_ERROR_INVALID_STREAM", "the nearest code is ACL_ERROR_RT_STREAM_CONTEXT"},
    {"ACL_ERROR_RESOURCE_ALLOC_FAILED",
     "the codes are ACL_ERROR_BAD_ALLOC and ACL_ERROR_RT_MEMORY_ALLOCATION"},
    {"ACL_ERROR_RT_MODEL_NOT_FOUND", "the nearest code is ACL_ERROR_INVALID_MODEL_ID"},
    {"__device__", "a device function is __aicore__ inline"},
    {"__ub__", "the qualifier is __ubuf__"},
    {"__shared__", "on-chip memory is __ubuf__, or a TBuf or TQue"},
    {"__syncthreads", "order a core's pipes with PipeBarrier, and its neighbours with SyncAll"},
    {"__ubuf_alloc", "take UB from a TBuf, a TQue or a LocalMemAllocator"},
    {"__memcpy __memcpy_async GLOBAL_TO_LOCAL LOCAL_TO_GLOBAL",
     "use DataCopy or DataCopyPad, which take the direction from their operands"},
    {"wait_all COPY_STAGE", "use a queue, SetFlag and WaitFlag with a HardEvent, or PipeBarrier<PIPE_x>()",
     kUndeclared},
    {"blockIdx threadIdx blockDim gridDim",
     "a kernel has blocks but no threads: use GetBlockIdx and GetBlockNum", "not declared\nundeclared"},
    {"CopyIn CopyOut", "use DataCopy(dst, src[offset], count) or DataCopyPad", kUndeclared},
    {"AllocTensor FreeTensor",
     "call pipe.InitBuffer(queue, buffers, bytes), then queue.AllocTensor<T>() and queue.FreeTensor(tensor)",
     "not declared\nundeclared\nnot a member of"},
    {"Get Set", "a tensor's elements are reached with GetValue(index) and SetValue(index, value)", "Tensor<"},
    {"vec_add vec_load vec_store", "use DataCopy and Add(dst, a, b, count)", kUndeclared},
    {"OP_IMPL_REG", "register an OpDef subclass with OP_ADD, or use IMPL_OP_OPTILING and IMPL_OP_INFERSHAPE"},
    {"SetOutputShape", "assign to *context->GetOutputShape(index)", kUndeclared},
    {"GetNumElements", "the number of elements is Shape::GetShapeSize()", kUndeclared},
    {"SetInt32", "fill in *context->GetTilingData<T>(), and call SetBlockDim for the blocks", kUndeclared},
};

bool Shows(std::string_view message, std::string_view symptoms) {
  for (const std::string_view symptom : Lines(symptoms)) {
    if (Contains(message, symptom)) return true;
  }
  return false;
}

}  // namespace

Strings RealSpellings(std::string_view message, std::string_view source) {
  message.remove_prefix(message.find(" error: "));
  // What follows is the host compiler's guess at the name that was meant.
  message = message.substr(0, message.find("; did you mean"));
  Strings advice;
  for (const Mistake& mistake : kMistakes) {
    for (std::string_view rest = mistake.names; !rest.empty(); rest = Trim(rest)) {
      const std::string_view name = rest.substr(0, rest.find(' '));
      rest.remove_prefix(name.size());
      const bool made = mistake.symptoms.empty()
                            ? ContainsWord(message, name) || ContainsWord(source, name)
                            : ContainsWord(message, name) && Shows(message, mistake.symptoms);
      if (made) advice.push_back(fmt::format("CANN has no such '{}': {}", name, mistake.advice));
    }
  }
  if (ContainsWord(source, "aclrtMemcpy") && Shows(message, "conver\narguments\nno matching")) {
    advice.emplace_back("the order is aclrtMemcpy(dst, destMax, src, count, kind)");
  }
  return advice;
}

}  // namespace toprope::compiler
