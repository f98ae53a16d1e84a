#include "machine/transfer/deferred_loads.h"

#include "machine/transfer/streaming.h"

namespace toprope {

void DeferredLoads::Supersede(const std::byte* to, uint64_t bytes) {
  for (uint32_t index = count_; index-- > 0;) {
    const Load& load = loads_[index];
    if (load.to >= to && load.to + load.bytes <= to + bytes) loads_[index] = loads_[--count_];
  }
}

void DeferredLoads::Add(std::byte* to, const std::byte* from, uint64_t bytes) {
  if (count_ == loads_.size()) Perform(0);
  loads_[count_++] = {to, from, bytes};
  // Memory can be at work during the bookkeeping that comes before the first read.
  for (uint64_t line = 0; line < kLeastBytes; line += kStreamingUnit) __builtin_prefetch(from + line, 0, 2);
}

void DeferredLoads::Settle(Access& access, uint64_t extent) {
  const bool in_gm = access.view->space == Space::kGm;
  if (in_gm && !access.writes()) return;
  if (in_gm && (access.mode == Mode::kAtomic || access.layout.bytes < kLeastBytes / 2)) return SettleAll();
  for (uint32_t index = count_; index-- > 0;) {
    const Load& load = loads_[index];
    const std::byte* const start = in_gm ? load.from : load.to;
    if (access.data >= start + load.bytes || access.data + extent <= start) continue;
    if (access.may_read_source && access.data >= start && access.data + extent <= start + load.bytes &&
        extent % kStreamingUnit == 0) {
      access.data = const_cast<std::byte*>(load.from) + (access.data - start);
      return;
    }
    Perform(index);
  }
}

void DeferredLoads::SettleAll() {
  while (!empty()) Perform(count_ - 1);
}

void DeferredLoads::Perform(uint32_t index) {
  StreamIn(loads_[index].to, loads_[index].from, loads_[index].bytes);
  loads_[index] = loads_[--count_];
}

}  // namespace toprope
