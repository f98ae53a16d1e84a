// What the lane-wise instructions refuse, and what they leave alone.
#include "support/process.h"
#include "vector/fixture.h"

namespace toprope::test {
namespace {

using namespace AscendC;
using testing::HasSubstr;

#define EXPECT_FINDS(call, kind, words, ...)                                                          \
  EXPECT_THAT(RunKernel(                                                                              \
                  [] {                                                                                \
                    [[maybe_unused]] const auto x = Filled<float>(0, {1}, 512), z = InSlot<float>(1); \
                    [[maybe_unused]] const auto h = Filled<half>(2, {1});                             \
                    [[maybe_unused]] const auto n = Filled<int32_t>(3, {1});                          \
                    [[maybe_unused]] const auto bits = Filled<uint8_t>(4, {1});                       \
                    call;                                                                             \
                  },                                                                                  \
                  {__VA_ARGS__}),                                                                     \
              FindsOnly(Kind::kind, words))                                                           \
      << #call

TEST(VectorFindings, ParametersOutsideTheirLimits) {
  EXPECT_FINDS(Add(z, x, x, -1), kBadParameter, "count");
  EXPECT_FINDS(Add(z, x, x, 64, 256, {}), kBadParameter, "256");
  EXPECT_FINDS(Add(z[1], x, x, 8), kMisaligned, "Add");
  EXPECT_FINDS(Abs(z, x, 64, 1, {0, 1, 8, 8}), kBadParameter, "dst block stride of 0");
  EXPECT_FINDS(ShiftLeft(n, n, 33, 8), kBadParameter, "scalarValue");
  EXPECT_FINDS(Compare(bits, x, x, CMPMODE::EQ, 100), kBadParameter, "100 elements but compares 64");
  EXPECT_FINDS(Compare(bits, n, n, CMPMODE::LT, 64), kBadParameter, "only with CMPMODE::EQ");
  EXPECT_FINDS(Select(z, bits, x, 0.0F, SELMODE::VSEL_CMPMASK_SPR, 8), kBadParameter, "has a scalar");
  EXPECT_FINDS(Cast(n, x, RoundMode::CAST_NONE, 8), kBadParameter, "float to int32_t with CAST_NONE");
  EXPECT_FINDS(Cast(bits, x, RoundMode::CAST_RINT, 8), kBadParameter, "cannot convert float to uint8_t on");
  EXPECT_FINDS(Cast(InSlot<int4b_t>(5), h, RoundMode::CAST_NONE, 7), kBadParameter, "int4b_t");
  EXPECT_FINDS(Cast(h, n, RoundMode::CAST_NONE, 8), kBadParameter, "scale register");
}

TEST(VectorFindings, OlderChipsLackSomeInstructions) {
  EXPECT_FINDS(ShiftLeft(n, n, 1, 8), kBadParameter, "does not exist on", .chip = "Ascend310P3");
  EXPECT_FINDS(Adds(n, n, 1, 8), kBadParameter, "does not take int32_t", .chip = "Ascend910A");
  EXPECT_FINDS(Cast(h, x, RoundMode::CAST_RINT, 8), kBadParameter, "with CAST_RINT", .chip = "Ascend310P3");
}

TEST(VectorFindings, FootprintsEndAtTheLastActiveLane) {
  EXPECT_FINDS(Abs(InSlot<float>(1, 72), x, 9, 2, {}), kOutOfBounds, "Abs");
  EXPECT_FINDS(Abs(z, Filled<float>(5, {1}, 512), 64, 9, {1, 1, 0, 8}), kOutOfBounds, "Abs");
  RunCleanly([] {
    const auto x = Filled<float>(0, {1}, 73);
    Abs(x, x, 9, 2, {});
    SetMaskCount();
    Abs(InSlot<float>(1, 145), x, 73, 1, {2, 1, 16, 8});
    InitSocState();
  });
}

TEST(VectorFindings, UnsupportedOverlaps) {
  EXPECT_FINDS(Abs(x[64], x, 128), kBadParameter, "src in repeat 1 from bytes that an earlier repeat writes");
  EXPECT_FINDS(Add(x, x, x[64], 64, 2, {1, 1, 1, 0, 0, 8}), kBadParameter, "src0 in repeat 1");
  EXPECT_FINDS(Cast(x, x.ReinterpretCast<half>(), RoundMode::CAST_NONE, 128), kBadParameter,
               "earlier repeat");
  EXPECT_FINDS(Abs(x, x[8], 64), kBadParameter, "partly overlapping");
  RunCleanly([] {
    const auto x = Filled<float>(0, {1}, 512);
    Add(x, x, x[64], 64, 4, {1, 1, 1, 16, 16, 16});
    Add(x, x, x[8], 64, 2, {2, 2, 2, 16, 16, 16});
    Add(x, x[64], x[64], 256);
    EXPECT_EQ(Read(x, 5, 0, 64), Values({4, 8, 4, 4, 2}));
  });
}

TEST(VectorFindings, GarbageStaysInItsLanes) {
  const auto kernel = [](uint32_t lane) {
    return RunKernel([lane] {
      Filled<half>(0, {1, -1}, 10);
      const auto x = InSlot<float>(1);
      const auto bits = InSlot<uint8_t>(2);
      Cast(x, InSlot<half>(0), RoundMode::CAST_NONE, 64);
      Exp(x, x, 64, 1, {});
      Compares(bits, x, 1.0F, CMPMODE::GT, 64);
      Select(x, bits, x, 0.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64);
      x.GetValue(lane);
    });
  };
  EXPECT_EQ(FindingsOf(kernel(9)), "");
  EXPECT_THAT(kernel(10), FindsOnly(Kind::kUninitialized, "undefined"));
}

TEST(VectorFindings, SelectPassesOverGarbage) {
  RunCleanly([] {
    const auto z = InSlot<float>(0);
    Select(z, Filled<uint8_t>(1, {0}), InSlot<float>(2), 3.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64);
    EXPECT_EQ(z.GetValue(5), 3);
  });
}

TEST(VectorFindings, SelectOverwritesTheReservedEndOfUb) {
  const LaunchResult result = RunKernel([] {
    const auto kept = Filled<float>(92, {1});
    const auto x = Filled<float>(0, {1});
    Select(x, Filled<uint8_t>(1, {0}), x, x, SELMODE::VSEL_TENSOR_TENSOR_MODE, 64);
    kept.GetValue(0);
  });
  EXPECT_THAT(FindingsOf(result), HasSubstr("Select overwrote them"));
}

TEST(VectorFindings, TheCompilerRefusesWhatTheRealOneDoes) {
  const std::string refused[] = {
      "Add(b, b, b, 8)",      "Exp(n, n, 8)",           "Adds(h, h, 1.0F, 8)",        "Add(f, f, h, 8)",
      "Axpy(h, f, 1.0F, 8)",  "And(n, n, n, 8, 1, {})", "Abs(f, f, constant, 1, {})", "Subs(f, f, 1.0F, 8)",
      "SetCtrlSpr<60, 60>(0)"};
  std::string source =
      "#include \"kernel_operator.h\"\nusing namespace AscendC;\n"
      "void F(LocalTensor<float> f, LocalTensor<half> h, LocalTensor<bfloat16_t> b, LocalTensor<int32_t> n, "
      "const uint64_t* constant) {\n"
      "#line 100\nAnd(n, n, n, 8); Cast(n, n, RoundMode::CAST_NONE, constant, 1, {});\n";
  for (const std::string& call : refused) source += call + ";\n";
  const Scratch scratch;
  scratch.Write("k.cpp", source + "}\n");
  const std::string errors =
      scratch.Run({"c++", "-std=c++17", "-fsyntax-only", "-I" + InSource("sdk/include"), "k.cpp"}).err;
  EXPECT_THAT(errors, testing::Not(HasSubstr("k.cpp:100:")));
  for (size_t index = 0; index < std::size(refused); ++index)
    EXPECT_THAT(errors, HasSubstr("k.cpp:" + std::to_string(101 + index) + ":")) << refused[index];
}

}  // namespace
}  // namespace toprope::test
