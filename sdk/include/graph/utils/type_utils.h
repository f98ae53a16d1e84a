// The sizes and names of element types and formats.
#pragma once

#include <string>

#include "graph/ascend_string.h"
#include "graph/types.h"

namespace ge {

class TypeUtils {
 public:
  // False for a type that is no whole number of bytes.
  static bool GetDataTypeLength(DataType type, uint32_t& bytes);
  static AscendString DataTypeToAscendString(DataType type);
  static AscendString FormatToAscendString(Format format);
  static std::string DataTypeToSerialString(DataType type) {
    return DataTypeToAscendString(type).GetString();
  }
  static std::string FormatToSerialString(Format format) { return FormatToAscendString(format).GetString(); }
};

}  // namespace ge
