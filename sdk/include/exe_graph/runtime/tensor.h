// A tensor as an operator's host functions see it.
#pragma once

#include "exe_graph/runtime/shape.h"
#include "graph/types.h"

namespace gert {

struct StorageFormat {
  explicit StorageFormat(ge::Format format = ge::FORMAT_ND) : format_(format) {}
  ge::Format GetOriginFormat() const { return format_ == ge::FORMAT_FRACTAL_NZ ? ge::FORMAT_ND : format_; }
  ge::Format GetStorageFormat() const { return format_; }

 private:
  ge::Format format_;
};

class CompileTimeTensorDesc {
 public:
  CompileTimeTensorDesc(ge::DataType type, ge::Format format) : type_(type), format_(format) {}

  ge::DataType GetDataType() const { return type_; }
  void SetDataType(ge::DataType type) { type_ = type; }
  const StorageFormat& GetFormat() const { return format_; }
  ge::Format GetOriginFormat() const { return format_.GetOriginFormat(); }
  ge::Format GetStorageFormat() const { return format_.GetStorageFormat(); }

 private:
  ge::DataType type_;
  StorageFormat format_;
};

class Tensor : public CompileTimeTensorDesc {
 public:
  Tensor(const StorageShape& shape, ge::DataType type, ge::Format format, const void* host_data)
      : CompileTimeTensorDesc(type, format), shape_(shape), host_data_(host_data) {}

  const StorageShape& GetShape() const { return shape_; }
  const Shape& GetOriginShape() const { return shape_.GetOriginShape(); }
  const Shape& GetStorageShape() const { return shape_.GetStorageShape(); }
  Shape& MutableOriginShape() { return shape_.MutableOriginShape(); }
  Shape& MutableStorageShape() { return shape_.MutableStorageShape(); }
  int64_t GetShapeSize() const { return GetStorageShape().GetShapeSize(); }
  // In bytes.
  size_t GetSize() const;

  // Null unless the input is declared with ValueDepend or Scalar: any other lies on the device.
  const void* GetAddr() const { return host_data_; }
  template <typename T>
  const T* GetData() const {
    return static_cast<const T*>(host_data_);
  }

 private:
  StorageShape shape_;
  const void* host_data_;
};

}  // namespace gert
