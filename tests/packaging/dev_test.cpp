#include <gmock/gmock.h>

#include "support/process.h"

namespace toprope::test {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

TEST(Dev, RefusesBadArgumentsBeforeBuilding) {
  const Scratch scratch;
  const std::string dev = InSource("dev");
  scratch.Write("file", "");
  EXPECT_THAT(scratch.Run({dev, "frobnicate"}).err, HasSubstr("usage: ./dev"));
  EXPECT_THAT(scratch.Run({dev, "install"}).err, HasSubstr("install takes one folder"));
  EXPECT_THAT(scratch.Run({dev, "install", "file"}).err, HasSubstr("file is not a folder"));
  EXPECT_THAT(scratch.Run({dev, "install", "a:b"}).err, HasSubstr("cannot hold a folder"));
  EXPECT_THAT(scratch.Run({dev, "bench", "nothing"}).err, HasSubstr("no benchmark area 'nothing'"));
}

TEST(Dev, NamesAndInstallsOnlyTheMissingPackages) {
  const Scratch scratch;
  scratch.Write("bin/dpkg-query",
                "#!/bin/sh\ncase $4 in mold) exit 1;; libfmt-dev) echo rc;; *) echo ii;; esac\n");
  scratch.Write("bin/apt-get", "#!/bin/sh\necho \"$*\" >>requests\nexit 1\n");
  scratch.Write("bin/sudo", "#!/bin/sh\nexec \"$@\"\n");
  const Outcome outcome =
      scratch.Shell("chmod +x bin/*; PATH=$PWD/bin:$PATH \"$DEV\" demo", {{"DEV", InSource("dev")}});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.err,
            "dev: installing missing packages: libfmt-dev mold\n"
            "dev: error: could not install: libfmt-dev mold\n");
  EXPECT_THAT(scratch.Read("requests"), EndsWith("install -qq --no-install-recommends libfmt-dev mold\n"));
}

}  // namespace
}  // namespace toprope::test
