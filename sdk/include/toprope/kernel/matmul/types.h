// Matmul's template arguments: operand types, callbacks, policies and constant tiling.
#pragma once

#include "toprope/abi/matmul.h"
#include "toprope/abi/matmul_steps.h"
#include "toprope/kernel/matmul/config.h"
#include "toprope/kernel/tensor.h"

// A field that is left at -1 comes from the tiling that the kernel is given.
struct MatmulApiStaticTiling {
#define TOPROPE_UNSET_FIELD(type, name) type name = -1;
  TOPROPE_CUBE_TILING(TOPROPE_UNSET_FIELD)
#undef TOPROPE_UNSET_FIELD
  MatmulConfig cfg = CFG_NORM;
};

namespace AscendC {

using ::CubeFormat;
using ::LayoutMode;
using toprope::cube::DataCopyOutParams;

template <TPosition position, CubeFormat matrix_format, typename Element, bool transposes = false,
          LayoutMode batch_layout = LayoutMode::NONE, bool shared = false, TPosition source = TPosition::GM>
struct MatmulType {
  using T = Element;
  static constexpr TPosition pos = position;
  static constexpr CubeFormat format = matrix_format;
  static constexpr bool isTrans = transposes;
  static constexpr LayoutMode layout = batch_layout;
  static constexpr bool ibShare = shared;
  static constexpr TPosition srcPos = source;
  static constexpr bool kSparse = false;
};

template <TPosition position, TPosition index_position, CubeFormat matrix_format, typename Element,
          bool transposes = false, LayoutMode batch_layout = LayoutMode::NONE, bool shared = false>
struct SparseMatmulType : MatmulType<position, matrix_format, Element, transposes, batch_layout, shared> {
  static constexpr TPosition indexPosition = index_position;
  static constexpr bool kSparse = true;
};

template <typename T>
struct GetMmDstType {
  using Type = std::conditional_t<sizeof(T) == 1, int32_t, float>;
};
template <typename T>
using GetDstType = GetMmDstType<T>;

template <auto copy_out = nullptr, auto copy_a = nullptr, auto copy_b = nullptr>
class MatmulCallBackFunc {
 public:
  static constexpr toprope::cube::MatmulCallbacks Untyped() {
    toprope::cube::MatmulCallbacks callbacks;
    if constexpr (!std::is_null_pointer_v<decltype(copy_out)>) callbacks.copy_out = &CopyOut<copy_out>;
    if constexpr (!std::is_null_pointer_v<decltype(copy_a)>) callbacks.copy_a = &CopyIn<copy_a>;
    if constexpr (!std::is_null_pointer_v<decltype(copy_b)>) callbacks.copy_b = &CopyIn<copy_b>;
    return callbacks;
  }

