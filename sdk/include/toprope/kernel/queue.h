// TQueBind, TQue and TBuf.
#pragma once

#include "toprope/abi/buffers.h"
#include "toprope/kernel/events.h"
#include "toprope/kernel/tensor.h"

namespace toprope {

// Where a queue between two positions keeps its buffers, and which pipes it orders.
struct Route {
  AscendC::TPosition position;
  Pipe producer;
  Pipe consumer;
};

constexpr Route RouteOf(AscendC::TPosition source, AscendC::TPosition target) {
  const Space from = SpaceOf(source);
  const Space to = SpaceOf(target);
  if (from == Space::kL0C) return {source, Pipe::kM, kSplitCores ? Pipe::kFix : Pipe::kV};
  if (to == Space::kGm) return {source, Pipe::kV, Pipe::kMte3};
  if (from == Space::kUb && to == Space::kUb) return {target, Pipe::kMte2, Pipe::kMte3};
  const Pipe producer = from == Space::kGm ? Pipe::kMte2 : from == Space::kUb ? Pipe::kMte3 : Pipe::kMte1;
  if (to == Space::kUb) return {target, producer, Pipe::kV};
  if (to == Space::kL1) return {target, producer, Pipe::kMte1};
  return {target, producer, to == Space::kFixpipe ? Pipe::kFix : Pipe::kM};
}

// The two ends that TQue<position> stands for.
constexpr AscendC::TPosition UsualSource(AscendC::TPosition position) {
  using P = AscendC::TPosition;
  switch (position) {
    case P::VECIN:
    case P::A1:
    case P::B1:
    case P::C1:
    case P::TSCM: return P::GM;
    case P::A2: return P::A1;
    case P::B2: return P::B1;
    case P::C2:
    case P::C2PIPE2GM: return P::C1;
    default: return position;
  }
}
constexpr AscendC::TPosition UsualTarget(AscendC::TPosition position) {
  using P = AscendC::TPosition;
  if (position == P::CO1) return P::CO2;
  return position == P::VECOUT || position == P::CO2 ? P::GM : position;
}

// A TBufHandle is a buffer's number.
inline uint8_t* HandleOfBuffer(uintptr_t number) { return reinterpret_cast<uint8_t*>(number); }
inline uint16_t BufferOfHandle(const uint8_t* handle) { return reinterpret_cast<uintptr_t>(handle); }

}  // namespace toprope

namespace AscendC {

using TBufHandle = uint8_t*;

struct TQueConfig {
  bool nd2nz = false;
  bool nz2nd = false;
  bool scmBlockGroup = false;
  uint32_t bufferLen = 0;
  uint32_t bufferNumber = 0;
  uint32_t consumerSize = 0;
  TPosition consumer[8] = {};
  bool enableStaticEvtId = false;
  bool enableLoopQueue = false;
};

template <TPosition source, TPosition target, int32_t depth, auto = 0>
class TQueBind {
  using Site = toprope::Site;
  static constexpr toprope::Route kRoute = toprope::RouteOf(source, target);

 public:
  template <typename T>
  LocalTensor<T> AllocTensor(Site site = Site::Here()) {
    static_assert(depth != 0, "a queue of depth 0 fills in a tensor: AllocTensor(tensor)");
    LocalTensor<T> tensor;
    toprope::AllocFromQueue(queue_, MutableViewOf(tensor), site);
    return tensor;
  }
  template <typename T>
  void AllocTensor(LocalTensor<T>& tensor, Site site = Site::Here()) {
    static_assert(depth == 0, "AllocTensor(tensor) needs a queue of depth 0");
    toprope::AllocFromQueue(queue_, MutableViewOf(tensor), site);
  }

  template <typename T>
  void FreeTensor(LocalTensor<T>& tensor, Site site = Site::Here()) {
    toprope::FreeToQueue(queue_, ViewOf(tensor), site);
  }

  template <typename T>
  bool EnQue(const LocalTensor<T>& tensor, Site site = Site::Here()) {
    return EnQue<source, target, T>(tensor, site);
  }
  template <TPosition from, TPosition to, typename T>
  bool EnQue(const LocalTensor<T>& tensor, Site site = Site::Here()) {
    constexpr toprope::Route route = toprope::RouteOf(from, to);
    return toprope::Enqueue(queue_, ViewOf(tensor), route.producer, route.consumer, site);
  }

