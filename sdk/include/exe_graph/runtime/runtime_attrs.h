// The values of an operator's attributes, in the order of its definition.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace gert {

class ContinuousVector {
 public:
  ContinuousVector(const void* data, size_t size) : data_(data), size_(size) {}

  size_t GetSize() const { return size_; }
  size_t GetCapacity() const { return size_; }
  const void* GetData() const { return data_; }

 private:
  const void* data_;
  size_t size_;
};

template <typename T>
class TypedContinuousVector : public ContinuousVector {
 public:
  using ContinuousVector::ContinuousVector;
  const T* GetData() const { return static_cast<const T*>(ContinuousVector::GetData()); }
};

// Each getter gives null past the last attribute.
class RuntimeAttrs {
 public:
  size_t GetAttrNum() const { return values_.size(); }
  template <typename T>
  const T* GetAttrPointer(size_t index) const {
    return index < values_.size() ? static_cast<const T*>(values_[index]) : nullptr;
  }
  const int64_t* GetInt(size_t index) const { return GetAttrPointer<int64_t>(index); }
  const float* GetFloat(size_t index) const { return GetAttrPointer<float>(index); }
  const bool* GetBool(size_t index) const { return GetAttrPointer<bool>(index); }
  const char* GetStr(size_t index) const { return GetAttrPointer<char>(index); }
  const TypedContinuousVector<int64_t>* GetListInt(size_t index) const {
    return GetAttrPointer<TypedContinuousVector<int64_t>>(index);
  }
  const TypedContinuousVector<float>* GetListFloat(size_t index) const {
    return GetAttrPointer<TypedContinuousVector<float>>(index);
  }

  // Not part of CANN.
  friend void AppendAttribute(RuntimeAttrs& attrs, const void* value) { attrs.values_.push_back(value); }

 private:
  std::vector<const void*> values_;
};

}  // namespace gert
