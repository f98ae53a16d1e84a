#include "operator/types.h"

#include "exe_graph/runtime/tensor.h"
#include "graph/utils/type_utils.h"

namespace toprope::op {
namespace {

constexpr TypeNames kTypes[] = {
    {ge::DT_FLOAT, "DT_FLOAT", "float", "float32", "fp32"},
    {ge::DT_FLOAT16, "DT_FLOAT16", "half", "float16", "fp16"},
    {ge::DT_BF16, "DT_BF16", "bfloat16_t", "bfloat16", "bf16"},
    {ge::DT_DOUBLE, "DT_DOUBLE", "double", "float64", "fp64"},
    {ge::DT_INT4, "DT_INT4", "AscendC::int4b_t", "int4"},
    {ge::DT_INT8, "DT_INT8", "int8_t", "int8"},
    {ge::DT_INT16, "DT_INT16", "int16_t", "int16"},
    {ge::DT_INT32, "DT_INT32", "int32_t", "int32"},
    {ge::DT_INT64, "DT_INT64", "int64_t", "int64"},
    {ge::DT_UINT8, "DT_UINT8", "uint8_t", "uint8"},
    {ge::DT_UINT16, "DT_UINT16", "uint16_t", "uint16"},
    {ge::DT_UINT32, "DT_UINT32", "uint32_t", "uint32"},
    {ge::DT_UINT64, "DT_UINT64", "uint64_t", "uint64"},
    {ge::DT_BOOL, "DT_BOOL", "bool", "bool"},
    {ge::DT_COMPLEX32, "DT_COMPLEX32", "complex32", "complex32"},
    {ge::DT_COMPLEX64, "DT_COMPLEX64", "complex64", "complex64"},
};

constexpr FormatName kFormats[] = {
    {ge::FORMAT_ND, "ND", true},
    {ge::FORMAT_NCHW, "NCHW", true},
    {ge::FORMAT_NHWC, "NHWC", true},
    {ge::FORMAT_HWCN, "HWCN", true},
    {ge::FORMAT_NCL, "NCL", true},
    {ge::FORMAT_NCDHW, "NCDHW", true},
    {ge::FORMAT_NDHWC, "NDHWC", true},
    {ge::FORMAT_DHWCN, "DHWCN", true},
    {ge::FORMAT_NC1HWC0, "NC1HWC0", false},
    {ge::FORMAT_NDC1HWC0, "NDC1HWC0", false},
    {ge::FORMAT_FRACTAL_Z, "FRACTAL_Z", false},
    {ge::FORMAT_FRACTAL_Z_3D, "FRACTAL_Z_3D", false},
    {ge::FORMAT_FRACTAL_NZ, "FRACTAL_NZ", false},
};

const FormatName* Find(ge::Format format) {
  for (const FormatName& entry : kFormats) {
    if (entry.format == format) return &entry;
  }
  return nullptr;
}

}  // namespace

std::span<const TypeNames> AllTypes() { return kTypes; }
std::span<const FormatName> AllFormats() { return kFormats; }

const TypeNames* NamesOf(ge::DataType type) {
  for (const TypeNames& names : kTypes) {
    if (names.type == type) return &names;
  }
  return nullptr;
}

std::string NameOf(ge::DataType type) {
  return NamesOf(type) != nullptr ? std::string(NamesOf(type)->constant) : "type " + std::to_string(type);
}

std::string NameOf(ge::Format format) {
  return Find(format) != nullptr ? std::string(Find(format)->name) : std::to_string(format);
}

bool IsPlain(ge::Format format) { return Find(format) != nullptr && Find(format)->is_plain; }

uint64_t BytesOf(ge::DataType type, uint64_t elements) {
  const int size = ge::GetSizeByDataType(type);
  if (size > ge::kDataTypeSizeBitOffset) return (elements * (size - ge::kDataTypeSizeBitOffset) + 7) / 8;
  return size < 0 ? 0 : elements * size;
}

}  // namespace toprope::op

size_t gert::Tensor::GetSize() const { return toprope::op::BytesOf(GetDataType(), GetShapeSize()); }

bool ge::TypeUtils::GetDataTypeLength(DataType type, uint32_t& bytes) {
  const int size = GetSizeByDataType(type);
  if (size < 0 || size > kDataTypeSizeBitOffset) return false;
  bytes = size;
  return true;
}

ge::AscendString ge::TypeUtils::DataTypeToAscendString(DataType type) {
  return toprope::op::NameOf(type).c_str();
}

ge::AscendString ge::TypeUtils::FormatToAscendString(Format format) {
  return toprope::op::NameOf(format).c_str();
}
