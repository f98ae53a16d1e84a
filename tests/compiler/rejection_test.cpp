#include "fixture.h"

namespace toprope::test {
namespace {

using ::testing::AllOf;

TEST_F(Compiler, RejectsKernelsThatTheChipsCompilerWould) {
  EXPECT_EQ(Rejection(R"(__global__ int Result() { return 1; }
struct S { __global__ void Member() {} };
__global__ __host__ void Both() {}
__global__ void OnChip(__ca__ int* p) {}
__global__ void Tensor(AscendC::GlobalTensor<float> x) {}
__global__ void Reference(int& x) {}
__ubuf__ __gm__ int twice;
__global__ void Nested() { Both<<<1>>>(); }
void Plain() { Nested(); }
)"),
            R"(k.asc:8: error: only host code can launch a kernel
    8 | __global__ void Nested() { Both<<<1>>>(); }
k.asc:1: error: a kernel must return void
    1 | __global__ int Result() { return 1; }
k.asc:2: error: a kernel cannot be a member of a class
    2 | struct S { __global__ void Member() {} };
k.asc:3: error: a function cannot be both __global__ and __host__
    3 | __global__ __host__ void Both() {}
k.asc:4: error: a kernel's parameter cannot be __ca__
    4 | __global__ void OnChip(__ca__ int* p) {}
help: the host can pass only __gm__ pointers
k.asc:5: error: a kernel's parameter cannot be a GlobalTensor
    5 | __global__ void Tensor(AscendC::GlobalTensor<float> x) {}
help: pass a GM_ADDR, and bind it with GlobalTensor::SetGlobalBuffer in the kernel
k.asc:6: error: a kernel's parameter cannot be a reference
    6 | __global__ void Reference(int& x) {}
k.asc:7: error: a type can have only one address space
    7 | __ubuf__ __gm__ int twice;
k.asc:9: error: the kernel 'Nested' is called without a launch
    9 | void Plain() { Nested(); }
help: write Nested<<<blocks, nullptr, stream>>>(...)
)");
}

TEST_F(Compiler, RejectsWhatACoreLacks) {
  EXPECT_THAT(
      Rejection(R"(struct S { __aicore__ virtual void F(); };
__aicore__ void F(float x) {
  throw 1;
  int* p = new int;
  double d = x;
  sqrtf(x);
  asm volatile("MOV X0, SYS_CNT");
  std::cout << x;
})"),
      AllOf(HasSubstr("k.asc:1: error: a device function cannot be virtual"),
            HasSubstr("k.asc:3: error: device code cannot use exceptions"),
            HasSubstr("k.asc:4: error: device code cannot use the heap"),
            HasSubstr("k.asc:5: error: device code cannot use double"),
            HasSubstr("k.asc:6: error: device code cannot use sqrtf"),
            HasSubstr("k.asc:8: error: device code cannot use streams"),
            HasSubstr("k.asc:7: error: Toprope does not run the chip's assembly language [unsupported]")));
}

TEST_F(Compiler, RejectsCallsFromTheDeviceToTheHost) {
  EXPECT_THAT(
      Rejection(R"(#include <stdio.h>
inline int Unmarked(int x) { return x + 1; }
constexpr int Constant(int x) { return x + 2; }
__aicore__ int Elsewhere(int x);
__aicore__ int Fibonacci(int n) { return n < 2 ? n : Fibonacci(n - 1) + Fibonacci(n - 2); }
__global__ void Other(__gm__ int* p) { *p = 1; }
__global__ void K(__gm__ int* p) {
  if (p[0]) p[0] = Unmarked(p[1]);
  p[1] = Constant(p[2]);
  puts("text");
  p[2] = Elsewhere(Fibonacci(p[3]));
  Other(p);
})"),
      AllOf(HasSubstr("k.asc:8: error: device code cannot call the host function 'Unmarked(int)'"),
            Not(HasSubstr("k.asc:9:")),
            HasSubstr("k.asc:10: error: device code cannot call the host function 'puts'"),
            HasSubstr("k.asc:5: error: device code cannot be recursive"),
            HasSubstr("k.asc:11: error: the device function 'Elsewhere(int)' is not defined in this file"),
            HasSubstr("k.asc:12: error: device code cannot call the kernel 'Other(int*)'")));
}

TEST_F(Compiler, RejectsCallsFromTheHostToTheDevice) {
  EXPECT_THAT(Rejection("__aicore__ inline int F() { return 1; }\nint G() {\n  return F();\n}\n"),
              AllOf(HasSubstr("k.asc:3:"), HasSubstr("host code cannot call an __aicore__ function")));
}

TEST_F(Compiler, TellsOfVariablesThatOnlyTheHostSets) {
  EXPECT_THAT(
      Rejection(R"(int Size();
const int size = Size();
int scale = 1;
void SetScale() { scale = 2; }
__global__ void K(__gm__ int* p) {
  p[0] = size;
  p[1] = scale;
})"),
      AllOf(HasSubstr(
                "k.asc:6: error: device code cannot use 'size', which gets its value when the host starts"),
            HasSubstr("k.asc:7: warning: the device has its own 'scale'")));
}

TEST_F(Compiler, LetsTheCpuModeUseTheHost) {
  Write("k.asc",
        "#include <stdio.h>\nint calls;\nvoid Log() { puts(++calls == 8 ? \"shared\" : \"own\"); }\n"
        "__global__ void K() { double d = 1; if (d > 0) Log(); }" +
            MainThatRuns("calls = 7; K<<<1, 0, stream>>>()"));
  EXPECT_EQ(Output("toprope run k.asc --run-mode=cpu"), "shared\n");
}

TEST_F(Compiler, ReportsAnErrorOnceAndAtItsLine) {
  const std::string said = Rejection(R"(#define TWO_LINES(a, b) a; b
int shared = missing_everywhere;
__global__ void K() {
  TWO_LINES(int x,
            int y);
  const char* raw = R"x(
  )x";
  missing_on_device();
}
void Host() {
  K<<<1,
      0>>>();
  missing_on_host();
})");
  EXPECT_THAT(said, AllOf(HasSubstr("k.asc:2:"), HasSubstr("k.asc:8:"), HasSubstr("k.asc:13:")));
  EXPECT_EQ(said.find("'missing_everywhere' was not"), said.rfind("'missing_everywhere' was not"));
}

TEST_F(Compiler, LeavesUnbalancedBracketsToTheHostCompiler) {
  EXPECT_THAT(Rejection("__global__ void K() {\n  int x = (1;\n}\nvoid F() { K<<<1>>>(); }\n"),
              HasSubstr("k.asc:2:"));
}

TEST_F(Compiler, GivesTheRealSpellingOfInventedNames) {
  EXPECT_THAT(Rejection("#include \"ascendc.h\"\n"),
              HasSubstr("help: CANN has no such 'ascendc.h': the kernel header is \"kernel_operator.h\""));
  EXPECT_THAT(
      Rejection(R"(#include "acl/acl.h"
#include "kernel_operator.h"
__device__ void F();
__global__ void K(GM_ADDR x) {
  AscendC::LocalTensor<float> t;
  t.Get(0);
  CopyIn(t, x);
  __ubuf_alloc(64);
}
void Host(void* p) {
  aclrtLaunch("K", 1);
  aclrtMemcpy(p, ACL_MEMCPY_HOST_TO_DEVICE, p, 4, ACL_MEMCPY_BLOCKING);
})"),
      AllOf(HasSubstr("'__device__': a device function is __aicore__ inline"), HasSubstr("GetValue(index)"),
            HasSubstr("'CopyIn': use DataCopy"), HasSubstr("'__ubuf_alloc': take UB from a TBuf"),
            HasSubstr("'aclrtLaunch': launch with kernel<<<"),
            HasSubstr("aclrtMemcpy(dst, destMax, src, count, kind)")));
}

}  // namespace
}  // namespace toprope::test
