// Ordering between the pipes of a core, and between cores.
#pragma once

#include <cstdint>

#include "toprope/abi/view.h"

namespace toprope {

void SetEventFlag(Pipe from, Pipe to, int32_t id, Site site);
void WaitEventFlag(Pipe from, Pipe to, int32_t id, Site site);
void Barrier(Pipe pipe, Site site);

// The lowest id that is not reserved; `reserve` takes it.
int8_t PickEventId(Pipe from, Pipe to, bool reserve, Site site);
void ReleaseEventId(Pipe from, Pipe to, int32_t id, Site site);

void SetCrossCoreFlag(uint32_t mode, Pipe pipe, uint32_t flag, const Call& call);
void WaitCrossCoreFlag(uint32_t flag, const Call& call);
void HardwareSyncAll(bool vector_only, Site site);

// These go through a workspace in GM, with scratch space in UB.
void SoftwareSyncAll(const View& workspace, const View& scratch, int32_t cores, Site site);
void SetBlockFlag(const View& workspace, const View& scratch, int32_t block, int32_t event, Site site);
void WaitBlockFlag(const View& workspace, const View& scratch, int32_t block, int32_t event, Site site);
void StartBlockOrder(const View& workspace, const View& scratch, Site site);
void WaitForPreviousBlock(const View& workspace, const View& scratch, Site site);
void ReleaseNextBlock(const View& workspace, const View& scratch, Site site);

struct Group {
  uint64_t workspace;
  uint32_t arrivers;
  uint32_t waiters;

  uint64_t workspace_bytes() const { return uint64_t{512} * (arrivers > waiters ? arrivers : waiters); }
};
void ArriveAtGroup(const Group& group, uint32_t arriver, Site site);
void WaitForGroup(const Group& group, uint32_t waiter, Site site);

// The scalar cache line that holds `address`, or the whole cache if it is 0.
void CleanDataCache(uint64_t address, Site site);

}  // namespace toprope
