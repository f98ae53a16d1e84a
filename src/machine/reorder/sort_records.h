// Where a sorted record keeps its score.
#pragma once

#include "chip/api_support.h"
#include "toprope/abi/sort.h"

namespace toprope {

constexpr TypeSet kScoreTypes = {DataType::kHalf, DataType::kFloat};

// x1, y1, x2, y2, score, label, and two that are reserved.
constexpr uint32_t kProposalElements = 8;
constexpr uint32_t kProposalScoreField = 4;

struct RecordFormat {
  uint32_t bytes;
  uint32_t score_offset;
  uint32_t score_bytes;
};

constexpr RecordFormat FormatOf(SortRecord record, DataType type) {
  const uint32_t element = BitsOf(type) / 8;
  if (record == SortRecord::kScoreAndIndex) return {8, 0, element};
  return {kProposalElements * element, kProposalScoreField * element, element};
}

}  // namespace toprope
