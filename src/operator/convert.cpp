#include <cstring>
#include <type_traits>

#include "operator/types.h"
#include "operator/values.h"
#include "toprope/abi/float16.h"

namespace toprope::op {
namespace {

// Calls `use` with a zero of the C++ type.
template <typename Use>
void WithType(Request& r, ge::DataType type, const Use& use) {
  switch (type) {
    case ge::DT_FLOAT: return use(float{});
    case ge::DT_DOUBLE: return use(double{});
    case ge::DT_FLOAT16: return use(Half{});
    case ge::DT_BF16: return use(Bfloat16{});
    case ge::DT_BOOL: return use(bool{});
    case ge::DT_INT8: return use(int8_t{});
    case ge::DT_INT16: return use(int16_t{});
    case ge::DT_INT32: return use(int32_t{});
    case ge::DT_INT64: return use(int64_t{});
    case ge::DT_UINT8: return use(uint8_t{});
    case ge::DT_UINT16: return use(uint16_t{});
    case ge::DT_UINT32: return use(uint32_t{});
    case ge::DT_UINT64: return use(uint64_t{});
    default: r.Unsupported("with a scalar to convert from or to " + NameOf(type));
  }
}

}  // namespace

std::string Convert(Request& r, const Value& value, ge::DataType to) {
  if (value.type == to) return value.bytes;
  std::string result;
  for (uint64_t i = 0; i < value.elements(); ++i) {
    long double number = 0;  // Holds any 64-bit integer exactly.
    WithType(r, value.type, [&]<typename T>(T source) {
      std::memcpy(static_cast<void*>(&source), &value.bytes[i * sizeof(T)], sizeof(T));
      number = static_cast<std::conditional_t<std::is_class_v<T>, float, T>>(source);
    });
    WithType(r, to, [&]<typename T>(T target) {
      target = T(static_cast<std::conditional_t<std::is_class_v<T>, float, T>>(number));
      result.append(reinterpret_cast<const char*>(&target), sizeof(T));
    });
  }
  return result;
}

}  // namespace toprope::op
