// One compiled form of an operator's kernel: for a chip, a combination of types and a tiling key.
#pragma once

#include <optional>

#include "chip/chip.h"
#include "operator/values.h"
#include "toprope/abi/kernel.h"
#include "toprope/abi/operator.h"

namespace toprope::op {

// The name under which bin/toprope compiles a variant. Its arguments are the bundle's file, the library to
// write, the chip, the key, a TemplateChoice's three fields, and -D flags.
constexpr const char* kVariantCompiler = "toprope-operator-kernel";

// What GET_TPL_TILING_KEY was given.
struct TemplateChoice {
  std::string arguments;    // "half, 8, 1"
  std::string kernel_type;  // The number of a KernelMetaType, or empty.
  std::string tiling_struct;
};

// What this thread's calls of GET_TPL_TILING_KEY have noted. A tiling function starts with it empty.
struct TemplateNotes {
  std::map<uint64_t, TemplateChoice> choices;
  std::string refusal;
};
TemplateNotes& ThisThreadsTemplateNotes();

struct Variant {
  const Chip& chip;
  uint64_t key;
  TemplateChoice choice;
  std::vector<std::string> macros;
};

// Compiles it on first use, or refuses the call.
const Kernel& KernelOf(Request& r, const BuiltOperator& built, const Variant& variant);

}  // namespace toprope::op
