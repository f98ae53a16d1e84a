// The names that element types and formats have in definitions, kernels and JSON.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "graph/types.h"

namespace toprope::op {

struct TypeNames {
  ge::DataType type;
  std::string_view constant;  // "DT_FLOAT16"
  std::string_view in_kernel;
  std::string_view in_json;
  std::string_view short_name;  // JSON takes it too.
};
std::span<const TypeNames> AllTypes();
// Null for a type that no kernel can take.
const TypeNames* NamesOf(ge::DataType type);
std::string NameOf(ge::DataType type);

struct FormatName {
  ge::Format format;
  std::string_view name;  // "ND"
  bool is_plain;          // Its elements lie in the order of its shape.
};
std::span<const FormatName> AllFormats();
std::string NameOf(ge::Format format);
bool IsPlain(ge::Format format);

uint64_t BytesOf(ge::DataType type, uint64_t elements);

}  // namespace toprope::op
