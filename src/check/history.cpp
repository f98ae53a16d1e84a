#include "check/history.h"

namespace toprope {

void History::Allocate() { slots_ = std::make_unique<Slots>(); }

void History::KeepLayout(const Entry& entry, const Layout& layout) {
  const size_t slot = SlotOf(entry);
  slots_->layouts[slot] = layout;
  if (layout.byte_masks == nullptr) return;
  slots_->byte_masks[slot].assign(layout.byte_masks, layout.byte_masks + layout.count);
  slots_->layouts[slot].byte_masks = slots_->byte_masks[slot].data();
}

bool History::AddRow(Entry& entry, Interval hull, const Layout* layout) {
  Layout& rows = slots_->layouts[SlotOf(entry)];
  if (entry.fills_hull) rows = Layout::Contiguous(entry.hull.bytes());
  if (!ExtendRows(rows, entry.hull.begin, layout != nullptr ? *layout : Layout::Contiguous(hull.bytes()),
                  hull.begin))
    return false;
  entry.fills_hull = false;
  entry.hull.Include(hull);
  return true;
}

}  // namespace toprope
