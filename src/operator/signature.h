// An operator's parameters on one chip, with every combination of types and formats written out.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "chip/chip.h"
#include "register/op_def.h"

namespace toprope::op {

// The definition contradicts itself.
struct BadDefinition : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Parameter : ParameterFacts {
  bool is_output = false;
  std::optional<size_t> same_as;  // The input of the same name, which this output overwrites.
};

struct Signature {
  // Throws BadDefinition.
  Signature(const ops::OpDef& definition, const ChipFacts& chip);

  size_t combinations() const { return parameters.front().types.size(); }
  // -D flags for DTYPE_X, ORIG_DTYPE_X and FORMAT_X.
  std::vector<std::string> MacrosOf(size_t combination) const;
  // Throws BadDefinition if there is no such input.
  size_t IndexOfInput(const ge::AscendString& name) const;

  std::vector<Parameter> parameters;  // Inputs, then outputs. All have equally many types and formats.
};

// Null unless an AddConfig names the chip's family.
const ChipFacts* ConfigFor(const ops::OpDef& definition, const Chip& chip);

// What OP_ADD has registered in this process.
std::vector<const OperatorEntry*> RegisteredOperators();

std::string UpperCase(std::string text);

}  // namespace toprope::op
