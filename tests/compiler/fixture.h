// A scratch folder in which to use the compiler as a user does.
#pragma once

#include <gmock/gmock.h>

#include <string>

#include "support/process.h"

namespace toprope::test {

using ::testing::HasSubstr;
using ::testing::Not;

class Compiler : public ::testing::Test, protected Scratch {
 protected:
  // Copies a file from the programs folder.
  void Take(const std::string& name) const {
    Write(name, ReadFile(InSource("tests/compiler/programs/" + name)));
  }

  // The output of a script that must succeed in silence.
  std::string Output(const std::string& script, const Environment& environment = {}) const {
    const Outcome outcome = Shell(script, environment);
    EXPECT_EQ(outcome.status, 0) << script << "\n" << outcome;
    EXPECT_EQ(outcome.err, "") << script;
    return outcome.out;
  }

  // What the compiler says of a file that it must reject.
  std::string Rejection(const std::string& source) const {
    Write("k.asc", source);
    const Outcome outcome = Shell("bisheng -c k.asc", {{"LC_ALL", "C"}});
    EXPECT_EQ(outcome.status, 1) << outcome;
    EXPECT_FALSE(Has("k.o"));
    return outcome.err;
  }
};

// A main() that runs `launches`, which may use `stream`.
inline std::string MainThatRuns(const std::string& launches) {
  return "\n#include \"acl/acl.h\"\nint main() { aclInit(nullptr); aclrtSetDevice(0); aclrtStream stream; "
         "aclrtCreateStream(&stream); " +
         launches +
         "; aclrtSynchronizeStream(stream); aclrtDestroyStream(stream); aclrtResetDevice(0); aclFinalize(); "
         "}\n";
}

}  // namespace toprope::test
