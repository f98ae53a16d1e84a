// The ShapeInfo values that a core's tensors refer to.
#include <algorithm>
#include <deque>
#include <tuple>

#include "machine/core.h"
#include "toprope/abi/buffers.h"

namespace toprope {
namespace {

struct Shapes {
  std::deque<ShapeRecord> records{ShapeRecord{}};
};

bool Same(const ShapeRecord& a, const ShapeRecord& b) {
  return std::tie(a.rank, a.original_rank, a.format) == std::tie(b.rank, b.original_rank, b.format) &&
         std::ranges::equal(a.shape, b.shape) && std::ranges::equal(a.original_shape, b.original_shape);
}

}  // namespace

uint16_t RecordShape(const ShapeRecord& shape, Site site) {
  Core& core = CurrentCore({"SetShapeInfo", site});
  auto& records = core.State<Shapes>().records;
  const auto known =
      std::ranges::find_if(records, [&](const ShapeRecord& record) { return Same(record, shape); });
  if (known != records.end()) return known - records.begin();
  if (records.size() > UINT16_MAX)
    core.Unsupported("more than 65,535 different tensor shapes in one block", site);
  records.push_back(shape);
  return records.size() - 1;
}

const ShapeRecord& RecordedShape(uint16_t number, Site site) {
  return CurrentCore({"GetShapeInfo", site}).State<Shapes>().records[number];
}

}  // namespace toprope