 private:
  template <auto copy>
  static void CopyOut(const void* gm, const toprope::View& l0c, const void* parameters, uint64_t info,
                      uint64_t data) {
    copy(gm, toprope::TensorOf<LocalTensor<int8_t>>(l0c), parameters, info, data);
  }
  template <auto copy>
  static void CopyIn(const toprope::View& l1, const void* gm, int row, int column, int rows, int columns,
                     uint64_t info, uint64_t data) {
    copy(toprope::TensorOf<LocalTensor<int8_t>>(l1), gm, row, column, rows, columns, info, data);
  }
};

namespace Impl {

constexpr int32_t QUEUE_DEPTH = 1;
constexpr int32_t L1_SIZE = toprope::kSplitCores ? 512 * 1024 : 1024 * 1024;

namespace Detail {

#define TOPROPE_MATMUL_POLICY(name, triangle)                                               \
  template <const auto&, typename...>                                                       \
  struct name {                                                                             \
    static constexpr toprope::cube::Triangle kTriangle = toprope::cube::Triangle::triangle; \
  }
TOPROPE_MATMUL_POLICY(MatmulPolicy, kNone);
TOPROPE_MATMUL_POLICY(NBuffer33MatmulPolicy, kNone);
TOPROPE_MATMUL_POLICY(TrianUpperMatmulPolicy, kUpper);
TOPROPE_MATMUL_POLICY(TrianLowerMatmulPolicy, kLower);
#undef TOPROPE_MATMUL_POLICY

}  // namespace Detail
}  // namespace Impl

constexpr MatmulConfig ToMatmulConfig(const MatmulConfig& config) { return config; }
constexpr MatmulConfig ToMatmulConfig(const MatmulApiStaticTiling& tiling) { return tiling.cfg; }

template <class A, class B, class C, class Bias>
constexpr MatmulApiStaticTiling GetMatmulApiTiling(const MatmulConfig& config,
                                                   int32_t l1_bytes = Impl::L1_SIZE) {
  constexpr int64_t kL0Bytes = 64 * 1024;
  MatmulApiStaticTiling tiling;
  tiling.cfg = config;
  if (config.basicM == 0 || config.basicN == 0 || config.basicK == 0) return tiling;
  tiling.baseM = config.basicM;
  tiling.baseN = config.basicN;
  tiling.baseK = config.basicK;
  tiling.isBias = config.enableSetBias;
  const int64_t a_bytes = toprope::BytesOfElements<typename A::T>(config.basicM * config.basicK);
  const int64_t b_bytes = toprope::BytesOfElements<typename B::T>(config.basicN * config.basicK);
  tiling.dbL0A = 2 * a_bytes <= kL0Bytes ? 2 : 1;
  tiling.dbL0B = 2 * b_bytes <= kL0Bytes ? 2 : 1;
  if (config.singleCoreM == 0 || config.singleCoreN == 0 || config.singleCoreK == 0) return tiling;
  tiling.M = tiling.singleCoreM = config.singleCoreM;
  tiling.N = tiling.singleCoreN = config.singleCoreN;
  tiling.Ka = tiling.Kb = tiling.singleCoreK = config.singleCoreK;
  tiling.iterateOrder = config.iterateOrder == IterateOrder::ORDER_N;
  tiling.dbL0C = 1;
  tiling.transLength = tiling.shareMode = tiling.shareUbSize = 0;
  tiling.shareL0CSize = config.basicM * config.basicN * sizeof(float);
  const int64_t bias_bytes = config.enableSetBias ? config.basicN * sizeof(typename Bias::T) : 0;
  toprope::ChooseSteps(
      tiling, {l1_bytes - bias_bytes, a_bytes, b_bytes, toprope::SpaceOf(C::pos) != toprope::Space::kUb});
  return tiling;
}

}  // namespace AscendC

namespace toprope {

template <class Type>
constexpr cube::MatmulOperand MatmulOperandOf() {
  using cube::MatrixFormat;
  const MatrixFormat format = Type::format == CubeFormat::ND         ? MatrixFormat::kNd
                              : Type::format == CubeFormat::NZ       ? MatrixFormat::kNz
                              : Type::format == CubeFormat::ND_ALIGN ? MatrixFormat::kNdAligned
                              : Type::format == CubeFormat::VECTOR   ? MatrixFormat::kVector
                              : Type::format == CubeFormat::SCALAR   ? MatrixFormat::kScalar
                                                                     : MatrixFormat::kOther;
  return {kDataTypeOf<typename Type::T>,
          SpaceOf(Type::pos),
          format,
          static_cast<cube::BatchLayout>(Type::layout),
          Type::ibShare,
          Type::isTrans};
}

// The options that are not named here tune speed or code size, and change no result.
constexpr cube::MatmulOptions MatmulOptionsOf(const MatmulConfig& config, bool sparse,
                                              cube::Triangle triangle) {
  return {.loads_panels = config.doMultiDataLoad || config.doSpecialMDL,
          .long_rows = config.intrinsicsCheck,
          .sparse = sparse,

          .splits_channels = config.isEnableChannelSplit,
          .partial_output = config.isPartialOutput,
          .outer_product = config.scheduleType == ScheduleType::OUTER_PRODUCT,
          .bias_per_batch = config.isBiasBatch,
          .dual_master = config.enableMixDualMaster,
          .triangle = triangle,
          .unsupported = config.intraBlockPartSum ? "Matmul with intraBlockPartSum"
                         : config.enableRelu      ? "Matmul with enableRelu"
                         : config.isCO1Shared     ? "Matmul with isCO1Shared"
                         : config.bmmOutMode != SINGLE_BATCH
                             ? "Matmul with a bmmOutMode other than SINGLE_BATCH"
                             : nullptr};
}

}  // namespace toprope
