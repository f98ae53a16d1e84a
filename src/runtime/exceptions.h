// Tells the program's exception callbacks of a task that failed.
#pragma once

#include "runtime/task.h"

namespace toprope::runtime {

// The callback of a binary hears only of that binary's kernels.
void SetKernelExceptionCallback(const Kernel& kernel, aclrtOpExceptionCallback callback, void* argument);

void RaiseException(const Task& task, const Stream& stream, aclError error, Lock& lock);

}  // namespace toprope::runtime
