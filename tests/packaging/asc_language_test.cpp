#include "packaging/project.h"

namespace toprope::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr std::string_view kPreamble = R"(
cmake_minimum_required(VERSION 3.16)
find_package(ASC REQUIRED)
)";

std::string Listing(std::string_view body) { return std::string(kPreamble).append(body); }

class AscLanguage : public ProjectWithGenerator {};
INSTANTIATE_TEST_SUITE_P(Generators, AscLanguage, Generators());

TEST_P(AscLanguage, RebuildsAfterAChangeOfHeaderOrRunModeAndOnlyThen) {
  Write("CMakeLists.txt", Listing("project(p LANGUAGES ASC)\nadd_executable(demo demo.asc)\n"));
  Write("fetch.h", kFetchHeader);
  Write("store.h", kStoreHeader);
  Write("value.h", "#define VALUE 1\n");
  Write("demo.asc", R"(
#include "fetch.h"
#include "store.h"
#ifdef ASCENDC_CPU_DEBUG
#include "cpu_debug_launch.h"
#define VALUE 3
#else
#include "value.h"
#endif
__global__ __vector__ void k(GM_ADDR out) { Store(out, VALUE); }
int main() { std::printf("%d", Fetch([](aclrtStream s, uint8_t* out) { k<<<1, nullptr, s>>>(out); })); }
)");
  Configure("-DCMAKE_ASC_RUN_MODE=sim -DCMAKE_ASC_ARCHITECTURES=dav-2201");
  EXPECT_THAT(Build(), HasSubstr("Building ASC"));
  EXPECT_EQ(Output("env -i build/demo"), "1");
  EXPECT_THAT(Build(), Not(HasSubstr("Building ASC")));

  Write("value.h", "#define VALUE 2\n");
  Build();
  EXPECT_EQ(Output("build/demo"), "2");

  Configure("-DCMAKE_ASC_RUN_MODE=cpu");
  Build();
  EXPECT_EQ(Output("build/demo"), "3");
}

TEST_P(AscLanguage, BuildsLibrariesThatEitherCompilerLinks) {
  Write("CMakeLists.txt", Listing(R"(
project(p LANGUAGES ASC CXX)
set_source_files_properties(kernel.cpp PROPERTIES LANGUAGE ASC)
add_library(archive STATIC kernel.cpp)
ascendc_compile_definitions(archive PRIVATE -DVALUE=4)
add_library(shared SHARED kernel.cpp)
target_compile_definitions(shared PRIVATE VALUE=5)
target_link_libraries(shared PRIVATE tiling_api register platform)
add_library(host OBJECT main.cpp)
add_executable(static_demo $<TARGET_OBJECTS:host>)
target_link_libraries(static_demo PRIVATE archive)
add_executable(shared_demo $<TARGET_OBJECTS:host>)
target_link_libraries(shared_demo PRIVATE shared)
set_target_properties(shared_demo PROPERTIES LINKER_LANGUAGE ASC)
)"));
  Write("fetch.h", kFetchHeader);
  Write("store.h", kStoreHeader);
  Write("kernel.cpp", R"(
#include "fetch.h"
#include "store.h"
__global__ __vector__ void k(GM_ADDR out) { Store(out, VALUE); }
int Compute() { return Fetch([](aclrtStream s, uint8_t* out) { k<<<1, nullptr, s>>>(out); }); }
)");
  Write("main.cpp", "#include <cstdio>\nint Compute();\nint main() { std::printf(\"%d\", Compute()); }\n");
  Configure("-DCMAKE_BUILD_TYPE=Release");
  Build();
  EXPECT_EQ(Output("env -i build/static_demo; env -i build/shared_demo"), "45");
}

TEST_F(Project, BadSettingsStopTheConfigurationByName) {
  Write("CMakeLists.txt", Listing("project(p LANGUAGES ASC)\n"));
  for (const std::string name : {"CMAKE_ASC_RUN_MODE", "CMAKE_ASC_ARCHITECTURES", "CMAKE_ASC_COMPILER"}) {
    const Outcome outcome = Try("rm -rf build; cmake -S . -B build -D$NAME=wrong", {{"NAME", name}});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr(name + " is 'wrong'"));
  }
}

TEST_F(Project, SettingsReachTheCompilerThroughItsLauncher) {
  Write("CMakeLists.txt", Listing("project(p LANGUAGES ASC)\nadd_library(k OBJECT k.asc)\n"));
  Write("k.asc", "");
  Output(
      "cmake -S . -B build -G Ninja -DCMAKE_ASC_COMPILER_LAUNCHER='echo;launched' -DCMAKE_ASC_STANDARD=20 "
      "-DCMAKE_ASC_ARCHITECTURES=dav-2002 -DCMAKE_ASC_FLAGS=-DMINE -DCMAKE_BUILD_TYPE=Debug");
  EXPECT_THAT(Build(), HasSubstr("launched " + std::filesystem::canonical(Staged("bin")).string() +
                                 "/bisheng -DMINE -O0 -g --npu-arch=dav-2002 -std=c++20 "));
}

TEST_F(Project, ClangdUnderstandsAKernelFromTheCompileCommands) {
  Write("CMakeLists.txt", Listing(R"(
project(p LANGUAGES ASC)
add_executable(demo demo.asc)
target_include_directories(demo PRIVATE headers)
target_compile_definitions(demo PRIVATE VALUE=1)
target_compile_options(demo PRIVATE --npu-arch=dav-2201 -dc)
)"));
  Write("headers/store.h", kStoreHeader);
  Write("demo.asc", R"(
#include "store.h"
__global__ __vector__ void k(GM_ADDR out) { Store(out, VALUE); }
void Launch(void* stream, uint8_t* out) { k<<<1, nullptr, stream>>>(out); }
)");
  Output("cmake -S . -B build -G Ninja -DCMAKE_EXPORT_COMPILE_COMMANDS=ON");
  const Outcome outcome = Try("clangd --check=demo.asc --check-lines=1 --enable-config=false");
  EXPECT_THAT(outcome.err, HasSubstr("All checks completed, 0 errors"));
}

}  // namespace
}  // namespace toprope::test
