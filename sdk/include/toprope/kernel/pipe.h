// What hands out on-chip memory: TPipe, TBufPool and LocalMemAllocator.
#pragma once

#include "toprope/abi/buffers.h"
#include "toprope/abi/sync.h"
#include "toprope/kernel/data_copy.h"
#include "toprope/kernel/queue.h"

namespace toprope {

// The calls that TPipe and TBufPool share. `PoolOf` gives null for the TPipe.
template <typename Owner>
class BufferSource {
 public:
  template <typename QueueType>
  bool InitBuffer(QueueType& queue, Narrow<uint8_t> count, uint32_t bytes, Site site = Site::Here()) {
    InitQueue(source(), QueueOf(queue), count, bytes, site);
    return true;
  }
  template <AscendC::TPosition position>
  bool InitBuffer(AscendC::TBuf<position>& buffer, uint32_t bytes, Site site = Site::Here()) {
    WholeViewOf(buffer) =
        InitPlainBuffer(source(), SpaceOf(position), static_cast<uint8_t>(position), bytes, site);
    return true;
  }

  template <typename PoolType>
  bool InitBufPool(PoolType& pool, uint32_t bytes, Site site = Site::Here()) {
    InitPool(source(), *PoolOf(pool), bytes, nullptr, site);
    return true;
  }
  template <typename PoolType, typename SharedType>
  bool InitBufPool(PoolType& pool, uint32_t bytes, SharedType& shared, Site site = Site::Here()) {
    InitPool(source(), *PoolOf(pool), bytes, PoolOf(shared), site);
    return true;
  }

 private:
  Pool* source() { return PoolOf(static_cast<Owner&>(*this)); }
};

}  // namespace toprope

namespace AscendC {

template <TPosition position, uint32_t buffer_limit = 4>
class TBufPool : public toprope::BufferSource<TBufPool<position, buffer_limit>> {
 public:
  void Reset(toprope::Site site = toprope::Site::Here()) { toprope::ResetPool(pool_, site); }

  friend toprope::Pool* PoolOf(TBufPool& pool) { return &pool.pool_; }

 private:
  toprope::Pool pool_{toprope::SpaceOf(position), buffer_limit};
};

class TPipe : public toprope::BufferSource<TPipe> {
  using Site = toprope::Site;

 public:
  TPipe(Site site = Site::Here()) : site_(site) { Init(site); }
  ~TPipe() { Destroy(site_); }

  void Init(Site site = Site::Here()) { toprope::OpenPipe(this, site); }
  void Destroy(Site site = Site::Here()) { toprope::ClosePipe(this, true, site); }
  void DestroyWithoutPipeAll(Site site = Site::Here()) { toprope::ClosePipe(this, false, site); }
  void Reset(Site site = Site::Here()) { toprope::ResetPipe(site); }

  using BufferSource::InitBuffer;
  // Each tuple is the address and the size of one buffer.
  template <typename QueueType, typename... Address, typename... Bytes>
  bool InitBuffer(QueueType& queue, const Std::tuple<Address, Bytes>&... buffers) {
    uint32_t words[2 * sizeof...(buffers)];
    uint32_t* word = words;
    ((*word++ = Std::get<0>(buffers), *word++ = Std::get<1>(buffers)), ...);
    toprope::InitQueueAt(QueueOf(queue), words, sizeof...(buffers), site_);
    return true;
  }

  template <HardEvent event>
  TEventID AllocEventID(Site site = Site::Here()) {
    return toprope::PickEventId(toprope::SourceOf(event), toprope::TargetOf(event), true, site);
  }
  template <HardEvent event>
  void ReleaseEventID(TEventID id, Site site = Site::Here()) {
    toprope::ReleaseEventId(toprope::SourceOf(event), toprope::TargetOf(event), id, site);
  }
  template <HardEvent event>
  TEventID FetchEventID(Site site = Site::Here()) {
    return FetchEventID(event, site);
  }
  TEventID FetchEventID(HardEvent event, Site site = Site::Here()) {
    return toprope::PickEventId(toprope::SourceOf(event), toprope::TargetOf(event), false, site);
  }

