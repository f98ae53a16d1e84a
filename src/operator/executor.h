// What the first phase of an aclnn call decides, and the second carries out.
#pragma once

#include "operator/arguments.h"
#include "toprope/abi/kernel.h"

namespace toprope::op {

struct Executor {
  // Queues the copies, the fills and the kernel.
  void Submit(Request& r, uint64_t workspace, aclrtStream stream) const;
  // Contiguous copies of inputs come first, so that a kernel that overruns its part leaves the allocation.
  uint64_t WorkspaceBytes() const;

  const BuiltOperator* built;
  std::vector<Operand> operands;
  const Kernel* kernel = nullptr;  // Null if there is nothing to compute.
  uint32_t blocks = 0;
  std::string tiling;
  uint64_t kernel_workspace_bytes = 0;
  bool is_repeatable = false;
};

}  // namespace toprope::op
