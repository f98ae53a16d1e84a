// Each lane-wise high-level call, unchecked, against a native loop over the same memory.
#include <limits>
#include <random>

#include "kernel_operator.h"
#include "math/native.h"
#include "support/compare.h"
#include "support/in_kernel.h"

namespace toprope::bench {
namespace {

using namespace AscendC;

template <typename T>
struct Operands {
  LocalTensor<T> z, x, y;
  LocalTensor<uint8_t> tmp;
  uint32_t n;
};

struct Job {
  const char* native;
  float low = 0.1F;  // The range of the inputs.
  float high = 0.9F;
  bool widens = false;  // The native loop is on float, and the tensors are half.
  bool binary = false;
  bool strided = false;
};

template <typename T>
void Measure(benchmark::State& state, const Job& job, void (*api)(Operands<T>&)) {
  InKernel([&] {
    const auto count = static_cast<uint32_t>(state.range(0));
    TPipe pipe;
    std::mt19937 random(1);
    std::uniform_real_distribution<float> distribution(job.low, job.high);
    const auto filled = [&] {
      TBuf<TPosition::VECCALC> buffer;
      // A little more, so that the tensors do not share cache sets.
      pipe.InitBuffer(buffer, (count + 2 * kColumns) * sizeof(T));
      LocalTensor<T> tensor = buffer.Get<T>();
      for (uint32_t i = 0; i < tensor.GetSize(); ++i) tensor.SetValue(i, distribution(random));
      tensor.SetSize(count);
      return tensor;
    };
    Operands<T> operands{filled(), filled(), filled(), filled().template ReinterpretCast<uint8_t>(), count};
    operands.tmp.SetSize(std::max(operands.tmp.GetSize(), kRepeatBytes));
    const auto data = [](const LocalTensor<T>& tensor) {
      return reinterpret_cast<void*>(tensor.GetPhyAddr());
    };
    void *const z = data(operands.z), *const x = data(operands.x), *const y = data(operands.y);
    const NativeLoop loop = FindNativeLoop(job.native);
    const uint32_t calls = 65536 / count;
    // Short calls and strided ones have no target.
    Compare(
        state,
        [&] {
          for (uint32_t i = 0; i < calls; ++i) api(operands);
        },
        [&] {
          for (uint32_t i = 0; i < calls; ++i)
            job.widens ? RunOnHalves(loop, z, x, job.binary ? y : nullptr, count) : loop(z, x, y, count);
        },
        count == 8192 && !job.strided ? 2 : std::numeric_limits<double>::infinity());
  });
}

template <typename T>
void Register(const std::string& name, const Job& job, void (*api)(Operands<T>&)) {
  benchmark::RegisterBenchmark(("HighLevel/" + name).c_str(),
                               [=](benchmark::State& state) { Measure(state, job, api); })
      ->Arg(64)
      ->Arg(8192)
      ->Iterations(1)
      ->UseManualTime();
}

#define TOPROPE_CALL(...)                         \
  [](auto& o) {                                   \
    [[maybe_unused]] auto& [z, x, y, tmp, n] = o; \
    __VA_ARGS__;                                  \
  }
#define TOPROPE_ON(T, name, low, high, ...) Register<T>(#name, {#name, low, high}, TOPROPE_CALL(__VA_ARGS__))
#define TOPROPE_UNARY(name, low, high) TOPROPE_ON(float, name, low, high, name(z, x, n))
#define TOPROPE_ON_HALF(name, binary, ...) \
  Register<half>(#name "Half", {#name, 0.1F, 4, true, binary}, TOPROPE_CALL(__VA_ARGS__))

constexpr CumSumConfig kAlongRows = {true, false, false};
constexpr CumSumConfig kDownColumns = {false, false, false};

const bool kRegistered = [] {
  TOPROPE_UNARY(Acos, -0.99F, 0.99F);
  TOPROPE_UNARY(Asin, -0.99F, 0.99F);
  TOPROPE_UNARY(Atanh, -0.99F, 0.99F);
  TOPROPE_UNARY(Acosh, 1, 20);
  TOPROPE_UNARY(Digamma, 1, 20);
  TOPROPE_UNARY(Lgamma, 1, 20);
  TOPROPE_UNARY(Log, 1, 20);
  TOPROPE_UNARY(Log10, 1, 20);
  TOPROPE_UNARY(Log2, 1, 20);
  TOPROPE_UNARY(Asinh, -4, 4);
  TOPROPE_UNARY(Atan, -4, 4);
  TOPROPE_UNARY(Ceil, -4, 4);
  TOPROPE_UNARY(Cos, -4, 4);
  TOPROPE_UNARY(Cosh, -4, 4);
  TOPROPE_UNARY(Erf, -4, 4);
  TOPROPE_UNARY(Erfc, -4, 4);
  TOPROPE_UNARY(FasterGelu, -4, 4);
  TOPROPE_UNARY(FasterGeluV2, -4, 4);
  TOPROPE_UNARY(Floor, -4, 4);
  TOPROPE_UNARY(Frac, -4, 4);
  TOPROPE_UNARY(Gelu, -4, 4);
  TOPROPE_UNARY(Round, -4, 4);
  TOPROPE_UNARY(Sigmoid, -4, 4);
  TOPROPE_UNARY(Sign, -4, 4);
  TOPROPE_UNARY(Silu, -4, 4);
  TOPROPE_UNARY(Sin, -4, 4);
  TOPROPE_UNARY(Sinh, -4, 4);
  TOPROPE_UNARY(Tan, -4, 4);
  TOPROPE_UNARY(Tanh, -4, 4);
  TOPROPE_UNARY(Trunc, -4, 4);
  TOPROPE_ON(float, Fmod, 0.1F, 4, Fmod(z, x, y, n));
  TOPROPE_ON(float, GeGLU, 0.1F, 4, GeGLU(z, x, y, n));
  TOPROPE_ON(float, Power, 0.1F, 4, Power(z, x, y, n));
  TOPROPE_ON(float, ReGlu, 0.1F, 4, ReGlu(z, x, y, n));
  TOPROPE_ON(float, Axpy, -4, 4, Axpy(z, x, 3.0F, tmp, n));
  TOPROPE_ON(float, ClampMax, -4, 4, ClampMax(z, x, 0.5F, n));
  TOPROPE_ON(float, ClampMin, -4, 4, ClampMin(z, x, 0.5F, n));
  TOPROPE_ON(float, Exp, -4, 4, Exp<float, 10>(z, x, n));
  TOPROPE_ON(float, SwiGLU, -4, 4, SwiGLU(z, x, y, 3.0F, n));
  TOPROPE_ON(float, Swish, -4, 4, Swish(z, x, n, 3.0F));
  TOPROPE_ON(int16_t, Xor, 0, 999, Xor(z, x, y, n));
  TOPROPE_ON(int32_t, IntegerPower, 0, 7.9F, Power(z, x, y, n));
  TOPROPE_ON(float, CumSumAlongRows, -4, 4, CumSum<float, kAlongRows>(z, y, x, {n / kColumns, kColumns}));
  TOPROPE_ON(float, CumSumDownColumns, -4, 4, CumSum<float, kDownColumns>(z, y, x, {n / kColumns, kColumns}));
  TOPROPE_ON(half, AscendQuant, -40, 40, AscendQuant(z.template ReinterpretCast<int8_t>(), x, 3, 1, n));
  TOPROPE_ON(float, AscendDequant, 1, 4,
             AscendDequant(z, x.template ReinterpretCast<int32_t>(), y, {n / kColumns, kColumns, kColumns}));
  Register<float>("AscendDequantStrided",
                  {.native = "AscendDequantStrided", .low = 1, .high = 4, .strided = true},
                  TOPROPE_CALL(AscendDequant<float, float, DeQuantMode::DEQUANT_WITH_MULTI_ROW>(
                      z, x.template ReinterpretCast<int32_t>(), y, {n / kColumns, kColumns, kColumns / 2})));
  TOPROPE_ON(half, AscendAntiQuant, 1, 4, auto bytes = x.template ReinterpretCast<int8_t>(); bytes.SetSize(n);
             AscendAntiQuant<int8_t, half, false>(z, bytes, y, y[kColumns], n / kColumns,
                                                  {1, kColumns, 1, kColumns}));
  TOPROPE_ON_HALF(Ceil, false, Ceil(z, x, n));
  TOPROPE_ON_HALF(Log, false, Log(z, x, n));
  TOPROPE_ON_HALF(Tanh, false, Tanh(z, x, n));
  TOPROPE_ON_HALF(Sigmoid, false, Sigmoid(z, x, n));
  TOPROPE_ON_HALF(Silu, false, Silu(z, x, n));
  TOPROPE_ON_HALF(Gelu, false, Gelu(z, x, n));
  TOPROPE_ON_HALF(FasterGeluV2, false, FasterGeluV2(z, x, n));
  TOPROPE_ON_HALF(SwiGLU, true, SwiGLU(z, x, y, 3.0F, n));
  return true;
}();

}  // namespace
}  // namespace toprope::bench