  // Spills from UB into GM. The chip's form that spills into L1 is not on every chip.
  template <typename T>
  void InitSpmBuffer(const GlobalTensor<T>& workspace, int32_t bytes) {
    spill_ = ViewOf(workspace);
    spill_.bytes = bytes;
  }
  void InitSpmBuffer(int32_t, Site site = Site::Here()) {
    if (toprope::kSplitCores)
      toprope::StopBadParameter("needs a workspace on this chip", {"InitSpmBuffer", site});
    toprope::StopUnsupported("spilling into L1", site);
  }
  template <typename T>
  void WriteSpmBuffer(const LocalTensor<T>& src, const DataCopyParams& params, int32_t offset = 0,
                      Site site = Site::Here()) {
    toprope::Spill(spill_.Advanced(offset), ViewOf(src), toprope::BurstsOf(params), {"WriteSpmBuffer", site});
  }
  template <typename T>
  void WriteSpmBuffer(const LocalTensor<T>& src, int32_t count, int32_t offset = 0,
                      Site site = Site::Here()) {
    WriteSpmBuffer(src, OneBurst<T>(count), offset, site);
  }
  template <typename T>
  void ReadSpmBuffer(const LocalTensor<T>& dst, const DataCopyParams& params, int32_t offset = 0,
                     Site site = Site::Here()) {
    toprope::Spill(ViewOf(dst), spill_.Advanced(offset), toprope::BurstsOf(params), {"ReadSpmBuffer", site});
  }
  template <typename T>
  void ReadSpmBuffer(const LocalTensor<T>& dst, int32_t count, int32_t offset = 0, Site site = Site::Here()) {
    ReadSpmBuffer(dst, OneBurst<T>(count), offset, site);
  }

#if defined(ASCENDC_CPU_DEBUG) || defined(__CCE_KT_TEST__)
  uint8_t* GetBaseAddr(int8_t position, Site site = Site::Here()) {
    return reinterpret_cast<uint8_t*>(
        LocalTensor<uint8_t>(static_cast<TPosition>(position), 0, 0, site).GetPhyAddr());
  }
#endif

  friend toprope::Pool* PoolOf(TPipe&) { return nullptr; }

 private:
  template <typename T>
  static DataCopyParams OneBurst(int32_t count) {
    return {1, static_cast<uint16_t>(toprope::BytesOfElements<T>(count) / toprope::kBlockBytes), 0, 0};
  }

  Site site_;
  toprope::View spill_;
};

template <typename T, TPosition position>
inline bool PopStackBuffer(LocalTensor<T>& tensor, toprope::Site site = toprope::Site::Here()) {
  MutableViewOf(tensor) =
      toprope::RemainingMemory(toprope::SpaceOf(position), static_cast<uint8_t>(position), site);
  return true;
}

template <Hardware memory = Hardware::UB>
class LocalMemAllocator {
  using Site = toprope::Site;
  static constexpr TPosition kPositions[] = {TPosition::GM, TPosition::VECCALC,  TPosition::A1,
                                             TPosition::A2, TPosition::B2,       TPosition::CO1,
                                             TPosition::C2, TPosition::C2PIPE2GM};
  static constexpr TPosition kUsual = kPositions[static_cast<int>(memory)];

 public:
  uint32_t GetCurAddr() const { return head_; }

  template <TPosition position, typename T>
  LocalTensor<T> Alloc(uint32_t count, Site site = Site::Here()) {
    static_assert(GetPhyType(position) == memory, "the position is not in this allocator's memory");
    LocalTensor<T> tensor(position, head_, count, site);
    head_ += tensor.GetLength();
    return tensor;
  }
  template <TPosition position, typename T, uint32_t count>
  LocalTensor<T> Alloc(Site site = Site::Here()) {
    return Alloc<position, T>(count, site);
  }
  template <typename T>
  LocalTensor<T> Alloc(uint32_t count, Site site = Site::Here()) {
    return Alloc<kUsual, T>(count, site);
  }
  template <typename T, uint32_t count>
  LocalTensor<T> Alloc(Site site = Site::Here()) {
    return Alloc<kUsual, T>(count, site);
  }
  template <typename Trait, typename Layout = typename Trait::LiteLayoutType,
            Std::enable_if_t<is_layout_v<Layout>, int> = 0>
  LocalTensor<Trait> Alloc(const Layout& layout = {}, Site site = Site::Here()) {
    return Alloc<Trait::tPos, Trait>(toprope::SpanOfLayout(layout), site);
  }

 private:
  uint32_t head_ = 0;
};

}  // namespace AscendC

inline AscendC::TPipe* GetTPipePtr(toprope::Site site = toprope::Site::Here()) {
  return static_cast<AscendC::TPipe*>(toprope::CurrentPipe(site));
}

namespace AscendC {
using ::GetTPipePtr;
}  // namespace AscendC