  template <typename T>
  LocalTensor<T> DeQue(Site site = Site::Here()) {
    static_assert(depth != 0, "a queue of depth 0 fills in a tensor: DeQue(tensor)");
    LocalTensor<T> tensor;
    toprope::Dequeue(queue_, MutableViewOf(tensor), site);
    return tensor;
  }
  template <TPosition, TPosition, typename T>
  LocalTensor<T> DeQue(Site site = Site::Here()) {
    return DeQue<T>(site);
  }
  template <typename T>
  void DeQue(LocalTensor<T>& tensor, Site site = Site::Here()) {
    static_assert(depth == 0, "DeQue(tensor) needs a queue of depth 0");
    toprope::Dequeue(queue_, MutableViewOf(tensor), site);
  }

  bool VacantInQue() { return queue_.enqueued < depth; }
  bool HasTensorInQue() { return queue_.enqueued != 0; }
  int32_t GetTensorCountInQue() { return queue_.enqueued; }
  bool HasIdleBuffer(Site site = Site::Here()) { return toprope::HasFreeBuffer(queue_, site); }
  void FreeAllEvent(Site site = Site::Here()) { toprope::DrainQueueEvents(queue_, site); }

  void InitStartBufHandle(TBufHandle first, uint8_t count, uint32_t) {
    queue_.first_buffer = toprope::BufferOfHandle(first);
    queue_.buffer_count = count;
    queue_.cursor = queue_.enqueued = 0;
  }
  template <typename PoolType>
  void InitBufHandle(PoolType* pool, uint32_t index, TBufHandle first, uint32_t address, uint32_t bytes,
                     Site site = Site::Here()) {
    toprope::PlaceBuffer(*PoolOf(*pool), toprope::BufferOfHandle(first) + index, queue_.position, true,
                         address, bytes, site);
  }

  friend toprope::Queue& QueueOf(TQueBind& queue) { return queue.queue_; }

 private:
  toprope::Queue queue_{toprope::SpaceOf(kRoute.position), static_cast<uint8_t>(kRoute.position),
                        kRoute.producer, kRoute.consumer, depth};
};

template <TPosition position, int32_t depth, auto config = 0>
class TQue : public TQueBind<toprope::UsualSource(position), toprope::UsualTarget(position), depth, config> {
};

template <TPosition position, int32_t depth = 1, auto config = 0>
using TSCM = TQueBind<position, TPosition::TSCM, depth, config>;

template <TPosition position = TPosition::LCM>
class TBuf {
  using Site = toprope::Site;

 public:
  template <typename T>
  LocalTensor<T> Get(Site site = Site::Here()) {
    return Cut<T>(0, whole_.bytes, {"Get", site});
  }
  template <typename T>
  LocalTensor<T> Get(uint32_t count, Site site = Site::Here()) {
    return Cut<T>(0, toprope::BytesOfElements<PrimT<T>>(count), {"Get", site});
  }
  template <typename T>
  LocalTensor<T> GetWithOffset(uint32_t count, uint32_t offset, Site site = Site::Here()) {
    return Cut<T>(offset, toprope::BytesOfElements<PrimT<T>>(count), {"GetWithOffset", site});
  }

  // A TBuf orders nothing, but takes these calls so that it can stand in for a queue.
  template <typename T>
  LocalTensor<T> AllocTensor(Site site = Site::Here()) {
    return Get<T>(site);
  }
  template <typename T>
  LocalTensor<T> DeQue(Site site = Site::Here()) {
    return Get<T>(site);
  }
  template <typename T>
  void EnQue(const LocalTensor<T>&) {}
  template <typename T>
  void FreeTensor(LocalTensor<T>&) {}

  void InitStartBufHandle(TBufHandle, uint8_t count, uint32_t, Site site = Site::Here()) {
    if (count != 1)
      toprope::StopBadParameter("must give a TBuf exactly one buffer", {"InitStartBufHandle", site});
  }
  template <typename PoolType>
  void InitBufHandle(PoolType* pool, uint32_t index, TBufHandle first, uint32_t address, uint32_t bytes,
                     Site site = Site::Here()) {
    whole_ = toprope::PlaceBuffer(*PoolOf(*pool), toprope::BufferOfHandle(first) + index,
                                  static_cast<uint8_t>(position), false, address, bytes, site);
  }

  friend toprope::View& WholeViewOf(TBuf& buffer) { return buffer.whole_; }

 private:
  template <typename T>
  LocalTensor<T> Cut(uint64_t offset, uint64_t bytes, const toprope::Call& call) const {
    if (whole_.buffer == 0 || offset + bytes > whole_.bytes) toprope::NoteBadCut(whole_, offset, bytes, call);
    toprope::View view = whole_;
    view.address += offset;
    view.bytes = bytes;
    view.origin = call.site;
    return toprope::TensorOf<LocalTensor<T>>(view);
  }

  toprope::View whole_;
};

}  // namespace AscendC
