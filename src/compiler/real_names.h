// Names that tutorials and other platforms teach but CANN does not have.
#pragma once

#include <string_view>

#include "compiler/text.h"

namespace toprope::compiler {

// Advice for the host compiler's error `message` about the line `source`.
Strings RealSpellings(std::string_view message, std::string_view source);

}  // namespace toprope::compiler
