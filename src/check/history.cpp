#include "check/history.h"

namespace toprope {

void History::Allocate() { slots_ = std::make_unique<Slots>(); }

void History::KeepLayout(uint32_t slot, const Layout& layout) {
  slots_->layouts[slot] = layout;
  if (layout.byte_masks == nullptr) return;
  slots_->byte_masks[slot].assign(layout.byte_masks, layout.byte_masks + layout.count);
  slots_->layouts[slot].byte_masks = slots_->byte_masks[slot].data();
}

bool History::AddRow(uint32_t slot, const Access& access, Interval hull) {
  Entry& entry = slots_->entries[slot];
  Footprint footprint = FootprintOf(entry);
  if (!footprint.Extend(hull.begin, access.layout)) return false;
  slots_->layouts[slot] = footprint.layout;
  entry.fills_hull = false;
  entry.hull.Include(hull);
  return true;
}

}  // namespace toprope
