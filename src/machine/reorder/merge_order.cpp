// A merge is serial, so this gets its speed from having no branch on the data, and several stretches in
// flight.
#include "machine/reorder/merge_order.h"

#include <algorithm>
#include <cstring>

#include "machine/reorder/element_bits.h"
#include "machine/reorder/lane_orders.h"

namespace toprope {
namespace {

// Falling keys, followed in memory by a zero.
using Keys = std::span<const MergeKey>;

// Taking the greatest head of unsorted lists puts a record straight after a lower one before it. Giving it
// that lower score does the same, and leaves the keys sorted whatever the program passed.
template <DataType kType>
Keys MakeKeys(MergeKey* keys, const std::byte* scores, uint32_t stride, uint32_t list, uint32_t length) {
  int32_t lowest = INT32_MAX;
  for (uint32_t place = 0; place < length; ++place, scores += stride) {
    lowest = std::min(lowest, ScoreKey(LoadBits(scores, BitsOf(kType) / 8), kType));
    keys[place] =
        MergeKey{static_cast<uint32_t>(lowest) ^ 0x80000000} << 32 | ~(list << kMergePlaceBits | place);
  }
  keys[length] = 0;
  return {keys, length};
}

// A point in the merge of two lists.
class Cursor {
 public:
  Cursor(Keys first, Keys second, size_t done) {
    size_t taken = done > second.size() ? done - second.size() : 0;
    for (size_t most = std::min(done, first.size()); taken < most;) {
      const size_t middle = (taken + most) / 2;
      first[middle] > second[done - middle - 1] ? taken = middle + 1 : most = middle;
    }
    first_ = first.data() + taken;
    second_ = second.data() + (done - taken);
  }

  MergeKey Next() {
    const MergeKey a = *first_, b = *second_;
    const size_t takes_first = a > b;
    first_ += takes_first;
    second_ += 1 - takes_first;
    return b ^ ((a ^ b) & -takes_first);
  }

 private:
  const MergeKey* first_;
  const MergeKey* second_;
};

Keys MergeTwo(MergeKey* to, Keys first, Keys second) {
  const size_t count = first.size() + second.size();
  const size_t quarter = count / 4;
  Cursor a(first, second, 0), b(first, second, quarter), c(first, second, 2 * quarter),
      d(first, second, 3 * quarter);
  for (MergeKey* out = to; out != to + quarter; ++out) {
    out[0] = a.Next();
    out[quarter] = b.Next();
    out[2 * quarter] = c.Next();
    out[3 * quarter] = d.Next();
  }
  for (size_t place = 4 * quarter; place < count; ++place) to[place] = d.Next();
  to[count] = 0;
  return {to, count};
}

template <size_t kBytes>
void WriteRecords(std::byte* to, const std::array<const std::byte*, kMergeLists> lists, Keys keys) {
  for (const MergeKey key : keys) {
    std::memmove(to, lists[ListOf(key)] + PlaceOf(key) * kBytes, kBytes);
    to += kBytes;
  }
}

}  // namespace

MergeOrder::MergeOrder(std::vector<MergeKey>& space, const std::array<uint32_t, kMergeLists>& lengths,
                       DataType type, RecordFormat format)
    : lengths_(lengths), type_(type), format_(format) {
  space.resize(std::max<size_t>(space.size(), 2 * (total() + kMergeLists)));
  keys_ = space.data();
}

Keys MergeOrder::Of(const Access* lists, uint64_t offset, bool stop_when_exhausted) const {
  Keys keys[kMergeLists];
  MergeKey* next = keys_;
  for (uint32_t list = 0; list < kMergeLists; ++list) {
    const std::byte* scores =
        lengths_[list] == 0 ? nullptr : lists[list].data + offset + format_.score_offset;
    keys[list] = (type_ == DataType::kHalf
                      ? MakeKeys<DataType::kHalf>
                      : MakeKeys<DataType::kFloat>)(next, scores, format_.bytes, list, lengths_[list]);
    next += lengths_[list] + 1;
  }
  const Keys low = MergeTwo(next, keys[0], keys[1]);
  const Keys high = MergeTwo(next + low.size() + 1, keys[2], keys[3]);
  const Keys all = high.empty() ? low : MergeTwo(keys_, low, high);
  if (!stop_when_exhausted) return all;
  const auto last =
      std::ranges::find_if(all, [&](MergeKey key) { return PlaceOf(key) + 1 == lengths_[ListOf(key)]; });
  return {all.begin(), last == all.end() ? last : last + 1};
}

void MergeOrder::Write(std::byte* dst, const Access* lists, uint64_t offset, Keys keys) const {
  std::array<const std::byte*, kMergeLists> starts{};
  for (uint32_t list = 0; list < kMergeLists; ++list)
    starts[list] = lengths_[list] == 0 ? nullptr : lists[list].data + offset;
  (format_.bytes == 8    ? WriteRecords<8>
   : format_.bytes == 16 ? WriteRecords<16>
                         : WriteRecords<32>)(dst + offset, starts, keys);
}

}  // namespace toprope
