// Command lines too long for a shell, which build tools pass in a file.
#pragma once

#include "compiler/text.h"

namespace toprope::compiler {

// @FILE stands for the words in FILE, quoted as for a shell.
Strings ExpandResponseFiles(const Strings& arguments);

}  // namespace toprope::compiler
