#include "check/knowledge.h"

#include <algorithm>
#include <atomic>

#include "isa/observer.h"

namespace toprope {
namespace {

// A core cannot have more outstanding than its counters hold.
constexpr size_t kSignalsKept = 1024;

std::atomic<uint64_t> board_count = 0;

}  // namespace

PipeClock Knowledge::Of(const Knowledge* knowledge, uint32_t core) {
  if (knowledge == nullptr) return {};
  const std::vector<Entry>& entries = knowledge->entries;
  if (core < entries.size() && entries[core].core == core) return entries[core].done;
  const auto entry = std::ranges::lower_bound(entries, core, {}, &Entry::core);
  return entry != entries.end() && entry->core == core ? entry->done : PipeClock();
}

SignalBoard::SignalBoard() : number_(++board_count) {}

void SignalBoard::Post(Signal signal) {
  const uint32_t core = SenderOf(signal.id);
  if (core >= by_core_.size()) by_core_.resize(core + 1);
  if (!by_core_[core]) by_core_[core] = std::make_unique<std::deque<Signal>>();
  std::deque<Signal>& signals = *by_core_[core];
  if (signals.size() == kSignalsKept) signals.pop_front();
  signals.push_back(std::move(signal));
}

// For one that was forgotten, the oldest kept: it vouches for more, never less.
const Signal* SignalBoard::Find(uint64_t id) const {
  const uint32_t core = SenderOf(id);
  if (core >= by_core_.size() || !by_core_[core]) return nullptr;
  const std::deque<Signal>& signals = *by_core_[core];
  return &signals[std::min(id - std::min(id, signals.front().id), signals.size() - 1)];
}

KnowledgeRef SignalBoard::Await(const KnowledgeRef& known, std::span<const uint64_t> ids) {
  // At a barrier all cores ask for the same join. Each thread keeps it under a reference count of its own, so
  // that the threads contend for neither the lock nor the count.
  struct Answer {
    std::vector<uint64_t> ids;
    KnowledgeRef before;
    KnowledgeRef after;
    uint64_t board = 0;
  };
  thread_local Answer last;
  if (last.board == number_ && last.before == known && std::ranges::equal(ids, last.ids)) return last.after;
  const auto holder = std::make_shared<KnowledgeRef>(SharedJoin(known, ids));
  last.ids.assign(ids.begin(), ids.end());
  last.before = known;
  last.board = number_;
  return last.after = KnowledgeRef(holder, holder->get());
}

KnowledgeRef SignalBoard::SharedJoin(const KnowledgeRef& known, std::span<const uint64_t> ids) {
  const std::lock_guard lock(mutex_);
  const bool repeats = last_result_ && std::ranges::equal(ids, last_ids_) &&
                       (!known || std::ranges::find(last_sources_, known) != last_sources_.end()) &&
                       last_is_shared_;
  return repeats ? last_result_ : Join(known, ids);
}

KnowledgeRef SignalBoard::Join(const KnowledgeRef& known, std::span<const uint64_t> ids) {
  auto joined = std::make_shared<Knowledge>();
  joined->serial = ++joins_;
  std::vector<Knowledge::Entry>& entries = joined->entries;
  entries.reserve(std::max(ids.size(), known ? known->entries.size() : 0));
  places_.resize(by_core_.size());
  const auto add = [&](const Knowledge::Entry& entry) {
    uint32_t& place = places_[entry.core];
    if (place < entries.size() && entries[place].core == entry.core)
      return entries[place].done.Raise(entry.done);
    place = entries.size();
    entries.push_back(entry);
  };
  last_sources_.clear();
  const auto add_source = [&](const KnowledgeRef& source) {
    if (!source || std::ranges::find(last_sources_, source) != last_sources_.end()) return false;
    last_sources_.push_back(source);
    std::ranges::for_each(source->entries, add);
    return true;
  };
  for (const uint64_t id : ids) {
    if (const Signal* signal = Find(id)) {
      add_source(signal->known);
      add({signal->done, SenderOf(id)});
    }
  }
  last_is_shared_ = !add_source(known);

  if (!std::ranges::is_sorted(entries, {}, &Knowledge::Entry::core))
    std::ranges::sort(entries, {}, &Knowledge::Entry::core);
  last_ids_.assign(ids.begin(), ids.end());
  return last_result_ = std::move(joined);
}

}  // namespace toprope
