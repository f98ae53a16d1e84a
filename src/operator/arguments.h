// The arguments of one call of an operator, checked against its definition.
#pragma once

#include <deque>

#include "operator/signature.h"
#include "operator/values.h"

namespace toprope::op {

// One input or output. It has no tensor if it is optional and absent, and any number if it is dynamic.
struct Operand {
  std::vector<Value> tensors;
  bool is_list = false;
  bool is_cleared = false;  // Before the kernel runs.
  std::string name;
};

class Arguments {
 public:
  // Refuses the call if an argument is missing, or the definition has no combination for them.
  Arguments(Request& r, const ops::OpDef& definition, const Signature& signature, const void* const* given);
  Arguments(const Arguments&) = delete;
  Arguments& operator=(const Arguments&) = delete;

  std::vector<Operand> operands;  // In the order of the signature's parameters.
  size_t combination = 0;
  OperatorNode node;  // For the tiling function. It points into this object.

 private:
  void AddAttribute(Request& r, const AttributeFacts& attribute, const void* given);

  std::deque<std::vector<char>> attribute_bytes_;
  std::deque<gert::ContinuousVector> attribute_lists_;
};

}  // namespace toprope::op
