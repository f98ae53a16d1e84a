// The TOPROPE_* variables, read once.
#pragma once

#include <string>
#include <string_view>

namespace toprope {

struct Settings {
  std::string soc;       // TOPROPE_SOC; empty for the default.
  unsigned threads;      // TOPROPE_THREADS, or the processors that this process may use.
  bool check;            // False with TOPROPE_CHECK=0.
  bool check_unused;     // True with TOPROPE_CHECK_UNUSED=1.
  std::string report;    // TOPROPE_REPORT
  std::string suppress;  // TOPROPE_SUPPRESS
  double timeout_s;      // TOPROPE_TIMEOUT
  bool zero_memory;      // True with TOPROPE_ZERO_MEMORY=1.
};

// Ends the process with a message if a variable holds nonsense.
const Settings& GetSettings();

[[noreturn]] void ExitWithUsageError(std::string_view message);

}  // namespace toprope
