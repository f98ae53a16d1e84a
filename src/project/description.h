// An operator as msopgen's JSON describes it.
#pragma once

#include <string>
#include <vector>

#include "operator/types.h"

namespace toprope::project {

struct TensorDescription {
  std::string name;
  std::string presence;                     // REQUIRED, OPTIONAL or DYNAMIC.
  std::vector<const op::TypeNames*> types;  // One for each combination.
  std::vector<std::string> formats;         // As many.
};

struct AttributeDescription {
  std::string name;
  bool required;
  std::string type;  // Int, Float, Bool or String.
  bool is_list;
  std::string literal;  // The default, as C++. A list's is in braces.
};

struct Description {
  std::string type;
  std::vector<TensorDescription> inputs;
  std::vector<TensorDescription> outputs;
  std::vector<AttributeDescription> attributes;
};

// Every name in the result is an identifier. A mistake throws an Error that names the field.
std::vector<Description> ReadDescriptions(const std::string& path);

}  // namespace toprope::project
