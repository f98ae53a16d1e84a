#include "check/hazard_filter.h"

namespace toprope {

void HazardFilter::Reset(uint32_t memory_bytes) {
  segment_of_block_.resize(memory_bytes / kBlockBytes);
  StartFrom({.end = bytes()});
}

void HazardFilter::StartFrom(const Segment& whole) {
  if (segments_.size() > 1) std::ranges::fill(segment_of_block_, 0);
  segments_.assign(1, whole);
}

void HazardFilter::Cut(uint32_t address) {
  const uint32_t block = address / kBlockBytes;
  if (address == 0 || address == bytes() || segment_of_block_[block - 1] != segment_of_block_[block]) return;
  const Segment upper = At(address);
  At(address).end = address;
  std::fill_n(&segment_of_block_[block], (upper.end - address) / kBlockBytes, uint8_t(segments_.size()));
  segments_.push_back(upper);
}

void HazardFilter::Clear(Interval gap, bool reads_too, const PipeClock& done) {
  const uint32_t begin = (gap.begin + kBlockBytes - 1) / kBlockBytes * kBlockBytes;
  const uint32_t end = std::min<uint64_t>(gap.end, bytes()) / kBlockBytes * kBlockBytes;
  if (begin >= end) return;
  if (segments_.size() + 2 > kMostSegments) {
    Segment whole{.end = bytes()};
    for (const Segment& segment : segments_) {
      whole.touched.Raise(segment.touched);
      whole.written.Raise(segment.written);
    }
    StartFrom(whole);
  }
  Cut(begin);
  Cut(end);
  for (uint32_t address = begin; address < end; address = At(address).end) {
    At(address).written.Lower(done);
    if (reads_too) At(address).touched.Lower(done);
  }
}

}  // namespace toprope
