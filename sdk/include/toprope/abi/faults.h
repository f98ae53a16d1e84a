// Faults that the inline part of the kernel API detects.
#pragma once

#include <cstdint>

#include "toprope/abi/site.h"

namespace toprope {

// Stops the kernel: `what` is valid Ascend C, but not modelled.
[[noreturn]] void StopUnsupported(const char* what, Site site);

// Stops the kernel: `problem` is something that the API does not allow.
[[noreturn]] void StopBadParameter(const char* problem, const Call& call);

// An argument did not fit its parameter. The run goes on with the narrowed value, as on the chip.
void NoteNarrowed(int64_t given, int64_t kept, int bits, Site site);

void NoteSizeNeverSet(Site bound, Site site);

}  // namespace toprope
