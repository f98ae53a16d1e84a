#include <gmock/gmock.h>

#include "support/process.h"

namespace toprope::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Install : public testing::Test {
 protected:
  Outcome InstallIn(const std::string& folder) const {
    return scratch_.Run({InSource("cmake/install_tree.sh"), Staged(".."), folder});
  }

  Outcome Bash(const std::string& script) const {
    return scratch_.Run({"bash", "-euc", script}, {{"EXAMPLE", InSource("examples/hello_world")}});
  }

  Scratch scratch_;
};

TEST_F(Install, TheTreeWorksAfterAMoveAndNamesNoOtherPlace) {
  ASSERT_EQ(InstallIn("first").status, 0);
  const Outcome built = Bash(R"(
    mv first '昇腾 tools'
    source '昇腾 tools/bin/setenv.bash'
    cmake -S "$EXAMPLE" -B build && cmake --build build
    env -i build/hello_world
    env -i ldd build/hello_world "$ASCEND_HOME_PATH/bin/toprope")");
  ASSERT_EQ(built.status, 0) << built;
  EXPECT_THAT(built.out, HasSubstr("Hello from core 7 of 8"));
  EXPECT_THAT(built.out, HasSubstr("昇腾 tools/lib64/libtoprope.so"));
  EXPECT_THAT(built.out, Not(HasSubstr(Staged())));

  EXPECT_EQ(Bash("find '昇腾 tools' -xtype l -o -lname '/*'").out, "");
  EXPECT_EQ(scratch_.Run({"grep", "-rlIF", InSource(""), "昇腾 tools"}).out, "");
}

TEST_F(Install, AFileInTheWayStopsItBeforeAnyChange) {
  scratch_.Write("cann/set_env.sh", "mine");
  scratch_.Write("cann/lib64", "a file where a folder must go");
  const Outcome outcome = InstallIn("cann");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("  set_env.sh\n"));
  EXPECT_THAT(outcome.err, HasSubstr("  lib64\n"));
  EXPECT_EQ(scratch_.Read("cann/set_env.sh"), "mine");
  EXPECT_EQ(Bash("ls -A cann").out, "lib64\nset_env.sh\n");
}

TEST_F(Install, AnUpgradeReplacesOnlyItsOwnFiles) {
  scratch_.Write("tree/bin/my_tool", "mine");
  scratch_.Write("tree/set_env.sh", "old");
  scratch_.Write("tree/include/withdrawn.h", "old");
  scratch_.Write("tree/share/toprope/manifest.txt",
                 "include/withdrawn.h\nset_env.sh\nshare/toprope/manifest.txt\n");
  for (int round = 0; round < 2; ++round) {
    const Outcome outcome = InstallIn("tree");
    ASSERT_EQ(outcome.status, 0) << outcome;
  }
  EXPECT_EQ(scratch_.Read("tree/bin/my_tool"), "mine");
  EXPECT_EQ(scratch_.Read("tree/set_env.sh"), ReadFile(Staged("set_env.sh")));
  EXPECT_FALSE(scratch_.Has("tree/include/withdrawn.h"));
}

TEST(SetEnv, PutsItsFoldersFirstAndOnlyOnce) {
  const std::string home = std::filesystem::canonical(Staged());
  const Outcome outcome = Scratch().Shell(R"(
    PATH=/usr/bin:$PATH
    source "$ASCEND_HOME_PATH/set_env.sh"
    printenv ASCEND_HOME_PATH ASCEND_OPP_PATH PATH LD_LIBRARY_PATH)",
                                          {{"PATH", "/bin"}, {"LD_LIBRARY_PATH", ""}});
  EXPECT_EQ(outcome.out, home + "\n" + home + "/opp\n" + home + "/bin:/usr/bin:/bin\n" + home + "/lib64\n");
}

TEST(Stage, LinksUnderCannsLibraryNamesWithPlainGxx) {
  const Scratch scratch;
  scratch.Write("main.cpp",
                "#include \"acl/acl.h\"\nint main() { return aclInit(nullptr) + aclFinalize(); }\n");
  const Outcome outcome = scratch.Shell(R"(
    home=$ASCEND_HOME_PATH
    g++ -c main.cpp -I"$home/runtime/include"
    for library in -lascendcl -lacl_rt -ltiling_api "$home/lib64/libascendc_runtime.a"; do
      g++ main.o -L"$home/$(uname -m)-linux/lib64" "$library" && ./a.out || exit
    done)");
  EXPECT_EQ(outcome.status, 0) << outcome;
}

}  // namespace
}  // namespace toprope::test
