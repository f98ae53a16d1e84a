#include "machine/scalar/exposed_tensors.h"

#include <algorithm>

#include "machine/core.h"

namespace toprope {
namespace {

// Past this many, all of UB counts as exposed, which keeps each access quick.
constexpr size_t kMaxTensors = 64;

uint64_t EndOf(const View& view) { return view.address + view.bytes; }

}  // namespace

void ExposedTensors::Add(Core& core, const View& view) {
  const uint32_t ub_bytes = core.memory.size(Space::kUb);
  View tensor = view;
  if (view.buffer != 0) {
    const Buffer& buffer = core.buffer_table.buffer(view.buffer);
    tensor.address = buffer.address;
    tensor.bytes = buffer.bytes;
    tensor.origin = buffer.site;
  }
  if (tensor.address >= ub_bytes) return;
  tensor.bytes = std::min(tensor.bytes, ub_bytes - tensor.address);
  const auto covers = [&](const View& known) {
    return known.address <= tensor.address && EndOf(tensor) <= EndOf(known) &&
           (known.buffer == tensor.buffer || known.buffer == 0);
  };
  if (std::ranges::any_of(tensors_, covers)) return;
  if (tensors_.size() == kMaxTensors) {
    tensors_.clear();
    tensor = {.bytes = ub_bytes, .space = Space::kUb};
  }
  tensors_.insert(tensors_.begin(), tensor);
  // Code built without instrumentation may now store there unseen, and poison must not come after it.
  core.memory.Prepare(Space::kUb, EndOf(tensor));
}

void ExposedTensors::Attribute(View& access) const {
  const View* nearest = nullptr;
  for (const View& tensor : tensors_) {
    if (tensor.address > access.address) continue;
    if (nearest == nullptr || EndOf(tensor) > EndOf(*nearest)) nearest = &tensor;
    if (access.address < EndOf(*nearest)) break;
  }
  if (nearest == nullptr) return;
  access.bytes = EndOf(*nearest) - std::min(EndOf(*nearest), access.address);
  access.origin = nearest->origin;
  access.buffer = nearest->buffer;
}

}  // namespace toprope
