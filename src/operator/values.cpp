#include "operator/values.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "aclnn/aclnn_base.h"
#include "exe_graph/runtime/shape.h"
#include "operator/types.h"

using namespace toprope;
using namespace toprope::op;
using runtime::Serve;
using ValueKind = Value::Kind;

namespace {

constexpr const char* kKindNames[] = {"aclTensor",    "aclScalar",     "aclIntArray",  "aclFloatArray",
                                      "aclBoolArray", "aclTensorList", "aclScalarList"};

runtime::Handles<Value>& Values() {
  static auto& values = *new runtime::Handles<Value>;
  return values;
}

template <typename Handle>
Handle* Add(Value value) {
  return static_cast<Handle*>(runtime::AddHandle(Values(), std::make_shared<Value>(std::move(value))));
}

template <typename Handle>
Handle* CreateOnHost(ValueKind kind, ge::DataType type, const void* data, uint64_t count,
                     Call call = {__builtin_FUNCTION(), Site::OfCode(__builtin_return_address(0))}) {
  Handle* handle = nullptr;
  Serve(
      [&](Request& r) {
        if (data == nullptr && count > 0) r.RefuseNull("value");
        r.Require(count <= UINT32_MAX && BytesOf(type, 1) > 0, "was given a size or type out of range");
        Value value{.kind = kind, .type = type, .shape = {static_cast<int64_t>(count)}};
        if (count > 0) value.bytes.assign(static_cast<const char*>(data), BytesOf(type, count));
        handle = Add<Handle>(std::move(value));
      },
      call);
  return handle;
}

template <typename Handle, typename Item>
Handle* CreateList(ValueKind kind, const Item* const* items, uint64_t count,
                   Call call = {__builtin_FUNCTION(), Site::OfCode(__builtin_return_address(0))}) {
  Handle* handle = nullptr;
  Serve(
      [&](Request& r) {
        if (items == nullptr && count > 0) r.RefuseNull("value");
        handle = Add<Handle>({.kind = kind, .items = std::vector<const void*>(items, items + count)});
      },
      call);
  return handle;
}

aclnnStatus Destroy(const void* handle, ValueKind kind,
                    Call call = {__builtin_FUNCTION(), Site::OfCode(__builtin_return_address(0))}) {
  return Serve(
      [&](Request& r) {
        if (handle == nullptr) return;
        for (const void* item : ValueOf(r, handle, kind, "its argument").items) Values().erase(item);
        Values().erase(handle);
      },
      call);
}

const Value& TensorOf(Request& r, const aclTensor* tensor) {
  return ValueOf(r, tensor, ValueKind::kTensor, "tensor");
}

void GiveCopy(Request& r, const std::vector<int64_t>& values, int64_t** copy, uint64_t* count) {
  r.Deref(count, "the count") = values.size();
  int64_t*& result = r.Deref(copy, "the result");
  result = new int64_t[values.size()];
  std::ranges::copy(values, result);
}

std::vector<int64_t> Shape(Request& r, const int64_t* lengths, uint64_t rank) {
  if (rank > gert::Shape::kMaxDimNum || (lengths == nullptr && rank > 0))
    Fail(r, kInvalidParameter, fmt::format("its {} axes are null or too many", rank));
  int64_t bytes = 16;
  for (uint64_t axis = 0; axis < rank; ++axis) {
    if (lengths[axis] < 0 || __builtin_mul_overflow(bytes, std::max<int64_t>(lengths[axis], 1), &bytes))
      Fail(r, kInvalidParameter, fmt::format("axis {} has the length {}", axis, lengths[axis]));
  }
  return {lengths, lengths + rank};
}

std::vector<int64_t> DenseStrides(const std::vector<int64_t>& shape) {
  std::vector<int64_t> strides(shape.size(), 1);
  for (size_t axis = shape.size(); axis > 1; --axis) strides[axis - 2] = strides[axis - 1] * shape[axis - 1];
  return strides;
}

}  // namespace

namespace toprope::op {

void Fail(Request& r, aclnnStatus status, const std::string& why, std::string help, std::vector<Note> notes) {
  r.Refuse(status, {.kind = Kind::kBadParameter,
                    .severity = Severity::kWarning,
                    .message = "fails, as " + why,
                    .notes = std::move(notes),
                    .help = std::move(help)});
}

uint64_t Value::elements() const {
  uint64_t count = 1;
  for (const int64_t length : shape) count *= length;
  return count;
}

bool Value::IsContiguous() const {
  const std::vector<int64_t> dense = DenseStrides(shape);
  for (size_t axis = 0; axis < strides.size(); ++axis) {
    if (shape[axis] != 1 && strides[axis] != dense[axis]) return elements() == 0;
  }
  return true;
}

const Value& ValueOf(Request& r, const void* handle, Value::Kind kind, const char* name) {
  if (handle == nullptr) Fail(r, kNullParameter, fmt::format("{} is null", name));
  const auto it = Values().find(handle);
  if (it == Values().end() || it->second->kind != kind) {
    Fail(r, kInvalidParameter,
         fmt::format("{} is no {}, or was destroyed", name, kKindNames[static_cast<int>(kind)]));
  }
  return *it->second;
}

}  // namespace toprope::op

