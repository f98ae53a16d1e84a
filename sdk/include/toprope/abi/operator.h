// What OP_ADD and an operator's generated aclnn functions call.
#pragma once

#include <cstddef>
#include <cstdint>

struct aclOpExecutor;

namespace ops {
class OpDef;
}

namespace toprope {

struct SourceLine {
  const char* file;
  uint32_t line;
};

// Registers itself while its library loads.
struct OperatorEntry {
  using Define = const ops::OpDef& (*)();
  OperatorEntry(Define define, SourceLine line);
  OperatorEntry(const OperatorEntry&) = delete;
  OperatorEntry& operator=(const OperatorEntry&) = delete;
  ~OperatorEntry();

  Define define;
  SourceLine line;
};

// An operator as `toprope build` leaves it: its definition, and its kernel's sources to compile on demand.
struct BuiltOperator {
  const OperatorEntry* entry;
  const char* bundle;
  size_t bundle_bytes;
};

// The first phase. `arguments` has a pointer for each input, attribute and output, null if it is left out.
int32_t PlanOperator(const BuiltOperator& built, const void* const* arguments, uint64_t* workspace_bytes,
                     aclOpExecutor** executor, const char* api, const void* caller);

int32_t RunOperator(const BuiltOperator& built, void* workspace, uint64_t workspace_bytes,
                    aclOpExecutor* executor, void* stream, const char* api, const void* caller);

}  // namespace toprope
