// kernel<<<configuration>>>(arguments)
#pragma once

#include <vector>

#include "compiler/source/edits.h"
#include "compiler/source/tokens.h"

namespace toprope::compiler {

struct Launch {
  size_t callee;  // Its first token.
  size_t open;    // The "<<" of <<<.
  size_t close;   // The first '>' of >>>, or kNone if the launch is malformed.
};

std::vector<Launch> FindLaunches(const Tokens& tokens);

// Makes it (PendingLaunch(configuration), kernel(arguments)), so C++ itself picks the overload.
// With `has_value`, the expression is the launch's aclError.
void RewriteLaunch(const Tokens& tokens, const Launch& launch, bool has_value, Edits& edits);

// The first token of the name, perhaps qualified, that ends at `last`.
size_t StartOfName(const Tokens& tokens, size_t last);

}  // namespace toprope::compiler
