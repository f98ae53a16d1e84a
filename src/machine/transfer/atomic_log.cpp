#include "machine/transfer/atomic_log.h"

#include <algorithm>
#include <mutex>

#include "machine/core.h"
#include "machine/schedule/slot.h"
#include "machine/transfer/combine.h"

namespace toprope {
namespace {

constexpr size_t kMaxPayloadBytes = size_t{4} << 20;

// Turns order the cores of one launch; this keeps launches on different streams apart.
std::mutex combine_mutex;

}  // namespace

void AtomicLog::Combine(Core& core, std::byte* to, const std::byte* from, uint64_t bytes) {
  const AtomicRegister& mode = core.registers.atomic;
  if (core.slot().HasTurn() || payload_.size() + bytes > kMaxPayloadBytes) {
    core.slot().WaitForTurn();
    Commit(core);
    const std::lock_guard lock(combine_mutex);
    return CombineInto(to, from, bytes, mode.op, mode.type);
  }
  lowest_ = empty() ? to : std::min<const std::byte*>(lowest_, to);
  highest_ = empty() ? to + bytes : std::max<const std::byte*>(highest_, to + bytes);
  entries_.push_back({to, bytes, mode.op, mode.type});
  payload_.insert(payload_.end(), from, from + bytes);
  core.RequestAttention();
}

void AtomicLog::Commit(Core& core) {
  if (empty()) return;
  core.slot().WaitForTurn();
  const std::lock_guard lock(combine_mutex);
  const std::byte* from = payload_.data();
  for (const Entry& entry : entries_) {
    CombineInto(entry.to, from, entry.bytes, entry.op, entry.type);
    from += entry.bytes;
  }
  entries_.clear();
  payload_.clear();
}

void AtomicLog::CommitIfTouched(Core& core, std::span<const Access> accesses) {
  const auto touches = [&](const Access& access) {
    return access.mode != Mode::kAtomic && access.data < highest_ &&
           access.data + access.layout.Extent() > lowest_;
  };
  if (!empty() && std::ranges::any_of(accesses, touches)) Commit(core);
}

}  // namespace toprope
