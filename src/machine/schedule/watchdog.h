// Turns a kernel that crashes or never ends into a finding at its line.
#pragma once

namespace toprope {

// Call on every thread before it runs a core. Signals that arrive outside a kernel go to the handlers that
// the program had before. The watchdog runs on the thread's processor time, so it costs nothing while the
// thread sleeps or a debugger holds it.
void WatchThisThread();

}  // namespace toprope
