// The Matmul tiling classes. A setter returns 0, or -1 for a value that it refuses.
#pragma once

#include "register/tilingdata_base.h"
#include "toprope/host/matmul_request.h"

TOPROPE_HOST_TILING(TCubeTiling, TOPROPE_CUBE_TILING)

namespace matmul_tiling {

class MatmulApiTilingBase {
 public:
  MatmulApiTilingBase();
  explicit MatmulApiTilingBase(const platform_ascendc::PlatformAscendC& platform);
  explicit MatmulApiTilingBase(const PlatformInfo& platform);
  virtual ~MatmulApiTilingBase() = default;

  int32_t SetAType(TPosition position, CubeFormat format, DataType type, bool transposed = false);
  int32_t SetBType(TPosition position, CubeFormat format, DataType type, bool transposed = false);
  int32_t SetCType(TPosition position, CubeFormat format, DataType type);
  int32_t SetBiasType(TPosition position, CubeFormat format, DataType type);
  int32_t SetDequantType(DequantType type);
  int32_t EnableBias(bool enabled = false);
  int32_t SetBias(bool enabled = false) { return EnableBias(enabled); }
  int32_t SetSparse(bool sparse = false);

  int32_t SetShape(int32_t m, int32_t n, int32_t k);
  int32_t SetOrgShape(int32_t m, int32_t n, int32_t k) { return SetOrgShape(m, n, k, k); }
  int32_t SetOrgShape(int32_t m, int32_t n, int32_t ka, int32_t kb);
  int32_t SetALayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d);
  int32_t SetBLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d);
  int32_t SetCLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d);
  int32_t SetBatchInfoForNormal(int32_t batch_a, int32_t batch_b, int32_t m, int32_t n, int32_t k);
  int32_t SetBatchNum(int32_t batch);

  int32_t SetFixSplit(int32_t m = -1, int32_t n = -1, int32_t k = -1);
  int32_t SetSplitRange(int32_t most_m = -1, int32_t most_n = -1, int32_t most_k = -1, int32_t least_m = -1,
                        int32_t least_n = -1, int32_t least_k = -1);
  int32_t SetBufferSpace(int32_t l1 = -1, int32_t l0c = -1, int32_t ub = -1, int32_t bias_table = -1);
  int32_t SetTraverse(MatrixTraverse traverse);
  void SetMatmulConfigParams(int32_t kind = 1, bool l1_caches_ub = false,
                             ScheduleType schedule = ScheduleType::INNER_PRODUCT,
                             MatrixTraverse traverse = MatrixTraverse::NOSET, bool vector_nd2nz = false) {
    SetMatmulConfigParams(MatmulConfigParams(kind, l1_caches_ub, schedule, traverse, vector_nd2nz));
  }
  void SetMatmulConfigParams(const MatmulConfigParams& parameters);
  // Neither of these bears on a plan: HF32 takes the room of float, and buffers are doubled where they fit.
  int32_t SetMadType(MatrixMadType) { return 0; }
  int32_t SetDoubleBuffer(bool, bool, bool, bool, bool = true, bool = true) { return 0; }

  // Returns 0, or -1 after saying on stderr why there is no plan.
  int64_t GetTiling(optiling::TCubeTiling& tiling);
  int64_t GetTiling(AscendC::tiling::TCubeTiling& tiling);
  int32_t GetBaseM() const { return plan_.baseM; }
  int32_t GetBaseN() const { return plan_.baseN; }
  int32_t GetBaseK() const { return plan_.baseK; }

 protected:
  int32_t CountCores(int32_t& cores, int32_t& along_m, int32_t& along_n) const;

  toprope::MatmulRequest request_;
  AscendC::tiling::TCubeTiling plan_;

 private:
  PlatformInfo chip_;
};

class MatmulApiTiling : public MatmulApiTilingBase {
 public:
  using MatmulApiTilingBase::MatmulApiTilingBase;
};

class MultiCoreMatmulTiling : public MatmulApiTilingBase {
 public:
  using MatmulApiTilingBase::MatmulApiTilingBase;

  int32_t SetDim(int32_t cores);
  int32_t SetSingleShape(int32_t m = -1, int32_t n = -1, int32_t k = -1);
  int32_t SetSingleRange(int32_t most_m = -1, int32_t most_n = -1, int32_t most_k = -1, int32_t least_m = -1,
                         int32_t least_n = -1, int32_t least_k = -1);
  int32_t SetAlignSplit(int32_t m, int32_t n, int32_t k);
  void EnableMultiCoreSplitK(bool enabled) { request_.splits_k = enabled; }
  void SetSplitK(bool enabled) { EnableMultiCoreSplitK(enabled); }

  int32_t GetSingleShape(int32_t& m, int32_t& n, int32_t& k) const;
  int32_t GetCoreNum(int32_t& cores, int32_t& along_m, int32_t& along_n) const {
    return CountCores(cores, along_m, along_n);
  }
};

class BatchMatmulTiling : public MatmulApiTilingBase {
 public:
  using MatmulApiTilingBase::MatmulApiTilingBase;

  int32_t GetCoreNum(int32_t& cores, int32_t& along_m, int32_t& along_n, int32_t& batch_m,
                     int32_t& batch_n) const {
    batch_m = batch_n = 1;
    return CountCores(cores, along_m, along_n);
  }
};

}  // namespace matmul_tiling

// The on-chip memory that Matmul takes under a plan.
#define TOPROPE_MATMUL_BUFFER_SIZES(name)                                                          \
  inline int32_t name(optiling::TCubeTiling& tiling, matmul_tiling::SysTilingTempBufSize& sizes) { \
    sizes.ubSize = tiling.get_shareUbSize();                                                       \
    sizes.l1Size = tiling.get_shareL1Size();                                                       \
    sizes.l0cSize = tiling.get_shareL0CSize();                                                     \
    return 0;                                                                                      \
  }                                                                                                \
  inline int32_t name##V2(AscendC::tiling::TCubeTiling& tiling,                                    \
                          matmul_tiling::SysTilingTempBufSize& sizes) {                            \
    sizes.ubSize = tiling.shareUbSize;                                                             \
    sizes.l1Size = tiling.shareL1Size;                                                             \
    sizes.l0cSize = tiling.shareL0CSize;                                                           \
    return 0;                                                                                      \
  }
TOPROPE_MATMUL_BUFFER_SIZES(MatmulGetTmpBufSize)
TOPROPE_MATMUL_BUFFER_SIZES(MultiCoreMatmulGetTmpBufSize)
TOPROPE_MATMUL_BUFFER_SIZES(BatchMatmulGetTmpBufSize)
#undef TOPROPE_MATMUL_BUFFER_SIZES
