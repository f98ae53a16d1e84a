// Sets of bytes in one memory, and where they meet.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "isa/instruction.h"

namespace toprope {

// Field by field: the host stalls on a wide load of what was just stored in narrow pieces.
inline Call CopyOf(const Call& call) { return {call.api, Site::Here(call.site.file(), call.site.line())}; }

struct Interval {
  uint64_t begin = UINT64_MAX;
  uint64_t end = 0;

  uint64_t bytes() const { return end - begin; }
  bool Meets(Interval other) const { return begin < other.end && other.begin < end; }
  Interval Within(Interval other) const { return {std::max(begin, other.begin), std::min(end, other.end)}; }
  void Include(Interval other) { *this = {std::min(begin, other.begin), std::max(end, other.end)}; }
};

// The bits of `bits` that fall in 64-bit word number `word`, which it must reach.
inline uint64_t BitsInWord(Interval bits, uint64_t word) {
  const uint64_t from = word == bits.begin / 64 ? ~uint64_t{0} << bits.begin % 64 : ~uint64_t{0};
  return word == (bits.end - 1) / 64 ? from & ~uint64_t{0} >> (63 - (bits.end - 1) % 64) : from;
}

// Calls visit(Interval) for each stretch of set bits, counting the lowest bit as `base`.
template <typename Visit>
void ForEachStretch(uint64_t mask, uint64_t base, Visit visit) {
  while (mask != 0) {
    const int first = std::countr_zero(mask);
    const int last = first + std::countr_one(mask >> first);
    visit(Interval{base + first, base + last});
    mask = last == 64 ? 0 : mask & ~uint64_t{0} << last;
  }
}

[[gnu::always_inline]] inline Interval HullOf(const Access& access) {
  const uint64_t address = access.view->address;
  return {address, address + (access.layout.contiguous() ? access.layout.bytes : access.layout.Extent())};
}

// Makes `row`, which is at `next`, one more row of `rows`, if it has their shape and keeps their pace.
[[gnu::always_inline]] inline bool ExtendRows(Layout& rows, uint64_t first, const Layout& row,
                                              uint64_t next) {
  if (row.bytes != rows.bytes || row.count != rows.count || row.stride != rows.stride ||
      row.outer_count != 1 || row.byte_masks != nullptr || rows.byte_masks != nullptr) {
    return false;
  }
  if (rows.outer_count == 1 && next >= first) rows.outer_stride = next - first;
  if (next != first + rows.outer_count * rows.outer_stride || rows.outer_count == UINT32_MAX) return false;
  ++rows.outer_count;
  return true;
}

// A layout at an address. It is never empty.
struct Footprint {
  uint64_t address;
  Layout layout;

  static Footprint Of(const Access& access) { return {access.view->address, access.layout}; }
  static Footprint Of(Interval bytes) { return {bytes.begin, Layout::Contiguous(bytes.bytes())}; }

  Interval Hull() const { return {address, address + layout.Extent()}; }
  uint64_t runs() const { return uint64_t{layout.count} * layout.outer_count; }

  // The same bytes, with any dimension that leaves no gaps folded into the runs.
  Footprint Simplified() const;

  Footprint Row(uint32_t row) const {
    Footprint one{address + row * layout.outer_stride, layout};
    one.layout.outer_count = 1;
    return one;
  }

  // Calls visit(Interval) for each stretch of its bytes within `window`, until that returns false.
  template <typename Visit>
  bool ForEachIn(Interval window, Visit visit) const {
    const uint64_t row_bytes = (layout.count - 1) * layout.stride + layout.bytes;
    const Interval rows = Reaching(window, address, row_bytes, layout.outer_stride, layout.outer_count);
    for (uint64_t row = rows.begin; row < rows.end; ++row) {
      const uint64_t start = address + row * layout.outer_stride;
      Interval runs = Reaching(window, start, layout.bytes, layout.stride, layout.count);
      if (layout.byte_masks != nullptr && layout.stride == 0 && runs.end != 0) runs.end = layout.count;
      for (uint64_t run = runs.begin; run < runs.end; ++run) {
        const uint64_t at = start + run * layout.stride;
        bool go_on = true;
        const auto clip = [&](Interval bytes) {
          if (go_on && bytes.Meets(window)) go_on = visit(bytes.Within(window));
        };
        if (layout.byte_masks == nullptr) {
          clip({at, at + layout.bytes});
        } else {
          ForEachStretch(layout.byte_masks[run], at, clip);
        }
        if (!go_on) return false;
      }
    }
    return true;
  }

 private:
  // Which of `count` evenly spaced pieces meet the window. Pieces that coincide count as one.
  static Interval Reaching(Interval window, uint64_t start, uint64_t bytes, uint64_t stride, uint64_t count) {
    if (window.end <= start) return {0, 0};
    if (stride == 0 || count == 1) return {0, window.begin < start + bytes};
    const uint64_t first = window.begin < start + bytes ? 0 : (window.begin - start - bytes) / stride + 1;
    return {first, std::min(count, (window.end - 1 - start) / stride + 1)};
  }
};

// One stretch of the bytes that both cover.
std::optional<Interval> Overlap(const Footprint& a, const Footprint& b);

// A DMA that moves its bytes unchanged, as equal pieces.
struct PlainCopy {
  const std::byte* from;
  uint64_t bytes;
  uint32_t count;
  uint64_t from_stride;
  uint64_t to_stride;

  // Empty unless `write` is the destination of such an instruction.
  [[gnu::always_inline]] static std::optional<PlainCopy> Of(const Instruction& instruction,
                                                            const Access& write) {
    if (instruction.opcode != Opcode::kTransfer || write.mode != Mode::kWrite) return std::nullopt;
    const auto source = std::ranges::find(instruction.accesses, Mode::kRead, &Access::mode);
    if (source == instruction.accesses.end() || source->data == nullptr) return std::nullopt;
    const Layout &from = source->layout, &to = write.layout;
    if (from.outer_count != 1 || to.outer_count != 1 || from.bytes * from.count != to.bytes * to.count) {
      return std::nullopt;
    }
    if (from.count == 1) return PlainCopy{source->data, to.bytes, to.count, to.bytes, to.stride};
    if (to.count == 1) return PlainCopy{source->data, from.bytes, from.count, from.stride, from.bytes};
    if (from.count == to.count) return PlainCopy{source->data, to.bytes, to.count, from.stride, to.stride};
    return std::nullopt;
  }
};

}  // namespace toprope
