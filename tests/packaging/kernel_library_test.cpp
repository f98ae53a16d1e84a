#include "packaging/project.h"

namespace toprope::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class KernelLibrary : public ProjectWithGenerator {
 protected:
  void WriteProject(std::string_view targets) const {
    Write("CMakeLists.txt", std::string(R"(
cmake_minimum_required(VERSION 3.16)
project(p CXX)
set(SOC_VERSION Ascend910B3)
include($ENV{ASCEND_HOME_PATH}/compiler/tikcpp/ascendc_kernel_cmake/ascendc.cmake)
)")
                                .append(targets));
    Write("fetch.h", kFetchHeader);
    Write("headers/store.h", kStoreHeader);
  }

  void WriteKernel(std::string_view parameter_type) const {
    Write("kernel.cpp",
          std::string("#include \"store.h\"\nextern \"C\" __global__ __aicore__ void k(GM_ADDR out, ")
              .append(parameter_type)
              .append(" x) { Store(out, x * SCALE + BIAS); }\n"));
  }
};
INSTANTIATE_TEST_SUITE_P(Generators, KernelLibrary, Generators());

TEST_P(KernelLibrary, HostCodeFollowsTheGeneratedHeader) {
  WriteProject(R"(
ascendc_library(kernels STATIC kernel.cpp)
ascendc_include_directories(kernels PRIVATE headers)
ascendc_compile_definitions(kernels PRIVATE $<$<BOOL:ON>:-DSCALE=10>)
ascendc_compile_options(kernels PRIVATE -DBIAS=1 -forward-options-to-host-compiler -gdwarf-4)
add_executable(main main.cpp)
target_link_libraries(main PRIVATE kernels ascendcl)
)");
  WriteKernel("int32_t");
  Write("main.cpp", R"(
#include "aclrtlaunch_k.h"
#include "fetch.h"
int main() {
  std::printf("%d", Fetch([](aclrtStream s, uint8_t* out) { ACLRT_LAUNCH_KERNEL(k)(1, s, out, 4); }));
}
)");
  Configure("");
  Build();
  EXPECT_EQ(Output("build/main"), "41");
  EXPECT_THAT(Build(), Not(HasSubstr("Building")));

  // A stale caller would pass the number in the wrong register.
  WriteKernel("float");
  Build();
  EXPECT_EQ(Output("build/main"), "41");

  Output("cmake --install build; test -f out/lib*/libkernels.a -a -f out/include/kernels/aclrtlaunch_k.h");
}

TEST_P(KernelLibrary, AnInstalledFatbinLoadsByName) {
  WriteProject(R"(
ascendc_fatbin_library(kernels kernel.cpp)
ascendc_include_directories(kernels headers)
ascendc_compile_definitions(kernels SCALE=2 BIAS=1)
add_executable(main main.cpp)
target_link_libraries(main PRIVATE host_intf_pub)
install(TARGETS main DESTINATION ${CMAKE_INSTALL_BINDIR})
)");
  WriteKernel("int64_t");
  Write("main.cpp", R"(
#include "fetch.h"
int main() {
  std::printf("%d", Fetch([](aclrtStream stream, uint8_t* out) {
    aclrtBinHandle binary;
    aclrtFuncHandle kernel;
    aclrtBinaryLoadFromFile("./out/fatbin/kernels/kernels.o", nullptr, &binary);
    aclrtBinaryGetFunction(binary, "k", &kernel);
    int64_t x = 3;
    void* arguments[] = {&out, &x};
    aclrtLaunchKernelWithArgsArray(kernel, 1, stream, nullptr, arguments);
  }));
}
)");
  Configure("");
  Build();
  EXPECT_EQ(Output("cmake --install build >/dev/null; out/bin/main"), "7");
}

}  // namespace
}  // namespace toprope::test
