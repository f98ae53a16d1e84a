// The workspace in GM, whose first part belongs to the library.
#pragma once

#include "toprope/abi/registers.h"
#include "toprope/kernel/position.h"

namespace AscendC {

constexpr uint64_t RESERVED_WORKSPACE = toprope::SystemWorkspaceBytes(toprope::kArch);

inline void SetSysWorkspace(uint8_t* workspace, toprope::Site site = toprope::Site::Here()) {
  uint8_t*& current = toprope::SystemWorkspace({"SetSysWorkspace", site});
  if (current == nullptr) current = workspace;
}
inline void SetSysWorkspaceForce(uint8_t* workspace, toprope::Site site = toprope::Site::Here()) {
  toprope::SystemWorkspace({"SetSysWorkspaceForce", site}) = workspace;
}

// An operator's launcher has already moved its `workspace` argument past the library's part, so the argument
// is used only where nothing has named the system workspace.
inline uint8_t* GetUserWorkspace(uint8_t* workspace, toprope::Site site = toprope::Site::Here()) {
  uint8_t* const system = toprope::SystemWorkspace({"GetUserWorkspace", site});
  return (system != nullptr ? system : workspace) + RESERVED_WORKSPACE;
}

// Tells the vendor's bounds checker of a range. Every allocation is already known here.
template <typename T>
inline void OOMCheckAddrRange(T*, uint64_t, toprope::Site site = toprope::Site::Here()) {
  toprope::IssueHint({"OOMCheckAddrRange", site});
}

}  // namespace AscendC

inline uint8_t* GetSysWorkSpacePtr(toprope::Site site = toprope::Site::Here()) {
  return toprope::SystemWorkspace({"GetSysWorkSpacePtr", site});
}

namespace AscendC {
using ::GetSysWorkSpacePtr;
}  // namespace AscendC
