#include <fmt/core.h>

#include "base/settings.h"
#include "toprope/compiler/launch.h"

namespace toprope {

__thread PendingLaunch* pending_launch = nullptr;
__thread int32_t last_launch_result = 0;

void RefuseLaunch(const Kernel& kernel) {
  const char* problem =
      pending_launch == nullptr
          ? "was called like a function; start it with <<<blocks, nullptr, stream>>>"
          : "has no device code: the preprocessor left it, or this launch, out of the device pass";
  ExitWithUsageError(
      fmt::format("the kernel {} ({}:{}) {}", kernel.name, kernel.site.file(), kernel.site.line(), problem));
}

}  // namespace toprope
