// ge::Shape, which tiling functions take.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "graph/types.h"

namespace ge {

class Shape {
 public:
  Shape() = default;
  explicit Shape(const std::vector<int64_t>& dims) : dims_(dims) {}

  size_t GetDimNum() const { return dims_.size(); }
  // 0 past the last axis.
  int64_t GetDim(size_t axis) const { return axis < dims_.size() ? dims_[axis] : 0; }
  // Returns a graphStatus.
  uint32_t SetDim(size_t axis, int64_t length);
  std::vector<int64_t> GetDims() const { return dims_; }
  // The number of elements: 0 without axes, -1 if a length is unknown.
  int64_t GetShapeSize() const;

 private:
  std::vector<int64_t> dims_;
};

}  // namespace ge
