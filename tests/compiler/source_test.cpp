#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "compiler/source/restrictions.h"
#include "compiler/source/rewrite.h"
#include "support/process.h"

namespace toprope::compiler {
namespace {

using ::testing::ElementsAre;

Strings Callees(const std::string& statements) {
  const Unit unit("void F() { " + statements + " }");
  Strings callees;
  for (const Launch& launch : unit.launches) callees.push_back(unit.tokens.Spell(launch.callee, launch.open));
  return callees;
}

// "name" for a definition and "name;" for a declaration, after a letter for its side.
Strings Functions(const std::string& source) {
  const Unit unit(source);
  Strings names;
  for (const Function& function : unit.outline.functions) {
    names.push_back(std::string(1, "HDBK"[static_cast<int>(function.side)]) + " " +
                    std::string(unit.NameOf(function)) + (function.body == kNone ? ";" : ""));
  }
  return names;
}

TEST(Tokens, FollowLineMarkersAndRawStrings) {
  const Tokens tokens(
      "# 7 \"a \\\"b\\\".asc\"\nx R\"(\n)\" y\n# 1 \"s.h\" 1 3\nz\n# 9 \"a \\\"b\\\".asc\" 3\n1'0e+3 '\\''");
  ASSERT_EQ(tokens.size(), 6U);
  EXPECT_EQ(tokens.Where(0).file, "a \"b\".asc");
  EXPECT_EQ(tokens.Where(2).line, 8U);
  EXPECT_TRUE(tokens[3].is_system);
  EXPECT_FALSE(tokens[2].is_system);
  EXPECT_EQ(tokens[4].text, "1'0e+3");
}

TEST(Launches, BeginWhereTheirCalleeDoes) {
  EXPECT_THAT(Callees("return ::a::b<c<1>, (2 > 3)>::template d<e><<<1>>>();"),
              ElementsAre("::a::b<c<1>, (2 > 3)>::template d<e>"));
  EXPECT_THAT(Callees("if (x) (*f)<<<1>>>(); else t[i].k<<<n<int>>>>();"), ElementsAre("(*f)", "t[i].k"));
  EXPECT_THAT(Callees("(void)K<<<1>>>(); c ? Pick(1)<<<a > b, 0, s>>>() : p->k<<<n >> 1>>>();"),
              ElementsAre("K", "Pick(1)", "p->k"));
  EXPECT_THAT(Callees("operator<<<T>(a, b); puts(\"K<<<1>>>()\");"), ElementsAre());
}

TEST(Outline, FindsFunctionsAmongOtherDeclarations) {
  EXPECT_THAT(Functions(R"(
    namespace a::b { extern "C" { __global__ __mix__(1, 2) void K(int (*f)(int)) {} } }
    template <int N, enable_if_t<N < 3, int> = 0> [aicore] inline auto Small() -> Array<N> { return {}; }
    struct alignas(8) S final : Base<decltype(x)> {
     public:
      __aicore__ S() : a{1}, b(2), Base<T>{} {}
      __host__ __aicore__ bool operator()(int) const noexcept(true) {}
      friend bool operator<(S, S);
      function<void(int)> member{[] {}};
      enum class E : int { kA = f(1) };
    };
    auto lambda = [](int) { return 1; };
    int table[] = {f(1)};
    template <> void S::Member<int>() {})"),
              ElementsAre("K K", "D Small", "D S", "B operator", "H operator;", "H Member"));
}

TEST(Outline, NamesParameters) {
  const Unit unit(
      "void F(const __gm__ T* __restrict__ a, unsigned int, A<B, C> b = {1, 2}, ns::T, T c[2], T... d);");
  Strings names;
  for (const Parameter& parameter : ParametersOf(unit.tokens, unit.outline.functions.at(0))) {
    names.emplace_back(unit.tokens[parameter.name].text);
  }
  EXPECT_THAT(names, ElementsAre("a", "", "b", "", "c", "d"));
}

// A file is often compiled half-written, and whatever it holds must come out with its lines in place.
TEST(Rewriting, KeepsTheLinesOfDamagedSource) {
  std::string source = test::ReadFile(test::InSource("tests/compiler/programs/language.asc"));
  std::replace(source.begin(), source.end(), '#', ' ');
  const Tokens whole(source);
  const Options options = ParseOptions({});
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    std::string damaged = source;
    for (int cut = 0; cut < 40; ++cut) {
      const Token& token = whole[random() % whole.size()];
      if (token.partner != kNone && round % 10 != 0) continue;
      damaged.replace(token.text.data() - whole.text().data(), token.text.size(), token.text.size(), ' ');
    }
    const Unit unit(damaged);
    Diagnostics diagnostics;
    CheckKernels(unit, diagnostics);
    CheckDeviceCode(unit, diagnostics);
    diagnostics = {};
    CheckLaunches(unit, diagnostics);
    if (diagnostics.failed()) continue;
    EXPECT_EQ(Lines(RewriteForDevice(unit, Cores::kAny, options)).size(), Lines(damaged).size()) << round;
    EXPECT_EQ(Lines(RewriteForHost(unit, unit, options)).size(), Lines(damaged).size() + 1) << round;
  }
}

}  // namespace
}  // namespace toprope::compiler