aclTensor* aclCreateTensor(const int64_t* viewDims, uint64_t viewDimsNum, aclDataType dataType,
                           const int64_t* stride, int64_t offset, aclFormat format,
                           const int64_t* storageDims, uint64_t storageDimsNum, void* tensorData) {
  aclTensor* handle = nullptr;
  Serve([&](Request& r) {
    if (offset < 0) Fail(r, kInvalidParameter, "its offset is negative");
    Value tensor{
        .type = dataType == ACL_DT_UNDEFINED ? ge::DT_UNDEFINED : static_cast<ge::DataType>(dataType),
        .format = format == ACL_FORMAT_UNDEFINED ? ge::FORMAT_ND : static_cast<ge::Format>(format),
        .shape = Shape(r, viewDims, viewDimsNum),
        .offset = offset};
    tensor.strides =
        stride != nullptr ? std::vector(stride, stride + viewDimsNum) : DenseStrides(tensor.shape);
    tensor.storage_shape = storageDims != nullptr ? Shape(r, storageDims, storageDimsNum) : tensor.shape;
    tensor.address = reinterpret_cast<uint64_t>(tensorData) + BytesOf(tensor.type, offset);
    handle = Add<aclTensor>(std::move(tensor));
  });
  return handle;
}

aclScalar* aclCreateScalar(void* value, aclDataType dataType) {
  return CreateOnHost<aclScalar>(ValueKind::kScalar, static_cast<ge::DataType>(dataType), value, 1);
}
aclIntArray* aclCreateIntArray(const int64_t* value, uint64_t size) {
  return CreateOnHost<aclIntArray>(ValueKind::kIntArray, ge::DT_INT64, value, size);
}
aclFloatArray* aclCreateFloatArray(const float* value, uint64_t size) {
  return CreateOnHost<aclFloatArray>(ValueKind::kFloatArray, ge::DT_FLOAT, value, size);
}
aclBoolArray* aclCreateBoolArray(const bool* value, uint64_t size) {
  return CreateOnHost<aclBoolArray>(ValueKind::kBoolArray, ge::DT_BOOL, value, size);
}
aclTensorList* aclCreateTensorList(const aclTensor* const* value, uint64_t size) {
  return CreateList<aclTensorList>(ValueKind::kTensorList, value, size);
}
aclScalarList* aclCreateScalarList(const aclScalar* const* value, uint64_t size) {
  return CreateList<aclScalarList>(ValueKind::kScalarList, value, size);
}

aclnnStatus aclDestroyTensor(const aclTensor* tensor) { return Destroy(tensor, ValueKind::kTensor); }
aclnnStatus aclDestroyScalar(const aclScalar* scalar) { return Destroy(scalar, ValueKind::kScalar); }
aclnnStatus aclDestroyIntArray(const aclIntArray* array) { return Destroy(array, ValueKind::kIntArray); }
aclnnStatus aclDestroyFloatArray(const aclFloatArray* array) {
  return Destroy(array, ValueKind::kFloatArray);
}
aclnnStatus aclDestroyBoolArray(const aclBoolArray* array) { return Destroy(array, ValueKind::kBoolArray); }
aclnnStatus aclDestroyTensorList(const aclTensorList* array) {
  return Destroy(array, ValueKind::kTensorList);
}
aclnnStatus aclDestroyScalarList(const aclScalarList* array) {
  return Destroy(array, ValueKind::kScalarList);
}

aclnnStatus aclGetViewShape(const aclTensor* tensor, int64_t** viewDims, uint64_t* viewDimsNum) {
  return Serve([&](Request& r) { GiveCopy(r, TensorOf(r, tensor).shape, viewDims, viewDimsNum); });
}
aclnnStatus aclGetStorageShape(const aclTensor* tensor, int64_t** storageDims, uint64_t* storageDimsNum) {
  return Serve(
      [&](Request& r) { GiveCopy(r, TensorOf(r, tensor).storage_shape, storageDims, storageDimsNum); });
}
aclnnStatus aclGetViewStrides(const aclTensor* tensor, int64_t** stridesValue, uint64_t* stridesNum) {
  return Serve([&](Request& r) { GiveCopy(r, TensorOf(r, tensor).strides, stridesValue, stridesNum); });
}
aclnnStatus aclGetViewOffset(const aclTensor* tensor, int64_t* offset) {
  return Serve([&](Request& r) { r.Deref(offset, "offset") = TensorOf(r, tensor).offset; });
}
aclnnStatus aclGetFormat(const aclTensor* tensor, aclFormat* format) {
  return Serve(
      [&](Request& r) { r.Deref(format, "format") = static_cast<aclFormat>(TensorOf(r, tensor).format); });
}
aclnnStatus aclGetDataType(const aclTensor* tensor, aclDataType* dataType) {
  return Serve([&](Request& r) {
    r.Deref(dataType, "dataType") = static_cast<aclDataType>(TensorOf(r, tensor).type);
  });
}

// Operators load on first use, and the configuration holds only the chip's debugging switches.
aclnnStatus aclnnInit(const char* /*configPath*/) { return OK; }
aclnnStatus aclnnFinalize() { return OK; }
