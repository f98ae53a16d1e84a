#include <fmt/core.h>

#include <algorithm>

#include "operator/executor.h"
#include "operator/variant.h"
#include "runtime/transfer.h"

namespace toprope::op {
namespace {

constexpr uint64_t kMostBlocks = 65535;

runtime::Handles<Executor>& Executors() {
  static auto& executors = *new runtime::Handles<Executor>;
  return executors;
}

std::shared_ptr<Executor> ExecutorOf(Request& r, const aclOpExecutor* handle) {
  if (handle == nullptr) Fail(r, kNullParameter, "its executor is null");
  const auto it = Executors().find(handle);
  if (it != Executors().end()) return it->second;
  Fail(r, kInvalidParameter, "its executor has run already, or was never made",
       "call the first phase again, or aclSetAclOpExecutorRepeatable before the first run");
}

Site SiteOf(SourceLine line) { return Site::Here(line.file, line.line); }

const Signature& SignatureOf(Request& r, const BuiltOperator& built, const Chip& chip) {
  static auto& signatures = *new std::map<const ChipFacts*, Signature>;
  const ops::OpDef& definition = built.entry->define();
  if (const ChipFacts* config = ConfigFor(definition, chip))
    return signatures.try_emplace(config, definition, *config).first->second;
  std::string chips;
  for (const ChipFacts& config : CoreFactsOf(definition).chips)
    chips += fmt::format(" {}", config.name.GetString());
  Fail(r, kNoKernel, fmt::format("the operator has no AddConfig for the {}, only for{}", chip.name, chips),
       "add one, or choose a chip with TOPROPE_SOC", {{SiteOf(built.entry->line), "it is defined here"}});
}

// Runs the tiling function, checks what it decided, and finds the kernel.
void Tile(Request& r, const Chip& chip, const Signature& signature, Arguments& arguments,
          Executor& executor) {
  const CoreFacts& core = CoreFactsOf(executor.built->entry->define());
  fe::PlatFormInfos platform(chip);
  gert::TilingContext context(arguments.node, platform);
  TemplateNotes& notes = ThisThreadsTemplateNotes() = {};
  ge::graphStatus status = ge::GRAPH_FAILED;
  {
    const runtime::Unlocked unlocked(r.lock);
    status = core.tiling(&context);
  }
  const auto fail = [&](const std::string& why, const char* help = "") {
    Fail(r, kTilingFailed, why, help, {{SiteOf(core.tiling_line), "the tiling function is named here"}});
  };
  if (status != ge::GRAPH_SUCCESS) {
    fail(fmt::format("its tiling function returned {}",
                     status == ge::GRAPH_FAILED ? "GRAPH_FAILED" : std::to_string(status)));
  }
  if (context.GetTilingKey() == UINT64_MAX && !notes.refusal.empty()) fail(notes.refusal);
  executor.blocks = context.GetBlockDim();
  if (executor.blocks == 0 || executor.blocks > kMostBlocks) {
    fail(fmt::format("its tiling function asks for {} blocks", executor.blocks),
         "call SetBlockDim with 1 to 65535");
  }
  const gert::TilingData& data = *context.GetRawTilingData();
  if (data.GetDataSize() > data.GetCapacity())
    fail(fmt::format("its tiling data has {} bytes, but there is room for {}", data.GetDataSize(),
                     data.GetCapacity()));
  executor.tiling.assign(static_cast<const char*>(data.GetData()), data.GetDataSize());
  executor.tiling.resize(std::max<size_t>((executor.tiling.size() + 7) / 8 * 8, 8));
  if (context.GetWorkspaceNum() > 1) r.Unsupported("with more than one workspace");
  executor.kernel_workspace_bytes = context.GetWorkspaceNum() == 1 ? *context.GetWorkspaceSizes(1) : 0;

  for (size_t i = 0; i < arguments.operands.size(); ++i) {
    const Parameter& parameter = signature.parameters[i];
    arguments.operands[i].is_cleared = parameter.is_output && parameter.is_cleared && context.NeedAtomic();
  }
  const uint64_t key = context.GetTilingKey();
  const Kernel& kernel = KernelOf(r, *executor.built,
                                  {chip, key, notes.choices[key], signature.MacrosOf(arguments.combination)});
  const size_t expected = arguments.operands.size() + 2;
  if (kernel.parameter_count != expected || !std::all_of(kernel.parameters, kernel.parameters + expected,
                                                         [](auto given) { return given.is_pointer; })) {
    Fail(r, kNoKernel, fmt::format("its kernel does not take {} pointers", expected),
         "it needs a GM_ADDR for each input and output, then workspace and tiling",
         {{kernel.site, "the kernel is here"}});
  }
  executor.kernel = &kernel;
}

bool HasNothingToCompute(const OperatorNode& node) {
  const std::vector<gert::Tensor>& outputs = node.outputs.tensors;
  return !outputs.empty() &&
         std::ranges::all_of(outputs, [](const gert::Tensor& output) { return output.GetShapeSize() == 0; });
}

void Plan(Request& r, const BuiltOperator& built, const void* const* given, uint64_t* workspace_bytes,
          aclOpExecutor** handle) {
  if (workspace_bytes == nullptr || handle == nullptr)
    Fail(r, kNullParameter, "workspaceSize or executor is null");
  const Chip& chip = SelectedChip();
  const ops::OpDef& definition = built.entry->define();
  const Signature& signature = SignatureOf(r, built, chip);
  Arguments arguments(r, definition, signature, given);
  const auto executor = std::make_shared<Executor>(Executor{&built});
  if (CoreFactsOf(definition).launches_when_empty || !HasNothingToCompute(arguments.node))
    Tile(r, chip, signature, arguments, *executor);
  executor->operands = std::move(arguments.operands);
  *workspace_bytes = executor->WorkspaceBytes();
  *handle = static_cast<aclOpExecutor*>(runtime::AddHandle(Executors(), executor));
}

void Run(Request& r, const BuiltOperator& built, void* workspace, uint64_t bytes, aclOpExecutor* handle,
         aclrtStream stream) {
  const std::shared_ptr<Executor> executor = ExecutorOf(r, handle);
  if (executor->built != &built) Fail(r, kInvalidParameter, "its executor is another operator's");
  if (const uint64_t needed = executor->WorkspaceBytes(); needed > 0) {
    if (workspace == nullptr || bytes < needed) {
      Fail(r, kInvalidParameter,
           fmt::format("its workspace has {} bytes, but the first phase asked for {}",
                       workspace == nullptr ? 0 : bytes, needed));
    }
    runtime::RequireDeviceRange(r, workspace, needed, "uses");
  }
  if (!executor->is_repeatable) Executors().erase(handle);
  executor->Submit(r, reinterpret_cast<uint64_t>(workspace), stream);
}

}  // namespace
}  // namespace toprope::op

using namespace toprope;
using runtime::Request;

int32_t toprope::PlanOperator(const BuiltOperator& built, const void* const* arguments,
                              uint64_t* workspace_bytes, aclOpExecutor** executor, const char* api,
                              const void* caller) {
  return runtime::Serve([&](Request& r) { op::Plan(r, built, arguments, workspace_bytes, executor); },
                        {api, Site::OfCode(caller)});
}

int32_t toprope::RunOperator(const BuiltOperator& built, void* workspace, uint64_t workspace_bytes,
                             aclOpExecutor* executor, void* stream, const char* api, const void* caller) {
  return runtime::Serve([&](Request& r) { op::Run(r, built, workspace, workspace_bytes, executor, stream); },
                        {api, Site::OfCode(caller)});
}

aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor) {
  return runtime::Serve([&](Request& r) { op::ExecutorOf(r, executor)->is_repeatable = true; });
}

// Programs also call this for an executor that its one run has destroyed.
aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor) {
  return runtime::Serve([&](Request&) { op::Executors().erase(executor); });
}
