// Variables that live in a core's memories or belong to one core.
#pragma once

#include <set>
#include <string>

#include "compiler/source/edits.h"
#include "compiler/source/unit.h"

namespace toprope::compiler {

// Makes device functions reach arrays declared __ubuf__ (and the like), and __BLOCK_LOCAL__ variables, in
// the running core's storage.
void PlaceCoreVariables(const Unit& unit, Edits& edits);

// The variables at namespace scope that are declared __gm__, of which all passes share one copy.
std::set<std::string> GlobalMemoryVariables(const Unit& unit);

}  // namespace toprope::compiler
