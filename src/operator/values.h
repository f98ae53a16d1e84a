// What the handles of aclnn/acl_meta.h stand for. Everything here needs the runtime's lock.
#pragma once

#include <string>
#include <vector>

#include "aclnn/acl_meta.h"
#include "graph/types.h"
#include "runtime/request.h"

namespace toprope::op {

using runtime::Request;

constexpr aclnnStatus kNullParameter = 161001;
constexpr aclnnStatus kInvalidParameter = 161002;
constexpr aclnnStatus kTilingFailed = 561002;
constexpr aclnnStatus kNoKernel = 561003;

// Refuses the call with a warning, since the program is told and may expect it. `why` follows "fails, as".
[[noreturn]] void Fail(Request& r, aclnnStatus status, const std::string& why, std::string help = "",
                       std::vector<Note> notes = {});

// A tensor on the device, or the values of a scalar or an array on the host.
struct Value {
  enum class Kind : uint8_t {
    kTensor,
    kScalar,
    kIntArray,
    kFloatArray,
    kBoolArray,
    kTensorList,
    kScalarList
  };

  uint64_t elements() const;
  bool IsContiguous() const;

  Kind kind = Kind::kTensor;
  ge::DataType type = ge::DT_UNDEFINED;
  ge::Format format = ge::FORMAT_ND;
  std::vector<int64_t> shape;
  std::vector<int64_t> strides;
  std::vector<int64_t> storage_shape;
  int64_t offset = 0;
  uint64_t address = 0;            // Of its first element.
  std::string bytes;               // Host values.
  std::vector<const void*> items;  // A list's handles.
};

// Refuses the call unless `handle` is a live value of that kind.
const Value& ValueOf(Request& r, const void* handle, Value::Kind kind, const char* name);

// Host values in another type. Refuses the call for a type that is not a real number.
std::string Convert(Request& r, const Value& value, ge::DataType to);

}  // namespace toprope::op
