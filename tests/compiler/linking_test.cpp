#include "fixture.h"

namespace toprope::test {
namespace {

using ::testing::AllOf;

// Each file has its own Name, under the same symbol.
std::string KernelFile(const std::string& name) {
  return "#include \"kernel_operator.h\"\n"
         "__aicore__ inline __attribute__((noinline)) const char* Name() { return \"" +
         name + "\"; }\nstatic __global__ __vector__ void K() { printf(\"%s\\n\", Name()); }\nvoid Run_" +
         name + "(void* stream) { K<<<1, 0, stream>>>(); }\n";
}

TEST_F(Compiler, BuildsObjectsAndLibrariesThatAnyLinkerCanUse) {
  for (const char* name : {"object", "shared", "archived"})
    Write(std::string(name) + ".asc", KernelFile(name));
  Write("main.cpp", "void Run_object(void*), Run_shared(void*), Run_archived(void*);" +
                        MainThatRuns("Run_object(stream); Run_shared(stream); Run_archived(stream)"));
  const std::string output = Output(R"(
    bisheng -c object.asc --npu-arch=dav-2201
    bisheng -shared -fPIC shared.asc -o libshared.so
    bisheng -lib archived.asc -o libarchived.a
    bisheng -c main.cpp
    g++ main.o object.o -L. -lshared -larchived -L"$ASCEND_HOME_PATH/lib64" -lascendcl -Wl,-rpath,"$PWD" -o demo
    ./demo)");
  EXPECT_THAT(output, AllOf(HasSubstr("object\n"), HasSubstr("shared\n"), HasSubstr("archived\n")));
}

TEST_F(Compiler, LinksDeviceCodeAcrossFilesWithDc) {
  Write("compute.asc", R"(__gm__ int shared = 5;
__aicore__ int Compute(int x) { return x + shared + (g_coreType == AscendC::AIC ? 100 : 200); })");
  Write("kernel.asc", R"(#include "kernel_operator.h"
extern __gm__ int shared;
extern __aicore__ int Compute(int x);
__global__ __mix__(1, 1) void K() { printf("got %d\n", Compute(shared)); })" +
                          MainThatRuns("K<<<1, 0, stream>>>()"));
  EXPECT_THAT(Output("bisheng -dc compute.asc kernel.asc; bisheng compute.o kernel.o -o demo; ./demo"),
              AllOf(HasSubstr("got 110\n"), HasSubstr("got 210\n")));
  EXPECT_THAT(Shell("bisheng compute.asc kernel.o").err, HasSubstr("needs -dc too"));
}

TEST_F(Compiler, GeneratesLaunchFunctionsAndKernelBinaries) {
  Write("tiling.h", "#include <cstdint>\nstruct Tiling { uint32_t a, b; };\n");
  Write("kernels.cpp", R"(#include "kernel_operator.h"
#include "tiling.h"
extern "C" __global__ __aicore__ void show(GM_ADDR x, uint32_t n, Tiling t) { printf("show %u %u\n", n, t.b); }
uint32_t ShowOn(uint32_t blocks) { return show<<<blocks>>>(nullptr, 0, {}); }
#if __CCE_AICORE__ == 220
extern "C" __global__ __aicore__ void hidden(int n) { printf("hidden %d\n", n); }
#endif
)");
  Write("main.cpp",
        "#include \"aclrtlaunch_hidden.h\"\n#include \"aclrtlaunch_show.h\"\n#include \"tiling.h\"" +
            MainThatRuns(R"(Tiling t{1, 2};
    if (ACLRT_LAUNCH_KERNEL(show)(1, stream, nullptr, 7, &t) != 0) return 1;
    ACLRT_LAUNCH_KERNEL(hidden)(1, stream, 8);
    aclrtBinHandle binary;
    aclrtFuncHandle function;
    if (aclrtBinaryLoadFromFile(BINARY, nullptr, &binary) != 0) return 2;
    if (aclrtBinaryGetFunction(binary, "hidden", &function) != 0) return 3;
    int n = 9;
    void* arguments[] = {&n};
    aclrtLaunchKernelWithArgsArray(function, 1, stream, nullptr, arguments))"));
  const std::string output = Output(R"(
    bisheng -c -xcce kernels.cpp --aclrtlaunch-dir=generated
    bisheng -shared -x asc kernels.cpp --aclrtlaunch-dir=generated -o binary.o
    bisheng main.cpp kernels.o -Igenerated -DBINARY="\"$PWD/binary.o\"" -o demo
    ./demo)");
  EXPECT_THAT(output, AllOf(HasSubstr("show 7 2\n"), HasSubstr("hidden 8\n"), HasSubstr("hidden 9\n")));
}

// The library here is a stand-in, which says what type each launch has.
TEST_F(Compiler, DeducesAKernelsTypeFromWhatItCalls) {
  Write("k.asc", R"(#include "kernel_operator.h"
namespace toprope { void Compute(); namespace cube { void Multiply(); namespace client { void Ask(); } } }
__aicore__ inline __attribute__((noinline)) void Helper() { toprope::cube::Multiply(); }
__global__ void Vector() { toprope::Compute(); }
__global__ void Cube() { Helper(); AscendC::PipeBarrier<PIPE_ALL>(); printf("%d", AscendC::GetBlockIdx()); }
__global__ void Both() { Helper(); toprope::Compute(); }
__global__ void Client() { toprope::cube::client::Ask(); }
__global__ __mix__(1, 1) void Declared() { Helper(); }
int main() { Vector<<<1>>>(); Cube<<<1>>>(); Both<<<1>>>(); Client<<<1>>>(); Declared<<<1>>>(); })");
  Write("library.cpp", R"(#include <stdio.h>
#include "toprope/abi/kernel.h"
namespace toprope {
void Compute() {} namespace cube { void Multiply() {} namespace client { void Ask() {} } }
int32_t LaunchKernel(const Kernel& kernel, const void*, const LaunchConfig&) {
  const char* names[] = {"undeclared", "vector", "cube", "0:1", "1:0", "1:1", "1:2"};
  return printf("%s ", names[static_cast<int>(kernel.type)]);
}
})");
  EXPECT_EQ(Output("toprope run k.asc library.cpp"), "undeclared 1:0 1:2 1:2 1:1 ");
}

TEST_F(Compiler, InstrumentsKernelsButNotHostCode) {
  Write("k.asc", "void Host(int* p) { ++*p; }\n__global__ void K(__gm__ int* p) { ++*p; }\n");
  const std::string calls = Output(
      "bisheng -c k.asc -fsanitize=address; objdump -dr k.o | grep -oE "
      "'(toprope_(read|write)|__asan_report|__tsan)[a-z_0-9]*[^>:]*$' | grep -v '>'");
  EXPECT_THAT(calls, AllOf(HasSubstr("toprope_read4"), HasSubstr("toprope_write4"),
                           HasSubstr("__asan_report"), Not(HasSubstr("__tsan"))));
  EXPECT_EQ(calls.find("toprope_write4"), calls.rfind("toprope_write4"));
}

TEST_F(Compiler, WritesDependenciesForMake) {
  Write("my headers/a.h", "");
  Write("k.asc", "#include \"a.h\"\n#include \"kernel_operator.h\"\n");
  Output("bisheng -c k.asc -I 'my headers' -MMD -MT target -MF k.dep");
  EXPECT_EQ(Read("k.dep"), "target: \\\n k.asc \\\n my\\ headers/a.h\n");
}

}  // namespace
}  // namespace toprope::test
