#include "graph/tensor.h"
#include "graph/types.h"

namespace ge {

int GetSizeByDataType(DataType type) {
  switch (type) {
    case DT_UINT1: return kDataTypeSizeBitOffset + 1;
    case DT_INT2:
    case DT_UINT2: return kDataTypeSizeBitOffset + 2;
    case DT_INT4:
    case DT_FLOAT4_E2M1:
    case DT_FLOAT4_E1M2: return kDataTypeSizeBitOffset + 4;
    case DT_FLOAT6_E3M2:
    case DT_FLOAT6_E2M3: return kDataTypeSizeBitOffset + 6;
    case DT_INT8:
    case DT_UINT8:
    case DT_BOOL:
    case DT_QINT8:
    case DT_QUINT8:
    case DT_DUAL_SUB_INT8:
    case DT_DUAL_SUB_UINT8:
    case DT_HIFLOAT8:
    case DT_FLOAT8_E5M2:
    case DT_FLOAT8_E4M3FN:
    case DT_FLOAT8_E8M0: return 1;
    case DT_FLOAT16:
    case DT_BF16:
    case DT_INT16:
    case DT_UINT16:
    case DT_QINT16:
    case DT_QUINT16: return 2;
    case DT_FLOAT:
    case DT_INT32:
    case DT_UINT32:
    case DT_QINT32:
    case DT_COMPLEX32: return 4;
    case DT_DUAL: return 5;
    case DT_DOUBLE:
    case DT_INT64:
    case DT_UINT64:
    case DT_COMPLEX64:
    case DT_RESOURCE:
    case DT_VARIANT: return 8;
    case DT_COMPLEX128: return 16;
    default: return -1;
  }
}

uint32_t Shape::SetDim(size_t axis, int64_t length) {
  if (axis >= dims_.size()) return UINT32_MAX;
  dims_[axis] = length;
  return 0;
}

int64_t Shape::GetShapeSize() const {
  int64_t elements = dims_.empty() ? 0 : 1;
  for (const int64_t length : dims_) {
    if (length < 0) return -1;
    if (__builtin_mul_overflow(elements, length, &elements)) return 0;
  }
  return elements;
}

}  // namespace ge
