// Which bytes of one on-chip memory are undefined.
//
// One bit for each 32-byte block answers most questions. Only a block that is partly defined, or that holds
// undefined data from somewhere else, has a record to the byte.
#pragma once

#include <memory>
#include <vector>

#include "check/footprint.h"
#include "check/origin.h"

namespace toprope {

class LocalShadow {
 public:
  // Makes all of it unwritten.
  void Reset(uint32_t memory_bytes);

  // False if every block that `bytes` reaches is wholly defined.
  [[gnu::always_inline]] bool MayBeUndefined(Interval bytes) const {
    const Interval blocks = BlocksOf(bytes);
    uint64_t word = blocks.begin / 64;
    uint64_t bits = undefined_[word] & ~uint64_t{0} << blocks.begin % 64;
    for (const uint64_t last = (blocks.end - 1) / 64; word < last; bits = undefined_[++word]) {
      if (bits != 0) return true;
    }
    return bits << (63 - (blocks.end - 1) % 64) != 0;
  }

  bool HasUndefined(const Footprint& footprint) const;

  void Define(const Footprint& footprint);
  void Define(Interval bytes);
  // `bits` are those of each byte that are undefined.
  void Undefine(Interval bytes, const Origin* origin, uint8_t bits = 0xFF);

  // Calls visit(Interval, bits, origin) for the undefined stretches. Unwritten memory has a null origin.
  template <typename Visit>
  void ForEachUndefined(Interval bytes, Visit visit) const {
    const Interval blocks = BlocksOf(bytes);
    for (uint64_t word = blocks.begin / 64; word * 64 < blocks.end; ++word) {
      const uint64_t undefined = undefined_[word] & BitsInWord(blocks, word);
      ForEachStretch(undefined & ~detailed_[word], word * 64, [&](Interval whole) {
        visit(Interval{whole.begin * kBlockBytes, whole.end * kBlockBytes}.Within(bytes), 0xFF, nullptr);
      });
      for (uint64_t rest = undefined & detailed_[word]; rest != 0; rest &= rest - 1) {
        const uint64_t block = word * 64 + std::countr_zero(rest);
        const Detail& detail = details_[block];
        const uint32_t mask = detail.bytes & BytesInBlock(bytes, block);
        ForEachStretch(mask & ~detail.partial, block * kBlockBytes,
                       [&](Interval stretch) { visit(stretch, 0xFF, detail.origin); });
        for (uint32_t partial = mask & detail.partial; partial != 0; partial &= partial - 1) {
          const uint64_t at = block * kBlockBytes + std::countr_zero(partial);
          visit(Interval{at, at + 1}, bits_[at], detail.origin);
        }
      }
    }
  }

 private:
  struct Detail {
    uint32_t bytes;    // Those with an undefined bit.
    uint32_t partial;  // Of those, the ones that bits_ describes.
    const Origin* origin;
  };

  static Interval BlocksOf(Interval bytes) {
    return {bytes.begin / kBlockBytes, (bytes.end + kBlockBytes - 1) / kBlockBytes};
  }
  static uint32_t BytesInBlock(Interval bytes, uint64_t block) {
    const Interval inside = bytes.Within({block * kBlockBytes, (block + 1) * kBlockBytes});
    return ((uint64_t{1} << inside.bytes()) - 1) << inside.begin % kBlockBytes;
  }

  bool IsUndefined(uint64_t block) const { return (undefined_[block / 64] >> block % 64 & 1) != 0; }
  Detail& DetailOf(uint64_t block);
  void DefineInBlock(uint64_t block, uint32_t bytes);

  uint32_t memory_bytes_ = 0;
  std::vector<uint64_t> undefined_;
  std::vector<uint64_t> detailed_;  // Meaningful only for undefined blocks.
  std::unique_ptr<Detail[]> details_;
  std::unique_ptr<uint8_t[]> bits_;
};

}  // namespace toprope
