// Sorting and merging, by score from the largest down. Equal scores keep their order.
#pragma once

#include <cstdint>

#include "toprope/abi/view.h"

namespace toprope {

// What is sorted: 8 bytes of score and index, or on the older chips a region proposal of 8 elements.
enum class SortRecord : uint8_t { kScoreAndIndex, kProposal };

// Sorts each group of 32 scores, and writes them with their indexes as records.
void SortGroups(const View& dst, const View& scores, const View& indexes, DataType type, int32_t repeats,
                const Call& call);

// Sorts each group of 16 proposals.
void SortProposals(const View& dst, const View& src, DataType type, int32_t repeats, const Call& call);

constexpr int kMergeLists = 4;
struct Merge {
  const View* lists[kMergeLists];
  uint16_t lengths[kMergeLists];  // In records.
  uint16_t valid_bits;            // 3, 7 or 15.
  bool stop_when_exhausted;
  uint32_t repeats;
};
void MergeLists(const View& dst, const Merge& merge, DataType type, SortRecord record, const Call& call);

// How many records the last merge took from each list.
void ReadMergeRegister(uint16_t (&taken)[kMergeLists], const Call& call);

// Between consecutive elements and one field of consecutive proposals, 16 in each repeat.
void InsertProposalField(const View& dst, const View& src, DataType type, int32_t repeats, int32_t field,
                         const Call& call);
void ExtractProposalField(const View& dst, const View& src, DataType type, int32_t repeats, int32_t field,
                          const Call& call);

}  // namespace toprope
