#include "machine/resources/buffer_table.h"

#include <algorithm>

#include "machine/sync/flags.h"

namespace toprope {
namespace {

constexpr size_t kRecordsBeforeReuse = 256;
constexpr size_t kMaxRecords = UINT16_MAX;

}  // namespace

void BufferTable::Reset() {
  buffers_.resize(1);
  links_.resize(1);
  next_ = 1;
  pipe = {};
  declared = {};
}

uint16_t BufferTable::Extend(Core& core, uint32_t count, Site site) {
  const size_t first = next_;
  if (first + count > kMaxRecords)
    core.Unsupported("more than 65,535 buffers between two resets of a TPipe", site);
  next_ += count;
  if (next_ > buffers_.size()) {
    buffers_.resize(next_, {Space::kNone, Buffer::State::kReleased, 0, 0, site, site, 0});
    links_.resize(next_);
  }
  return first;
}

void BufferTable::ReleaseAll(Site site) {
  if (next_ > kRecordsBeforeReuse) next_ = 1;
  for (Buffer& buffer : std::span(buffers_).subspan(1)) {
    if (buffer.state == Buffer::State::kReleased) continue;
    buffer.state = Buffer::State::kReleased;
    buffer.changed = site;
  }
}

std::vector<Site> BufferTable::QueuesHolding(Pipe from, Pipe to) const {
  std::vector<Site> sites;
  for (size_t index = 1; index < buffers_.size(); ++index) {
    const std::optional<Event>& event = links_[index].event;
    if (!event || event->from != from || event->to != to) continue;
    if (std::find(sites.begin(), sites.end(), buffers_[index].site) == sites.end())
      sites.push_back(buffers_[index].site);
  }
  return sites;
}

uint32_t UsableEnd(const Core& core, Space space) {
  uint32_t reserved = core.buffer_table.declared[static_cast<size_t>(space)];
  if (space == Space::kUb || space == Space::kL1) reserved += kFusionReserveBytes;
  if (space == Space::kUb && core.launch().kernel.reserves_ub) reserved += kApiReserveBytes;
  return core.memory.size(space) - reserved;
}

void DrainFreeEvents(Core& core, uint16_t first, uint32_t count, Site site) {
  for (uint32_t index = first; index < first + count; ++index) {
    std::optional<Event>& event = core.buffer_table.link(index).event;
    if (!event || core.buffer_table.buffer(index).state != Buffer::State::kFree) continue;
    WaitFlag(core, *event, site);
    ReleaseEvent(core, *event);
    event.reset();
  }
}

int32_t& BufferTag(const View& tensor, const Call& call) {
  Core& core = CurrentCore(call);
  if (tensor.buffer == 0) core.BadParameter(call, "needs a tensor from a queue or a TBuf");
  return core.buffer_table.buffer(tensor.buffer).tag;
}

}  // namespace toprope
