#include "check/knowledge.h"

#include <algorithm>

#include "isa/observer.h"

namespace toprope {
namespace {

// A core cannot have more outstanding than its counters hold.
constexpr size_t kSignalsKept = 1024;

}  // namespace

PipeClock Knowledge::Of(const Knowledge* knowledge, uint32_t core) {
  if (knowledge == nullptr) return {};
  const std::vector<Entry>& entries = knowledge->entries;
  if (core < entries.size() && entries[core].core == core) return entries[core].done;
  const auto entry = std::ranges::lower_bound(entries, core, {}, &Entry::core);
  return entry != entries.end() && entry->core == core ? entry->done : PipeClock();
}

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
  const std::lock_guard lock(mutex_);
  const bool repeats = last_result_ && std::ranges::equal(ids, last_ids_) &&
                       (!known || std::ranges::find(last_sources_, known) != last_sources_.end()) &&
                       last_is_shared_;
  return repeats ? last_result_ : Join(known, ids);
}

KnowledgeRef SignalBoard::Join(const KnowledgeRef& known, std::span<const uint64_t> ids) {
  std::vector<Knowledge::Entry> entries;
  last_sources_.clear();
  const auto add_source = [&](const KnowledgeRef& source) {
    if (!source || std::ranges::find(last_sources_, source) != last_sources_.end()) return false;
    last_sources_.push_back(source);
    entries.insert(entries.end(), source->entries.begin(), source->entries.end());
    return true;
  };
  for (const uint64_t id : ids) {
    if (const Signal* signal = Find(id)) {
      entries.push_back({signal->done, SenderOf(id)});
      add_source(signal->known);
    }
  }
  last_is_shared_ = !add_source(known);

  std::ranges::sort(entries, {}, &Knowledge::Entry::core);
  auto joined = std::make_shared<Knowledge>();
  joined->serial = ++joins_;
  for (const Knowledge::Entry& entry : entries) {
    if (!joined->entries.empty() && joined->entries.back().core == entry.core) {
      joined->entries.back().done.Raise(entry.done);
    } else {
      joined->entries.push_back(entry);
    }
  }
  last_ids_.assign(ids.begin(), ids.end());
  return last_result_ = std::move(joined);
}

}  // namespace toprope
