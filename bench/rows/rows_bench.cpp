// Each high-level operation on rows and shapes, unchecked, against native loops over the same memory.
#include <limits>
#include <random>

#include "kernel_operator.h"
#include "machine/global_memory.h"
#include "machine/launch.h"
#include "rows/native.h"
#include "support/compare.h"
#include "tiling/tiling_api.h"

namespace toprope::bench {
namespace {

using namespace AscendC;
using Pattern::Reduce::AR;
using Pattern::Reduce::RA;

constexpr uint32_t kElements = 8192;

// Four matrices in UB, as for the native job, and the arguments that describe them.
template <typename T>
struct Operands {
  LocalTensor<T> z, x, y, s;
  LocalTensor<uint8_t> tmp;
  GlobalTensor<T> global;
  uint32_t rows, columns, width, count;

  template <typename Tiling>
  Tiling Tokens() const {
    return {.bLength = 1, .sLength = rows, .hLength = width, .originalHLength = columns};
  }
  template <typename Info>
  Info Masked(uint32_t mask_width) const {
    Info info;
    info.firstAxis = rows;
    info.srcLastAxis = width;
    info.maskLastAxis = mask_width;
    return info;
  }
  ConfusionTransposeTiling scenes[8];
};

template <typename To, typename From>
LocalTensor<To> As(const LocalTensor<From>& tensor) {
  return tensor.template ReinterpretCast<To>();
}

template <typename T>
T& Named(T&& temporary) {
  return temporary;
}

template <typename T>
void MeasureOnCore(benchmark::State& state, NativeJob native, void (*api)(Operands<T>&), void* global) {
  TPipe pipe;
  std::mt19937 random(1);
  const auto filled = [&](uint32_t bytes) {
    TBuf<TPosition::VECCALC> buffer;
    // A little more, so that the tensors do not share cache sets.
    pipe.InitBuffer(buffer, bytes + 1088);
    LocalTensor<T> tensor = buffer.Get<T>();
    for (uint32_t i = 0; i < tensor.GetSize(); ++i)
      tensor.SetValue(i, std::uniform_real_distribution(0.9F, 1.1F)(random));
    return tensor;
  };
  Operands<T> o{filled(4 * kElements), filled(4 * kElements), filled(4 * kElements), filled(4 * kElements),
                As<uint8_t>(filled(kElements * 4))};
  o.rows = state.range(0);
  o.columns = state.range(1);
  o.width = (o.columns + 31) / 32 * 32;
  o.count = o.rows * o.width;
  // As maxima, these make AdjustSoftMaxRes fill every other row.
  for (uint32_t row = 0; row < o.rows; row += 2) o.y.SetValue(8 * row, 1);
  o.global.SetGlobalBuffer(static_cast<T*>(global), kElements);
  GetTransposeTilingInfo(TensorShape({1, 1, o.rows, o.width}), 0, sizeof(T), 1, o.scenes[1]);
  GetTransposeTilingInfo(TensorShape({o.rows, o.width}), 0, sizeof(T), 7, o.scenes[7]);
  const auto data = [](const LocalTensor<T>& tensor) {
    return reinterpret_cast<float*>(tensor.GetPhyAddr());
  };
  const NativeOperands operands{data(o.z), data(o.x), data(o.y), data(o.s), o.rows, o.columns, o.width};
  const uint32_t calls = 65536 / o.count;
  const auto repeat = [calls](const auto& job, auto& arguments) {
    for (uint32_t i = 0; i < calls; ++i) job(arguments);
  };
  // Short calls and padded ones have no target.
  Compare(
      state, [&] { repeat(api, o); }, [&] { repeat(native, operands); },
      o.count > 1024 && o.columns == o.width ? 2 : std::numeric_limits<double>::infinity());
}

template <typename T>
void Measure(benchmark::State& state, NativeJob native, void (*api)(Operands<T>&)) {
  const AllocationRef global =
      AllocateGlobal({0, 4 * kElements, 4 * kElements, Allocation::Owner::kDevice, 0, Site::Here()});
  const std::function<void()> body = [&] {
    MeasureOnCore(state, native, api, reinterpret_cast<void*>(global->address));
  };
  const KernelEntry entry = [](const void* function) {
    (*static_cast<const std::function<void()>*>(function))();
  };
  const Chip& chip = AllChips().front();
  const Kernel kernel{"rows", Site::Here(), KernelType::kUndeclared, true, true, chip.arch.number,
                      entry,  entry};
  const LaunchResult result =
      Run({.kernel = kernel, .chip = chip, .arguments = &body, .blocks = 1, .site = Site::Here()});
  if (!result.findings.empty()) state.SkipWithError(result.findings[0].message.c_str());
  FreeGlobal(*global, Site::Here());
}

// Rows and columns.
using Shapes = std::vector<std::vector<int64_t>>;
const Shapes kWhole = {{1, 64}, {128, 64}, {16, 512}};
const Shapes kAny = {{1, 64}, {128, 64}, {16, 512}, {16, 500}};
const Shapes kFlat = {{1, 64}, {1, 8192}};
const Shapes kFractals = {{16, 32}, {128, 64}, {16, 512}};
// A record is twice as long as a float.
const Shapes kRecords = {{1, 64}, {1, 4096}};

template <typename T>
void Register(const std::string& name, const char* native, const Shapes& shapes, void (*api)(Operands<T>&)) {
  auto* entry = benchmark::RegisterBenchmark(
      ("Rows/" + name).c_str(), [=](benchmark::State& state) { Measure(state, FindNativeJob(native), api); });
  for (const auto& shape : shapes) entry->Args(shape);
  entry->Iterations(1)->UseManualTime();
}

#define TOPROPE_ON(T, name, native, shapes, ...)                                               \
  Register<T>(#name, #native, shapes, [](Operands<T>& o) {                                     \
    [[maybe_unused]] auto& [z, x, y, s, tmp, global, rows, columns, width, count, scenes] = o; \
    [[maybe_unused]] const SoftMaxShapeInfo info{rows, width, rows, columns};                  \
    [[maybe_unused]] const uint32_t shape[] = {rows, columns};                                 \
    __VA_ARGS__;                                                                               \
  })
#define TOPROPE_JOB(...) TOPROPE_ON(float, __VA_ARGS__)

constexpr SoftMaxTiling kTiling;
constexpr TransDataConfig kToBlocks = {DataFormat::NCDHW, DataFormat::NDC1HWC0};

void RegisterSoftmax() {
  TOPROPE_JOB(SoftMax, Softmax, kAny, SoftMax(z, s, s[1024], x, tmp, kTiling, info));
  TOPROPE_ON(half, SoftMaxHalf, HalfSoftmax, kAny, SoftMax(z, x, tmp, kTiling, info));
  TOPROPE_JOB(SoftMaxNz, Softmax, kFractals,
              SoftMax<float, false, false, true>(z, s, s[1024], x, tmp, kTiling, info));
  TOPROPE_JOB(SimpleSoftMax, GivenSoftmax, kAny, SimpleSoftMax(z, y, y, x, tmp, kTiling, info));
  TOPROPE_JOB(LogSoftMax, LogSoftmax, kAny, LogSoftMax(z, s, s[1024], x, tmp, {}, info));
  TOPROPE_JOB(SoftmaxFlash, Softmax, kAny,
              SoftmaxFlash(z, s, s[1024], x, s[2048], y, y, tmp, kTiling, true, info));
  TOPROPE_JOB(SoftmaxFlashV2, Exponentials, kAny,
              SoftmaxFlashV2<float, true>(z, s, s[1024], x, s[2048], y, y, tmp, kTiling, info));
  TOPROPE_ON(half, SoftmaxFlashV3, Pasa, (Shapes{{16, 512}, {8, 512}}), const auto f = As<float>(s);
             SoftmaxFlashV3<half, float>(z, f, f[256], f[512], x, y, f, f, f, tmp, kTiling,
                                         {rows, width, rows, width}));
  TOPROPE_JOB(SoftmaxGrad, SoftmaxGrad, kAny, SoftmaxGrad(z, y, x, tmp, kTiling, false, info));
  TOPROPE_JOB(SoftmaxGradFront, Dot, kAny, SoftmaxGradFront(s, y, x, tmp, kTiling, info));
  TOPROPE_JOB(AdjustSoftMaxRes, Adjust, kWhole, AdjustSoftMaxRes(z, y, ToBits(1.0F), 1.0F, info));
}

void RegisterNormalisations() {
  TOPROPE_JOB(LayerNorm, LayerNorm, kAny,
              LayerNorm(z, s, s[128], x, y, y[8], tmp, 1e-5F, Named(o.Tokens<LayerNormTiling>())));
  TOPROPE_ON(half, LayerNormHalf, HalfLayerNorm, kAny,
             LayerNorm<half>(z, s, s[128], x, y, y[16], tmp, 1e-3, Named(o.Tokens<LayerNormTiling>())));
  TOPROPE_JOB(LayerNormRstd, LayerNorm, kAny,
              LayerNorm(z, s, s[128], x, y, y[8], 1e-5F, tmp, {rows, columns, width}, {.aLength = rows}));
  TOPROPE_JOB(Normalize, Normalize, kAny,
              Normalize(z, s, y, y, x, y, y[8], tmp, 1e-5F, {rows, columns, width}));
  TOPROPE_JOB(RmsNorm, RmsNorm, kAny, RmsNorm(z, x, y, tmp, 1e-5F, o.Tokens<RmsNormTiling>()));
  TOPROPE_ON(half, RmsNormHalf, HalfRmsNorm, kAny,
             RmsNorm<half>(z, x, y, tmp, 1e-3, o.Tokens<RmsNormTiling>()));
  TOPROPE_JOB(DeepNorm, DeepNorm, kAny,
              DeepNorm(z, s, s[128], x, y, y, y[8], tmp, 3.0F, 1e-5F, Named(o.Tokens<DeepNormTiling>())));
  TOPROPE_JOB(BatchNorm, BatchNorm, kWhole,
              BatchNorm(z, s, s[512], x, y, y, tmp, 1e-5F, Named(BatchNormTiling{rows, width})));
  TOPROPE_JOB(
      GroupNorm, LayerNorm, kAny,
      GroupNorm(z, s, s[128], x, y, y, tmp, 1e-5F, Named(GroupNormTiling{1, rows, columns, rows, 1, width})));
  TOPROPE_JOB(LayerNormGrad, LayerNormGrad, kAny,
              LayerNormGrad(z, s, y, x, y, y, y, tmp, 1e-5F, Named(o.Tokens<LayerNormGradTiling>())));
  TOPROPE_JOB(LayerNormGradBeta, WeightGradients, kAny,
              LayerNormGradBeta(s, s[512], x, y, tmp, o.Tokens<LayerNormGradBetaTiling>()));
  TOPROPE_JOB(WelfordUpdate, WelfordUpdate, kFlat,
              WelfordUpdate(z, s, z, s, x, tmp, {1, count, count, 0.25F}));
  TOPROPE_JOB(WelfordFinalize, WelfordFinalize, kFlat,
              WelfordFinalize(s, s[8], x, y, tmp,
                              Named(WelfordFinalizePara{1, count, 1, count, 0, 0, 1.0F / count, 1})));
}

void RegisterReductions() {
  TOPROPE_JOB(Sum, RowSum, kAny, Sum(s, x, tmp, {rows, width, columns}));
  TOPROPE_ON(half, SumHalf, HalfRowSum, kAny, Sum(s, x, tmp, {rows, width, columns}));
  TOPROPE_JOB(Mean, RowSum, kAny, Mean(s, x, tmp, {rows, width, columns}));
  TOPROPE_JOB(ReduceSumAR, RowSum, kAny, ReduceSum<float, AR>(s, x, tmp, shape, true));
  TOPROPE_JOB(ReduceSumRA, ColumnSum, kAny, ReduceSum<float, RA>(s, x, tmp, shape, true));
  TOPROPE_JOB(ReduceMeanAR, RowSum, kAny, ReduceMean<float, AR>(s, x, tmp, shape, true));
  TOPROPE_JOB(ReduceProdAR, RowProduct, kAny, ReduceProd<float, AR>(s, x, tmp, shape, true));
  TOPROPE_JOB(ReduceMaxAR, RowMax, kAny, ReduceMax<float, AR>(s, x, tmp, shape, true));
  TOPROPE_ON(half, ReduceMaxARHalf, HalfRowMax, kAny, ReduceMax<half, AR>(s, x, tmp, shape, true));
  TOPROPE_JOB(ReduceMinRA, ColumnMax, kAny, ReduceMin<float, RA>(s, x, tmp, shape, true));
  TOPROPE_ON(uint8_t, ReduceAnyAR, RowAny, kAny, ReduceAny<uint8_t, AR>(s, x, tmp, shape, true));
  TOPROPE_ON(uint8_t, ReduceAllRA, ColumnAll, kAny, ReduceAll<uint8_t, RA>(s, x, tmp, shape, true));
  TOPROPE_ON(int16_t, ReduceXorSum, XorSum, kFlat, ReduceXorSum(s, x, y, tmp, count));
}

void RegisterMoves() {
  TOPROPE_JOB(Sort, Sort, kRecords, Sort<float, true>(z, x, As<uint32_t>(y), s, count / 32));
  TOPROPE_JOB(SortGroups, SortGroups, kRecords, Sort<float, false>(z, x, As<uint32_t>(y), s, count / 32));
  TOPROPE_JOB(Extract, Extract, kRecords, Extract(z, As<uint32_t>(s), x, count / 32));
  TOPROPE_JOB(TopK, TopEight, kAny,
              TopK(z, As<int32_t>(s), x, {}, {}, tmp, 8, {},
                   {static_cast<int>(rows), static_cast<int>(width), static_cast<int>(columns)}));
  TOPROPE_JOB(BroadcastColumn, RepeatColumn, kAny, const uint32_t from[] = {rows, 1};
              Broadcast<float, 2, 1>(z, y, shape, from, tmp));
  TOPROPE_JOB(BroadcastRow, RepeatRow, kWhole, const uint32_t from[] = {1, columns};
              Broadcast<float, 2, 0>(z, y, shape, from, tmp));
  TOPROPE_JOB(Pad, Pad, (Shapes{{8, 32}, {128, 64}, {16, 512}}),
              Pad(z, x, Named(PadParams(0, 1, 1)), tmp, Named(PadTiling{rows, width - 1, width - 1})));
  TOPROPE_JOB(UnPad, Pad, kWhole,
              UnPad(z, x, Named(UnPadParams(0, 1)), tmp, Named(UnPadTiling{rows, width})));
  TOPROPE_JOB(TransposeHeads, Unstrip, kFractals,
              Transpose(z, x, tmp, TransposeType::TRANSPOSE_NZ2ND_0213, scenes[1]));
  TOPROPE_ON(half, TransposeMatrix, Transpose, kFractals,
             Transpose(z, x, tmp, TransposeType::TRANSPOSE_ND2ND_ONLY, scenes[7]));
  TOPROPE_ON(
      half, TransData, Transpose, kFractals,
      const auto layout = MakeLayout(MakeShape(1, rows, 1, 1, width), MakeStride());
      TransData<kToBlocks>(z, x, tmp, TransDataParams<decltype(layout), decltype(layout)>{layout, layout}));
  TOPROPE_JOB(Select, Select, kWhole,
              Select(z, x, 1.0F, As<uint8_t>(y), tmp, o.Masked<SelectWithBytesMaskShapeInfo>(width)));
  TOPROPE_JOB(DropOutBytes, DropOut, kWhole,
              DropOut(z, x, As<uint8_t>(y), tmp, 0.8F, o.Masked<DropOutShapeInfo>(width)));
  TOPROPE_JOB(DropOutBits, DropOut, kWhole,
              DropOut(z, x, As<uint8_t>(y), tmp, 0.8F, o.Masked<DropOutShapeInfo>(width / 8)));
  TOPROPE_JOB(Arange, Arange, kFlat, Arange(z, 1.0F, 0.5F, count));
  TOPROPE_JOB(Fill, Fill, kFlat, Fill(global, count, 3.0F));
}

const bool kRegistered =
    (RegisterSoftmax(), RegisterNormalisations(), RegisterReductions(), RegisterMoves(), true);

}  // namespace
}  // namespace toprope::bench
