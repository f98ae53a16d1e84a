// Sort32, MrgSort, and the region proposal instructions of the older chips.
#pragma once

#include "toprope/abi/sort.h"
#include "toprope/kernel/tensor.h"

namespace AscendC {

constexpr uint8_t MRG_SORT_ELEMENT_LEN = toprope::kMergeLists;

struct MrgSort4Info {
  MrgSort4Info() {}
  MrgSort4Info(const uint16_t lengths[MRG_SORT_ELEMENT_LEN], bool stop_when_exhausted, uint16_t valid_bits,
               uint16_t repeats)
      : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]},
        ifExhaustedSuspension(stop_when_exhausted),
        validBit(valid_bits),
        repeatTimes(static_cast<uint8_t>(repeats)) {}
  uint16_t elementLengths[MRG_SORT_ELEMENT_LEN] = {};
  bool ifExhaustedSuspension = false;
  uint16_t validBit = 0;
  uint8_t repeatTimes = 1;
};

template <typename T>
struct MrgSortSrcList {
  MrgSortSrcList() {}
  MrgSortSrcList(const LocalTensor<T>& first, const LocalTensor<T>& second, const LocalTensor<T>& third,
                 const LocalTensor<T>& fourth)
      : src1(first), src2(second), src3(third), src4(fourth) {}
  LocalTensor<T> src1;
  LocalTensor<T> src2;
  LocalTensor<T> src3;
  LocalTensor<T> src4;
};

}  // namespace AscendC

namespace toprope {

template <typename T>
Merge MergeOf(const AscendC::MrgSortSrcList<T>& lists, const AscendC::MrgSort4Info& info) {
  const uint16_t* lengths = info.elementLengths;
  return {{&ViewOf(lists.src1), &ViewOf(lists.src2), &ViewOf(lists.src3), &ViewOf(lists.src4)},
          {lengths[0], lengths[1], lengths[2], lengths[3]},
          info.validBit,
          info.ifExhaustedSuspension,
          info.repeatTimes};
}

}  // namespace toprope

namespace AscendC {

template <typename T>
inline void Sort32(const LocalTensor<T>& dst, const LocalTensor<T>& scores,
                   const LocalTensor<uint32_t>& indexes, int32_t repeats,
                   toprope::Site site = toprope::Site::Here()) {
  toprope::SortGroups(ViewOf(dst), ViewOf(scores), ViewOf(indexes), toprope::kDataTypeOf<PrimT<T>>, repeats,
                      {"Sort32", site});
}

template <typename T>
inline void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& lists, const MrgSort4Info& info,
                    toprope::Site site = toprope::Site::Here()) {
  toprope::MergeLists(ViewOf(dst), toprope::MergeOf(lists, info), toprope::kDataTypeOf<PrimT<T>>,
                      toprope::SortRecord::kScoreAndIndex, {"MrgSort", site});
}

template <typename T>
inline void MrgSort4(const LocalTensor<T>& dst, const MrgSortSrcList<T>& lists, const MrgSort4Info& info,
                     toprope::Site site = toprope::Site::Here()) {
  toprope::MergeLists(ViewOf(dst), toprope::MergeOf(lists, info), toprope::kDataTypeOf<PrimT<T>>,
                      toprope::SortRecord::kProposal, {"MrgSort4", site});
}

inline void GetMrgSortResult(uint16_t& first, uint16_t& second, uint16_t& third, uint16_t& fourth,
                             toprope::Site site = toprope::Site::Here()) {
  uint16_t taken[toprope::kMergeLists];
  toprope::ReadMergeRegister(taken, {"GetMrgSortResult", site});
  first = taken[0];
  second = taken[1];
  third = taken[2];
  fourth = taken[3];
}

template <typename T>
inline void RpSort16(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeats,
                     toprope::Site site = toprope::Site::Here()) {
  toprope::SortProposals(ViewOf(dst), ViewOf(src), toprope::kDataTypeOf<PrimT<T>>, repeats,
                         {"RpSort16", site});
}

template <typename T>
inline void ProposalConcat(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeats,
                           int32_t field, toprope::Site site = toprope::Site::Here()) {
  toprope::InsertProposalField(ViewOf(dst), ViewOf(src), toprope::kDataTypeOf<PrimT<T>>, repeats, field,
                               {"ProposalConcat", site});
}

template <typename T>
inline void ProposalExtract(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeats,
                            int32_t field, toprope::Site site = toprope::Site::Here()) {
  toprope::ExtractProposalField(ViewOf(dst), ViewOf(src), toprope::kDataTypeOf<PrimT<T>>, repeats, field,
                                {"ProposalExtract", site});
}

}  // namespace AscendC
