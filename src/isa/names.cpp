#include "isa/names.h"

#include <fmt/core.h>

#include <array>

namespace toprope {

std::string_view NameOf(Space space) {
  static constexpr std::array kNames = {"GM", "UB", "L1", "L0A", "L0B", "L0C", "BT", "FB", "no memory"};
  return kNames[static_cast<size_t>(space)];
}

std::string_view NameOf(Pipe pipe) {
  static constexpr std::array kNames = {"S", "V", "M", "MTE1", "MTE2", "MTE3", "ALL", "FIX"};
  return kNames[static_cast<size_t>(pipe)];
}

std::string_view NameOf(DataType type) {
  static constexpr std::array kNames = {"int4b_t",    "int8_t",   "uint8_t", "int16_t",  "uint16_t",
                                        "int32_t",    "uint32_t", "int64_t", "uint64_t", "half",
                                        "bfloat16_t", "float",    "bool",    "this type"};
  return kNames[static_cast<size_t>(type)];
}

std::string NameOf(Event event) { return fmt::format("{}_{}", NameOf(event.from), NameOf(event.to)); }

std::string NameOf(CoreId id) { return fmt::format("{} core {}", id.is_cube ? "cube" : "vector", id.number); }

std::string NameOf(TypeSet types) {
  std::string names;
  for (int code = 0; code < static_cast<int>(DataType::kOther); ++code) {
    const auto type = static_cast<DataType>(code);
    if (types.contains(type)) names += fmt::format("{}{}", names.empty() ? "" : ", ", NameOf(type));
  }
  return names;
}

std::string Describe(const Call& call, const Access& access) {
  const uint64_t bytes = access.layout.TouchedBytes();
  return fmt::format("{} {} {} byte{} of {}", call.api, access.writes() ? "writes" : "reads", bytes,
                     bytes == 1 ? "" : "s", NameOf(access.view->space));
}

}  // namespace toprope
