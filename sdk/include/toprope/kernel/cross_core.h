// Synchronisation between cores, and the scalar cache that they must keep coherent by hand.
#pragma once

#include "toprope/abi/sync.h"
#include "toprope/kernel/events.h"
#include "toprope/kernel/tensor.h"

namespace AscendC {

template <uint8_t mode, pipe_t pipe>
inline void CrossCoreSetFlag(uint16_t flag, toprope::Site site = toprope::Site::Here()) {
  toprope::SetCrossCoreFlag(mode, toprope::PipeOf(pipe), flag, {"CrossCoreSetFlag", site});
}

// The chip ignores the mode and the pipe.
template <uint8_t = 0, pipe_t = PIPE_S>
inline void CrossCoreWaitFlag(uint16_t flag, toprope::Site site = toprope::Site::Here()) {
  toprope::WaitCrossCoreFlag(flag, {"CrossCoreWaitFlag", site});
}

// The older spellings.
template <uint8_t mode, pipe_t pipe>
inline void NotifyEvent(uint16_t flag, toprope::Site site = toprope::Site::Here()) {
  toprope::SetCrossCoreFlag(mode, toprope::PipeOf(pipe), flag, {"NotifyEvent", site});
}
template <pipe_t pipe>
inline void NotifyEvent(uint16_t flag, toprope::Site site = toprope::Site::Here()) {
  NotifyEvent<2, pipe>(flag, site);
}
inline void WaitEvent(uint16_t flag, toprope::Site site = toprope::Site::Here()) {
  toprope::WaitCrossCoreFlag(flag, {"WaitEvent", site});
}

template <bool vector_only = true>
inline void SyncAll(toprope::Site site = toprope::Site::Here()) {
  toprope::HardwareSyncAll(vector_only, site);
}

template <bool = true>
inline void SyncAll(const GlobalTensor<int32_t>& workspace, const LocalTensor<int32_t>& scratch,
                    int32_t cores = 0, toprope::Site site = toprope::Site::Here()) {
  toprope::SoftwareSyncAll(ViewOf(workspace), ViewOf(scratch), cores, site);
}

template <bool = true>
inline void IBSet(const GlobalTensor<int32_t>& workspace, const LocalTensor<int32_t>& scratch, int32_t block,
                  int32_t event, toprope::Site site = toprope::Site::Here()) {
  toprope::SetBlockFlag(ViewOf(workspace), ViewOf(scratch), block, event, site);
}

template <bool = true>
inline void IBWait(const GlobalTensor<int32_t>& workspace, const LocalTensor<int32_t>& scratch, int32_t block,
                   int32_t event, toprope::Site site = toprope::Site::Here()) {
  toprope::WaitBlockFlag(ViewOf(workspace), ViewOf(scratch), block, event, site);
}

inline void InitDetermineComputeWorkspace(GlobalTensor<int32_t>& workspace, LocalTensor<int32_t>& scratch,
                                          toprope::Site site = toprope::Site::Here()) {
  toprope::StartBlockOrder(ViewOf(workspace), ViewOf(scratch), site);
}
inline void WaitPreBlock(GlobalTensor<int32_t>& workspace, LocalTensor<int32_t>& scratch,
                         toprope::Site site = toprope::Site::Here()) {
  toprope::WaitForPreviousBlock(ViewOf(workspace), ViewOf(scratch), site);
}
inline void NotifyNextBlock(GlobalTensor<int32_t>& workspace, LocalTensor<int32_t>& scratch,
                            toprope::Site site = toprope::Site::Here()) {
  toprope::ReleaseNextBlock(ViewOf(workspace), ViewOf(scratch), site);
}

enum class PipeMode : uint8_t { SCALAR_MODE, MTE3_MODE, MAX };

template <PipeMode mode>
class GroupBarrier {
  static_assert(mode == PipeMode::MTE3_MODE, "GroupBarrier takes only MTE3_MODE");

 public:
  GroupBarrier(uint8_t* workspace, uint32_t arrivers, uint32_t waiters)
      : group_{reinterpret_cast<uintptr_t>(workspace), arrivers, waiters} {}
  void Arrive(uint32_t arriver, toprope::Site site = toprope::Site::Here()) {
    toprope::ArriveAtGroup(group_, arriver, site);
  }
  void Wait(uint32_t waiter, toprope::Site site = toprope::Site::Here()) {
    toprope::WaitForGroup(group_, waiter, site);
  }
  uint64_t GetWorkspaceLen() { return group_.workspace_bytes(); }

 private:
  toprope::Group group_;
};

// These let a fused kernel overlap its neighbours in a stream. Running without overlap is always allowed.
template <pipe_t = PIPE_MTE3, pipe_t = PIPE_FIX>
inline void SetNextTaskStart(toprope::Site site = toprope::Site::Here()) {
  toprope::IssueHint({"SetNextTaskStart", site});
}
inline void WaitPreTaskEnd(toprope::Site site = toprope::Site::Here()) {
  toprope::IssueHint({"WaitPreTaskEnd", site});
}

enum class CacheLine : uint64_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint64_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

template <typename T, CacheLine extent, DcciDst target = DcciDst::CACHELINE_OUT>
inline void DataCacheCleanAndInvalid(const GlobalTensor<T>& tensor,
                                     toprope::Site site = toprope::Site::Here()) {
  if constexpr (target == DcciDst::CACHELINE_UB) {
    toprope::IssueHint({"DataCacheCleanAndInvalid", site});
  } else {
    toprope::CleanDataCache(extent == CacheLine::ENTIRE_DATA_CACHE ? 0 : ViewOf(tensor).address, site);
  }
}

// Scalar accesses to UB are not cached.
template <typename T, CacheLine, DcciDst>
inline void DataCacheCleanAndInvalid(const LocalTensor<T>&, toprope::Site site = toprope::Site::Here()) {
  toprope::IssueHint({"DataCacheCleanAndInvalid", site});
}

template <typename T>
inline T ReadGmByPassDCache(T* address, toprope::Site site = toprope::Site::Here()) {
  return toprope::FromBits<T>(toprope::LoadUncached(address, sizeof(T), site));
}
template <typename T>
inline void WriteGmByPassDCache(T* address, T value, toprope::Site site = toprope::Site::Here()) {
  toprope::StoreUncached(address, sizeof(T), toprope::ToBits(value), site);
}

template <typename T>
inline void DataCachePreload(const GlobalTensor<uint64_t>&, T, toprope::Site site = toprope::Site::Here()) {
  toprope::IssueHint({"DataCachePreload", site});
}
inline void ICachePreLoad(int64_t, toprope::Site site = toprope::Site::Here()) {
  toprope::IssueHint({"ICachePreLoad", site});
}
// 0 means idle: a preload is never under way.
inline int64_t GetICachePreloadStatus() { return 0; }

}  // namespace AscendC
