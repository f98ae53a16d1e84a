#include "fixture.h"

namespace toprope::test {
namespace {

// A private cache, and a compiler that counts its calls.
class Cache : public Compiler {
 protected:
  Cache() {
    Write("counting-g++", "#!/bin/sh\necho >> \"$0.calls\"\nexec g++ \"$@\"\n");
    Write("counting-g++.calls", "");
    std::filesystem::permissions(Path("counting-g++"), std::filesystem::perms::owner_all);
    Write("src/main.cpp", "#include \"value.h\"\nint main() { return VALUE; }\n");
  }

  Environment Variables() const {
    return {{"TOPROPE_CACHE", Path("cache")}, {"TOPROPE_CXX", Path("counting-g++")}};
  }
  int Value(const std::string& flags = "") const {
    return Shell("toprope run src/main.cpp -Ifirst -Isecond " + flags, Variables()).status;
  }
  size_t Calls() const { return Read("counting-g++.calls").size(); }
};

TEST_F(Cache, ReusesAResultUntilSomethingThatMadeItChanges) {
  Write("second/value.h", "#define VALUE (10 + EXTRA)\n#ifndef EXTRA\n#define EXTRA 0\n#endif\n");
  EXPECT_EQ(Value(), 10);
  const size_t calls = Calls();
  Write("src/unrelated.txt", "");
  EXPECT_EQ(Value(), 10);
  EXPECT_EQ(Calls(), calls);
  EXPECT_EQ(Value("-DEXTRA=1"), 11);

  // The same size and the same date.
  Output("cp -p second/value.h old; sed -i s/10/20/ second/value.h; touch -r old second/value.h");
  EXPECT_EQ(Value(), 20);
}

TEST_F(Cache, NoticesAHeaderThatNowComesFirst) {
  Write("second/value.h",
        "#if __has_include(<sub/extra.h>)\n#define VALUE 11\n#else\n#define VALUE 10\n#endif\n");
  EXPECT_EQ(Value(), 10);
  Write("second/sub/extra.h", "");
  EXPECT_EQ(Value(), 11);
  Write("first/value.h", "#define VALUE 12\n");
  EXPECT_EQ(Value(), 12);
  Write("src/value.h", "#define VALUE 13\n");
  EXPECT_EQ(Value(), 13);
}

TEST_F(Cache, NeverReusesTheTime) {
  Write("second/value.h", "#define VALUE sizeof(__TIME__)\n");
  EXPECT_EQ(Value(), 9);
  const size_t calls = Calls();
  EXPECT_EQ(Value(), 9);
  EXPECT_GT(Calls(), calls);
}

TEST_F(Cache, ServesManyProcessesAtOnce) {
  Write("k.asc", "#include \"kernel_operator.h\"\n#include <cstdio>\nint main() { std::puts(\"ran\"); }\n");
  EXPECT_EQ(Output("for i in 1 2 3; do toprope run k.asc & done; wait", Variables()), "ran\nran\nran\n");
  EXPECT_EQ(Output("ls cache/*.entry.*/*.gch | wc -l"), "1\n");
}

TEST_F(Cache, DropsOldEntriesBeyondItsLimitAndNothingElse) {
  Write("cache/notes/mine.txt", "keep");
  Write("second/value.h", "#define VALUE 0\n");
  EXPECT_EQ(Output(R"(toprope run src/main.cpp -Isecond
                      touch -h -d yesterday cache/*
                      TOPROPE_CACHE_MIB=0 toprope cc -c src/main.cpp -Isecond -DOTHER
                      ls -d cache/*.entry.* | wc -l)",
                   Variables()),
            "1\n");
  EXPECT_EQ(Read("cache/notes/mine.txt"), "keep");
}

TEST_F(Compiler, RepeatsWarningsFromTheCache) {
  Write("k.asc", "#warning careful\n");
  EXPECT_THAT(Shell("bisheng -c k.asc").err, HasSubstr("careful"));
  EXPECT_THAT(Shell("bisheng -c k.asc").err, HasSubstr("careful"));
}

TEST_F(Compiler, PrecompilesNoHeaderPastAMacroThatChangesIt) {
  const std::string rest = "#include \"kernel_operator.h\"\nstatic_assert(!toprope::kPrints);\n";
  Write("sure.asc", "#define ASCENDC_DUMP 0\n" + rest);
  Write("unsure.asc", "#if 1\n#define ASCENDC_DUMP 0\n#endif\n" + rest);
  Write("indirect.asc", "#define QUIET 1\n#define ASCENDC_DUMP (1 - QUIET)\n" + rest);
  Output("bisheng -fsyntax-only sure.asc unsure.asc indirect.asc");
}

TEST_F(Compiler, AcceptsANameThatOnlyThePrecompiledHeadersDeclare) {
  Write("k.asc", "#include <vector>\n#include \"kernel_operator.h\"\nnamespace std { int gcd; }\n");
  Output("bisheng -fsyntax-only k.asc");
}

}  // namespace
}  // namespace toprope::test
