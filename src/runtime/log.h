// CANN's log, as ASCEND_GLOBAL_LOG_LEVEL and its sibling variables set it up.
#pragma once

#include <string_view>

#include "acl/acl_base_rt.h"

namespace toprope::runtime {

// Whether the runtime's own messages of this level go anywhere. They do only if a variable asks for a log.
bool Logs(aclLogLevel level);

// Writes one line, unless the level is too low. Safe on any thread.
void Log(aclLogLevel level, std::string_view module, std::string_view message);

}  // namespace toprope::runtime
