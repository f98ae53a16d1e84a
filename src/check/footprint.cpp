#include "check/footprint.h"

namespace toprope {
namespace {

// A bound on how much of each period the footprint covers, from its own address on.
uint64_t WidthModulo(const Layout& layout, uint64_t period) {
  return layout.bytes + (layout.count - 1) * (layout.stride % period) +
         (layout.outer_count - 1) * (layout.outer_stride % period);
}

// Columns of one matrix, and tiles dealt out in turn, interleave without meeting.
bool Interleaved(const Footprint& a, const Footprint& b, uint64_t period) {
  if (period == 0) return false;
  const uint64_t gap = (b.address % period + period - a.address % period) % period;
  return WidthModulo(a.layout, period) <= gap && gap + WidthModulo(b.layout, period) <= period;
}

}  // namespace

Footprint Footprint::Simplified() const {
  Layout simple = layout;
  if (simple.byte_masks != nullptr) return *this;
  if (simple.count == 1 || simple.stride <= simple.bytes) {
    simple.bytes += (simple.count - 1) * simple.stride;
    simple.count = 1;
  }
  if (simple.outer_count == 1 || simple.outer_stride <= simple.bytes) {
    simple.bytes += (simple.outer_count - 1) * simple.outer_stride;
    simple.outer_count = 1;
  }
  return {address, simple};
}

std::optional<Interval> Overlap(const Footprint& a, const Footprint& b) {
  if (!a.Hull().Meets(b.Hull())) return std::nullopt;
  Footprint few = a.Simplified(), many = b.Simplified();
  if (few.runs() > many.runs()) std::swap(few, many);
  if (many.layout.outer_count > 1 && Interleaved(few, many, many.layout.outer_stride)) return std::nullopt;
  if (many.layout.count > 1 && Interleaved(few, many, many.layout.stride)) return std::nullopt;

  std::optional<Interval> shared;
  few.ForEachIn(many.Hull(), [&](Interval run) {
    return many.ForEachIn(run, [&](Interval bytes) {
      shared = bytes;
      return false;
    });
  });
  return shared;
}

}  // namespace toprope
