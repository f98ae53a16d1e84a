// Projects that run their kernels through tikicpulib.
#include "packaging/project.h"

namespace toprope::test {
namespace {

using testing::HasSubstr;

class CpuLibrary : public ProjectWithGenerator {
 protected:
  void SetUp() override {
    Write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.16)
project(demo CXX)
find_package(tikicpulib REQUIRED)
add_executable(demo main.cpp fill.cpp)
target_link_libraries(demo PRIVATE tikicpulib::Ascend910B1)
)");
    Write("fill.cpp", R"(#include "kernel_operator.h"
extern "C" __global__ __aicore__ void fill(GM_ADDR out) {
  auto* words = reinterpret_cast<__gm__ int32_t*>(out);
  words[AscendC::GetBlockIdx() * 16] = (TILING_KEY_IS(7) ? 70 : 0) + AscendC::GetBlockIdx();
}
)");
    Write("main.cpp", R"(#include <cstdio>
#include <string>
#include "tikicpulib.h"
extern "C" __global__ __aicore__ void fill(GM_ADDR out);
int main(int, char** arguments) {
  const std::string mistake = arguments[1];
  auto* out = static_cast<int32_t*>(AscendC::GmAlloc(128));
  AscendC::SetKernelMode(mistake == "mode" ? KernelMode::AIC_MODE : KernelMode::AIV_MODE);
  ICPU_SET_TILING_KEY(7);
  ICPU_RUN_KF(fill, mistake == "overrun" ? 3 : 2, reinterpret_cast<uint8_t*>(out));
  std::printf("%d %d\n", out[0], out[16]);
  if (mistake != "leak") AscendC::GmFree(out);
  if (mistake == "free") AscendC::GmFree(out);
}
)");
    Configure("");
    Build();
  }

  void ExpectFinding(const std::string& mistake, int status, const char* place, const char* kind) const {
    const Outcome outcome = Try("build/demo " + mistake);
    EXPECT_EQ(outcome.status, status) << outcome;
    EXPECT_THAT(outcome.err, HasSubstr(place));
    EXPECT_THAT(outcome.err, HasSubstr(kind));
  }
};

TEST_P(CpuLibrary, RunsAKernelWithEveryCheckOn) {
  EXPECT_EQ(Output("build/demo none"), "70 71\n");
  ExpectFinding("overrun", 66, "fill.cpp:4: error: ", "[out-of-bounds]");
  ExpectFinding("free", 66, "main.cpp:13: error: ", "[bad-pointer]");
  ExpectFinding("leak", 0, "main.cpp:7: warning: ", "[leak]");
  ExpectFinding("mode", 0, "main.cpp:10: warning: ", "[bad-parameter]");
}

INSTANTIATE_TEST_SUITE_P(Generators, CpuLibrary, Generators());

}  // namespace
}  // namespace toprope::test
