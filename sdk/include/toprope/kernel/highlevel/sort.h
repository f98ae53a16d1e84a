// Sort and TopK.
#pragma once

#include "toprope/abi/row_sort.h"
#include "toprope/host/row_options.h"
#include "toprope/kernel/highlevel/row_operands.h"
#include "toprope/kernel/sort.h"

namespace AscendC {

// These two count elements of T, although the reference speaks of bytes.
template <typename T>
inline uint32_t GetSortLen(uint32_t count, TOPROPE_CALLER) {
  return count * toprope::SortRecordElements(toprope::kDataTypeOf<T>, {"GetSortLen", site});
}
template <typename T>
inline uint32_t GetSortOffset(uint32_t position, TOPROPE_CALLER) {
  return position * toprope::SortRecordElements(toprope::kDataTypeOf<T>, {"GetSortOffset", site});
}

template <typename T>
inline void Concat(LocalTensor<T>& concat, const LocalTensor<T>& src, const LocalTensor<T>& scratch,
                   int32_t repeats, TOPROPE_CALLER) {
  MutableViewOf(concat) = toprope::PrepareScores(Typed(src), ViewOf(scratch), repeats, {"Concat", site});
}

template <typename T, bool isFullSort>
inline void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& concat,
                 const LocalTensor<uint32_t>& indices, LocalTensor<T>& scratch, int32_t repeats,
                 TOPROPE_CALLER) {
  toprope::SortScores(Typed(dst), ViewOf(concat), ViewOf(indices), ViewOf(scratch), repeats, isFullSort,
                      {"Sort", site});
}

template <typename T>
inline void Extract(const LocalTensor<T>& scores, const LocalTensor<uint32_t>& indices,
                    const LocalTensor<T>& sorted, int32_t repeats, TOPROPE_CALLER) {
  toprope::SplitRecords(Typed(scores), ViewOf(indices), ViewOf(sorted), repeats, {"Extract", site});
}

template <typename T, bool isExhaustedSuspension = false>
inline void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& lists, const uint16_t lengths[4],
                    uint32_t taken[4], uint16_t valid_bits, int32_t repeats, TOPROPE_CALLER) {
  toprope::Merge merge = toprope::MergeOf(lists, {lengths, isExhaustedSuspension, valid_bits, 1});
  merge.repeats = repeats;
  toprope::MergeSorted(Typed(dst), merge, taken, {"MrgSort", site});
}

struct TopKInfo {
  int32_t outter = 1;
  int32_t inner;
  int32_t n;
};

#define TOPROPE_TOPK(SCRATCH, ...)                                                                          \
  template <typename T, bool isInitIndex = false, bool isHasfinish = false, bool isReuseSrc = false,        \
            TopKMode topkMode = TopKMode::TOPK_NORMAL>                                                      \
  inline void TopK(const LocalTensor<T>& values, const LocalTensor<int32_t>& indices,                       \
                   const LocalTensor<T>& src, const LocalTensor<int32_t>& src_indices,                      \
                   const LocalTensor<bool>& finished, __VA_ARGS__ int32_t k, const TopkTiling&,             \
                   const TopKInfo& info, bool largest = true, TOPROPE_CALLER) {                             \
    toprope::SelectTopK(                                                                                    \
        Typed(values), ViewOf(indices), ViewOf(src),                                                        \
        {info.outter, info.inner, info.n, k, largest, topkMode == TopKMode::TOPK_NSMALL,                    \
         isInitIndex ? &ViewOf(src_indices) : nullptr, isHasfinish ? &ViewOf(finished) : nullptr, SCRATCH}, \
        {"TopK", site});                                                                                    \
  }
TOPROPE_BOTH_SCRATCH_FORMS(TOPROPE_TOPK)
#undef TOPROPE_TOPK

}  // namespace AscendC
