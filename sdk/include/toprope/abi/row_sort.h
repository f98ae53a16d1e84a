// The high-level sorts. They work on records of a score and its index, whose layout depends on the chip.
#pragma once

#include "toprope/abi/sort.h"
#include "toprope/abi/typed_view.h"

namespace toprope {

// How many elements of `type` a record is as long as.
uint32_t SortRecordElements(DataType type, const Call& call);

// Returns the view that SortScores takes as `scores`.
View PrepareScores(TypedView src, const View& scratch, int32_t repeats, const Call& call);
void SortScores(TypedView dst, const View& scores, const View& indices, const View& scratch, int32_t repeats,
                bool full, const Call& call);
void SplitRecords(TypedView scores, const View& indices, const View& records, int32_t repeats,
                  const Call& call);

// If the merge stops when a list is exhausted, `taken` gets how many records came from each.
void MergeSorted(TypedView dst, const Merge& merge, uint32_t* taken, const Call& call);

struct TopKOptions {
  int32_t rows;
  int32_t width;
  int32_t columns;
  int32_t k;
  bool largest;
  bool small;
  const View* indices;   // Null to number the columns from 0.
  const View* finished;  // Null if no row is.
  const View* scratch;   // Null for the part of UB that the TPipe has left.
};
void SelectTopK(TypedView values, const View& indices, const View& src, const TopKOptions& options,
                const Call& call);

}  // namespace toprope
