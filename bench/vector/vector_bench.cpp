// Each family of lane-wise instructions, unchecked, against a native loop over the same memory. A row's
// arguments are its elements, and 1 if its blocks are strided.
#include <limits>
#include <random>

#include "kernel_operator.h"
#include "support/compare.h"
#include "support/in_kernel.h"
#include "vector/native.h"

namespace toprope::bench {
namespace {

using namespace AscendC;

// A sample covers this many elements, whatever the length of one call.
constexpr uint32_t kSampleElements = 1 << 17;

// The strided form reads every other block of src0.
template <typename Dst, typename Src, typename Api>
void Measure(benchmark::State& state, const char* name, Api api) {
  InKernel([&] {
    const auto count = static_cast<uint32_t>(state.range(0));
    const bool strided = state.range(1) != 0;
    TPipe pipe;
    const auto allocate = [&](uint32_t bytes) {
      TBuf<TPosition::VECCALC> buffer;
      // A little more, so that the tensors do not share cache sets.
      pipe.InitBuffer(buffer, bytes + 1088);
      return buffer.Get<Src>();
    };
    const LocalTensor<Src> x = allocate(count * sizeof(Src) * (strided ? 2 : 1));
    const LocalTensor<Src> y = allocate(count * sizeof(Src));
    const LocalTensor<Src> old = allocate(count * std::max(sizeof(Dst), sizeof(Src)));
    std::mt19937 random(1);
    for (const LocalTensor<Src>& tensor : {x, y, old}) {
      for (uint32_t i = 0; i < tensor.GetSize(); ++i)
        tensor.SetValue(i, std::uniform_real_distribution<float>(0.5F, 4)(random));
    }
    const LocalTensor<Dst> z = old.template ReinterpretCast<Dst>();
    SetDeqScale(0.5F, 3, true);

    const uint32_t lanes = kRepeatBytes / std::max(sizeof(Dst), sizeof(Src));
    const uint8_t dst_blocks = lanes * sizeof(Dst) / kBlockBytes;
    const uint8_t src_blocks = lanes * sizeof(Src) / kBlockBytes;
    const auto repeats = static_cast<uint8_t>(std::min<uint32_t>((count + lanes - 1) / lanes, UINT8_MAX));
    const NativeLoop loop = FindNativeLoop(name);
    const auto data = [](const auto& tensor) { return reinterpret_cast<void*>(tensor.GetPhyAddr()); };
    void *const to = data(z), *const first = data(x), *const second = data(y);
    const uint32_t calls = kSampleElements / count;
    const auto on_toprope = [&] {
      const UnaryRepeatParams unary(1, 2, dst_blocks, 2 * src_blocks);
      const BinaryRepeatParams binary(1, 2, 1, dst_blocks, 2 * src_blocks, src_blocks);
      for (uint32_t i = 0; i < calls; ++i)
        api(z, x, y, count, strided, std::min(lanes, count), repeats, unary, binary);
    };
    const auto on_host = [&] {
      for (uint32_t i = 0; i < calls; ++i) loop(to, first, second, count);
    };
    // Short calls and strided ones have no target.
    Compare(state, on_toprope, on_host,
            count >= 8192 && !strided ? 2 : std::numeric_limits<double>::infinity());
  });
}

void Shapes(benchmark::internal::Benchmark* benchmark) { benchmark->ArgsProduct({{64, 8192}, {0, 1}}); }

#define MEASURE_FORMS(name, Dst, Src, counted, repeated)                                                 \
  void name##Bench(benchmark::State& state) {                                                            \
    Measure<Dst, Src>(                                                                                   \
        state, #name,                                                                                    \
        []([[maybe_unused]] const LocalTensor<Dst>& z, [[maybe_unused]] const auto& x,                   \
           [[maybe_unused]] const auto& y, uint32_t count, bool strided, uint64_t mask, uint8_t repeats, \
           [[maybe_unused]] const UnaryRepeatParams& unary,                                              \
           [[maybe_unused]] const BinaryRepeatParams& binary) { strided ? repeated : counted; });        \
  }                                                                                                      \
  TOPROPE_BENCHMARK(name##Bench)->Name(#name)->Apply(Shapes)
#define MEASURE(name, Dst, Src, strides, Api, ...) \
  MEASURE_FORMS(name, Dst, Src, Api(z, __VA_ARGS__, count), Api(z, __VA_ARGS__, mask, repeats, strides))

MEASURE(Add, float, float, binary, Add, x, y)->Args({128, 0});
MEASURE(AddHalf, half, half, binary, Add, x, y);
MEASURE(MulInt32, int32_t, int32_t, binary, Mul, x, y);
MEASURE(Div, float, float, binary, Div, x, y);
MEASURE(Max, float, float, binary, Max, x, y);
MEASURE(MaxHalf, half, half, binary, Max, x, y);
MEASURE(Muls, float, float, unary, Muls, x, 3.0F);
MEASURE(MulsHalf, half, half, unary, Muls, x, half(3));
MEASURE(Maxs, float, float, unary, Maxs, x, 3.0F);
MEASURE(Relu, float, float, unary, Relu, x);
MEASURE(Exp, float, float, unary, Exp, x);
MEASURE(ExpHalf, half, half, unary, Exp, x);
MEASURE(Ln, float, float, unary, Ln, x);
MEASURE(Sqrt, float, float, unary, Sqrt, x);
MEASURE(Rsqrt, float, float, unary, Rsqrt, x);
MEASURE(Reciprocal, float, float, unary, Reciprocal, x);
MEASURE(ShiftLeft, int32_t, int32_t, unary, ShiftLeft, x, 3);
MEASURE(And, uint16_t, uint16_t, binary, And, x, y);
MEASURE(Axpy, float, float, unary, Axpy, x, 3.0F);
MEASURE(MulAddDstHalf, half, half, binary, MulAddDst, x, y);
MEASURE(MulCast, int8_t, half, binary, MulCast, x, y);
MEASURE(CastHalfToFloat, float, half, unary, Cast, x, RoundMode::CAST_NONE);
MEASURE(CastFloatToHalf, half, float, unary, Cast, x, RoundMode::CAST_NONE);
MEASURE(CastBfloat16ToFloat, float, bfloat16_t, unary, Cast, x, RoundMode::CAST_NONE);
MEASURE(CastFloatToBfloat16, bfloat16_t, float, unary, Cast, x, RoundMode::CAST_RINT);
MEASURE(CastFloatToInt32, int32_t, float, unary, Cast, x, RoundMode::CAST_FLOOR);
MEASURE(CastHalfToInt8, int8_t, half, unary, Cast, x, RoundMode::CAST_NONE);
MEASURE(CastInt32ToInt64, int64_t, int32_t, unary, Cast, x, RoundMode::CAST_NONE);
MEASURE(Compare, uint8_t, float, binary, AscendC::Compare, x, y, CMPMODE::LT);
MEASURE(Select, float, float, binary, Select, y.template ReinterpretCast<uint8_t>(), x, y,
        SELMODE::VSEL_TENSOR_TENSOR_MODE);
MEASURE_FORMS(CastDequant, int8_t, int16_t, (CastDequant<int8_t, int16_t, false>(z, x, count)),
              (CastDequant<int8_t, int16_t, true, false>(z, x, mask, repeats, {1, 2, 8, 16})));
MEASURE_FORMS(Duplicate, float, float, Duplicate(x, 3.0F, count), Duplicate(x, 3.0F, mask, repeats, 2, 16));
MEASURE_FORMS(CreateVecIndex, int32_t, int32_t, CreateVecIndex(z, 0, count),
              CreateVecIndex(const_cast<LocalTensor<int32_t>&>(x), 0, mask, repeats, 2, 16));

}  // namespace
}  // namespace toprope::bench
