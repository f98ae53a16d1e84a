#include "compiler/options.h"

#include <gmock/gmock.h>

#include "compiler/system.h"
#include "support/process.h"

namespace toprope::compiler {
namespace {

using ::testing::Contains;
using ::testing::Not;

TEST(Options, OptimiseAndKeepLineTablesUnlessTold) {
  EXPECT_THAT(ParseOptions({"-g0", "-std=c++11"}).code_flags,
              ::testing::IsSupersetOf({"-O1", "-g1", "-std=gnu++17"}));
  const Options debug = ParseOptions({"-O0", "-g", "-std=c++20", "-fsanitize=address"});
  EXPECT_THAT(debug.code_flags, ::testing::IsSupersetOf({"-O0", "-g", "-std=c++20"}));
  EXPECT_THAT(debug.code_flags, Not(Contains("-fsanitize=address")));
}

TEST(Options, ChooseAChip) {
  EXPECT_EQ(ParseOptions({"--soc", "ascend910b4"}).chip->name, "Ascend910B4");
  EXPECT_EQ(ParseOptions({"--npu-arch=dav-2201", "--npu-soc=Ascend910B3"}).chip->name, "Ascend910B3");
  EXPECT_EQ(ParseOptions({"--npu-soc=Ascend910B3", "--npu-arch=dav-2002"}).chip->name, "Ascend310P3");
  EXPECT_TRUE(ParseOptions({"--cce-aicore-arch=dav-c220-cube"}).cube_only);
  EXPECT_THROW(ParseOptions({"--npu-arch=dav-3510"}), Error);
  EXPECT_THROW(ParseOptions({"--soc"}), Error);
}

TEST(Options, ReadTheKernelsSwitches) {
  EXPECT_TRUE(ParseOptions({}).auto_sync);
  EXPECT_FALSE(ParseOptions({"--cce-auto-sync=off"}).auto_sync);
  EXPECT_TRUE(ParseOptions({"--cce-auto-sync=off", "--cce-auto-sync"}).auto_sync);
  EXPECT_THROW(ParseOptions({"--cce-auto-sync=no"}), Error);
  EXPECT_FALSE(ParseOptions({"--cce-disable-asc-reserved-ubuf"}).reserves_ub);
}

TEST(Options, TellSourcesFromLinkerInputs) {
  const Options options =
      ParseOptions({"a.cpp", "-mllvm", "-cce-x", "-xcce", "b.cpp", "c.o", "-x", "none", "d.asc"});
  std::vector<Language> languages;
  for (const Input& input : options.inputs) languages.push_back(input.language);
  EXPECT_THAT(languages, ::testing::ElementsAre(Language::kCxx, Language::kAscendC, Language::kNone,
                                                Language::kAscendC));
}

TEST(Options, ExpandResponseFiles) {
  const test::Scratch scratch;
  const Options options =
      ParseOptions({"@" + scratch.Write("flags", "\xEF\xBB\xBF-I\"a b\"\r\n-DX=\\\"y\\\" -DZ -UZ")});
  EXPECT_EQ(options.include_folders, Strings{"a b"});
  EXPECT_EQ(options.macros, (std::map<std::string, std::string>{{"X", "\"y\""}}));
}

}  // namespace
}  // namespace toprope::compiler
