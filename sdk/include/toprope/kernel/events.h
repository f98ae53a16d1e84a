// Flags and barriers between the pipes of one core.
#pragma once

#include <cstdint>

#include "toprope/abi/registers.h"
#include "toprope/abi/sync.h"

// In the order of toprope::Pipe.
enum pipe_t { PIPE_S, PIPE_V, PIPE_M, PIPE_MTE1, PIPE_MTE2, PIPE_MTE3, PIPE_ALL, PIPE_FIX };
enum event_t { EVENT_ID0, EVENT_ID1, EVENT_ID2, EVENT_ID3, EVENT_ID4, EVENT_ID5, EVENT_ID6, EVENT_ID7 };

namespace toprope {

constexpr Pipe PipeOf(pipe_t pipe) { return static_cast<Pipe>(pipe); }
constexpr uint8_t EventCode(pipe_t from, pipe_t to) { return from * kPipeCount + to; }

}  // namespace toprope

namespace AscendC {

using TEventID = int8_t;

#define TOPROPE_EVENT(from, to) from##_##to = toprope::EventCode(PIPE_##from, PIPE_##to)
#define TOPROPE_EVENTS(a, b) TOPROPE_EVENT(a, b), TOPROPE_EVENT(b, a)
enum class HardEvent : uint8_t {
  TOPROPE_EVENTS(MTE2, MTE1),
  TOPROPE_EVENTS(MTE1, M),
  TOPROPE_EVENTS(MTE2, V),
  TOPROPE_EVENTS(MTE3, V),
  TOPROPE_EVENTS(M, V),
  TOPROPE_EVENTS(MTE3, MTE1),
  TOPROPE_EVENTS(MTE1, V),
  TOPROPE_EVENTS(MTE2, M),
  TOPROPE_EVENTS(M, FIX),
  TOPROPE_EVENTS(MTE3, MTE2),
  TOPROPE_EVENTS(S, V),
  TOPROPE_EVENTS(S, MTE2),
  TOPROPE_EVENTS(S, MTE3),
  TOPROPE_EVENTS(MTE2, FIX),
  TOPROPE_EVENTS(MTE1, FIX),
  TOPROPE_EVENT(V, V),
  TOPROPE_EVENT(FIX, S),
  TOPROPE_EVENT(M, S),
  TOPROPE_EVENT(FIX, MTE3),
  TOPROPE_EVENT(FIX, FIX),
  MAX = toprope::kPipeCount * toprope::kPipeCount,
};
#undef TOPROPE_EVENTS
#undef TOPROPE_EVENT

}  // namespace AscendC

namespace toprope {

constexpr Pipe SourceOf(AscendC::HardEvent event) {
  return static_cast<Pipe>(static_cast<int>(event) / kPipeCount);
}
constexpr Pipe TargetOf(AscendC::HardEvent event) {
  return static_cast<Pipe>(static_cast<int>(event) % kPipeCount);
}

}  // namespace toprope

namespace AscendC {

template <HardEvent event>
inline void SetFlag(int32_t id, toprope::Site site = toprope::Site::Here()) {
  toprope::SetEventFlag(toprope::SourceOf(event), toprope::TargetOf(event), id, site);
}

template <HardEvent event>
inline void WaitFlag(int32_t id, toprope::Site site = toprope::Site::Here()) {
  toprope::WaitEventFlag(toprope::SourceOf(event), toprope::TargetOf(event), id, site);
}

template <pipe_t pipe>
inline void PipeBarrier(toprope::Site site = toprope::Site::Here()) {
  toprope::Barrier(toprope::PipeOf(pipe), site);
}

template <pipe_t from, pipe_t to>
class TQueSync {
 public:
  void SetFlag(TEventID id, toprope::Site site = toprope::Site::Here()) {
    toprope::SetEventFlag(toprope::PipeOf(from), toprope::PipeOf(to), id, site);
  }
  void WaitFlag(TEventID id, toprope::Site site = toprope::Site::Here()) {
    toprope::WaitEventFlag(toprope::PipeOf(from), toprope::PipeOf(to), id, site);
  }
};

enum class MemDsbT : uint8_t { ALL, DDR, UB, SEQ };

// Scalar accesses already complete in order here.
template <MemDsbT>
inline void DataSyncBarrier(toprope::Site site = toprope::Site::Here()) {
  toprope::IssueHint({"DataSyncBarrier", site});
}

}  // namespace AscendC
