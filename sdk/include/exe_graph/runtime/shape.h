// The shapes that an operator's host functions see.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>

namespace gert {

struct Shape {
  static constexpr size_t kMaxDimNum = 25;
  static constexpr int64_t kInvalidDimValue = INT64_MIN;

  Shape() = default;
  Shape(const std::initializer_list<int64_t>& dims) {
    if (dims.size() > kMaxDimNum) return;
    for (const int64_t length : dims) AppendDim(length);
  }

  size_t GetDimNum() const { return rank_; }
  void SetDimNum(size_t rank) { rank_ = rank; }
  int64_t GetDim(size_t axis) const { return axis < kMaxDimNum ? dims_[axis] : +kInvalidDimValue; }
  void SetDim(size_t axis, int64_t length) {
    if (axis >= kMaxDimNum) return;
    dims_[axis] = length;
    if (axis >= rank_) rank_ = axis + 1;
  }
  Shape& AppendDim(int64_t length) {
    SetDim(rank_, length);
    return *this;
  }
  const int64_t& operator[](size_t axis) const { return dims_[axis]; }
  int64_t& operator[](size_t axis) { return dims_[axis]; }

  bool IsScalar() const { return rank_ == 0; }
  void SetScalar() { rank_ = 0; }
  // The number of elements, which is 1 for a scalar.
  int64_t GetShapeSize() const {
    int64_t elements = 1;
    for (size_t axis = 0; axis < rank_; ++axis) {
      if (__builtin_mul_overflow(elements, GetDim(axis), &elements)) return kInvalidDimValue;
    }
    return elements;
  }

  bool operator==(const Shape& other) const {
    for (size_t axis = 0; axis < rank_; ++axis) {
      if (GetDim(axis) != other.GetDim(axis)) return false;
    }
    return rank_ == other.rank_;
  }
  bool operator!=(const Shape& other) const { return !(*this == other); }

 private:
  size_t rank_ = 0;
  int64_t dims_[kMaxDimNum] = {};
};

// The two differ only in a format that pads or splits axes, such as FRACTAL_NZ.
struct StorageShape {
  StorageShape() = default;
  StorageShape(const std::initializer_list<int64_t>& origin, const std::initializer_list<int64_t>& storage)
      : origin_(origin), storage_(storage) {}

  const Shape& GetOriginShape() const { return origin_; }
  const Shape& GetStorageShape() const { return storage_; }
  const Shape& GetShape() const { return origin_; }
  Shape& MutableOriginShape() { return origin_; }
  Shape& MutableStorageShape() { return storage_; }
  bool operator==(const StorageShape& other) const {
    return origin_ == other.origin_ && storage_ == other.storage_;
  }
  bool operator!=(const StorageShape& other) const { return !(*this == other); }

 private:
  Shape origin_;
  Shape storage_;
};

template <typename T>
class Range {
 public:
  Range() = default;
  Range(T* least, T* most) : least_(least), most_(most) {}

  T* GetMin() const { return least_; }
  T* GetMax() const { return most_; }
  void SetMin(T* least) { least_ = least; }
  void SetMax(T* most) { most_ = most; }

 private:
  T* least_ = nullptr;
  T* most_ = nullptr;
};

}  // namespace gert
