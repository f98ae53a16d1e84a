// Runs one of the programs in cases/.
#pragma once

#include "support/process.h"

namespace toprope::test {

// From that folder, so that messages name its files briefly.
inline Outcome RunCase(const std::vector<std::string>& arguments, const Environment& environment = {}) {
  std::vector<std::string> command = {"env", "-C", InSource("tests/findings/cases"), FINDING_CASES};
  command.insert(command.end(), arguments.begin(), arguments.end());
  return Scratch().Run(command, environment);
}

}  // namespace toprope::test
