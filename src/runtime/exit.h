// What the runtime does as the process exits.
#pragma once

namespace toprope::runtime {

// Arranges that queued work finishes, or is stopped, before the program's static objects go.
void SettleStreamsAtExit();

}  // namespace toprope::runtime
