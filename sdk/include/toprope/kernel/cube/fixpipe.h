// Copies of a product out of L0C.
#pragma once

#include "toprope/abi/cube.h"
#include "toprope/kernel/tensor.h"

// In the order of toprope::cube::Quantization.
enum QuantMode_t { NoQuant, F322F16, F322BF16, DEQF16, VDEQF16, QF322B8_PRE, VQF322B8_PRE, REQ8, VREQ8 };

namespace AscendC {

using ::QuantMode_t;

enum class CO2Layout : uint8_t { NZ, ROW_MAJOR, COLUMN_MAJOR };

struct FixpipeConfig {
  constexpr FixpipeConfig(CO2Layout layout, bool to_ub = false) : format(layout), isToUB(to_ub) {}
  CO2Layout format;
  bool isToUB;
};
constexpr FixpipeConfig CFG_NZ = {CO2Layout::NZ};
constexpr FixpipeConfig CFG_ROW_MAJOR = {CO2Layout::ROW_MAJOR};

struct FixpipeParamsV220 {
  FixpipeParamsV220() {}
  FixpipeParamsV220(uint16_t n, uint16_t m, uint16_t source_stride, uint32_t destination_stride, bool relu)
      : nSize(n), mSize(m), srcStride(source_stride), dstStride(destination_stride), reluEn(relu) {}
  FixpipeParamsV220(uint16_t n, uint16_t m, uint16_t source_stride, uint32_t destination_stride, bool relu,
                    QuantMode_t quantization, int64_t scale, uint16_t matrices, uint16_t source_matrix_stride,
                    uint16_t destination_matrix_stride, uint8_t unit_flag, bool split = false)
      : nSize(n),
        mSize(m),
        srcStride(source_stride),
        dstStride(destination_stride),
        quantPre(quantization),
        deqScalar(scale),
        ndNum(matrices),
        srcNdStride(source_matrix_stride),
        dstNdStride(destination_matrix_stride),
        reluEn(relu),
        unitFlag(unit_flag),
        isChannelSplit(split) {}
  uint16_t nSize = 0;
  uint16_t mSize = 0;
  uint16_t srcStride = 0;
  uint32_t dstStride = 0;
  QuantMode_t quantPre = NoQuant;
  uint64_t deqScalar = 0;
  uint16_t ndNum = 1;
  uint16_t srcNdStride = 0;
  uint16_t dstNdStride = 0;
  bool reluEn = false;
  uint8_t unitFlag = 0;
  bool isChannelSplit = false;
};

struct DataCopyCO12DstParams {
  DataCopyCO12DstParams() {}
  DataCopyCO12DstParams(uint16_t n, uint16_t m, uint32_t destination_stride, uint16_t source_stride,
                        QuantMode_t quantization, uint8_t relu, bool split, bool row_major)
      : nSize(n),
        mSize(m),
        dstStride(destination_stride),
        srcStride(source_stride),
        quantPre(quantization),
        reluPre(relu),
        channelSplit(split),
        nz2ndEn(row_major) {}
  uint8_t sid = 0;
  uint16_t nSize = 0;
  uint16_t mSize = 0;
  uint32_t dstStride = 0;
  uint16_t srcStride = 0;
  uint8_t unitFlag = 0;
  uint8_t clipReluPre = 0;
  uint8_t eltWiseOp = 0;
  QuantMode_t quantPre = NoQuant;
  uint8_t reluPre = 0;
  bool channelSplit = false;
  bool nz2ndEn = false;
};

// The older form. Lengths and gaps are in blocks of the source, but a row-major dstStride is in elements.
struct QuantParams {
  QuantParams() {}
  QuantParams(QuantMode_t quantization, uint64_t scale = 0) : quantPre(quantization), deqScalar(scale) {}
  QuantMode_t quantPre = NoQuant;
  uint64_t deqScalar = 0;
};
struct Nz2NdParams {
  Nz2NdParams() {}
  Nz2NdParams(bool row_major, uint16_t matrices, uint16_t source_stride, uint16_t destination_stride,
              uint16_t n)
      : nz2ndEn(row_major),
        ndNum(matrices),
        srcNdStride(source_stride),
        dstNdStride(destination_stride),
        originalNSize(n) {}
  bool nz2ndEn = false;
  uint16_t ndNum = 1;
  uint16_t srcNdStride = 0;
  uint16_t dstNdStride = 0;
  uint16_t originalNSize = 0;
};
template <typename = int32_t>
struct FixpipeParams {
  FixpipeParams() {}
  FixpipeParams(uint16_t strips, uint16_t length, uint16_t source_gap, uint32_t destination_gap)
      : cburstNum(strips), burstLen(length), srcStride(source_gap), dstStride(destination_gap) {}
  uint16_t cburstNum = 1;
  uint16_t burstLen = 1;
  uint16_t srcStride = 0;
  uint32_t dstStride = 0;
  QuantParams quantParams;
  bool reluEn = false;
  Nz2NdParams nz2ndParams;
  uint8_t unitFlag = 0;
};

}  // namespace AscendC

namespace toprope::cube {

template <typename Dst, const AscendC::FixpipeConfig& config>
ResultCopy ResultCopyOf(const AscendC::FixpipeParamsV220& params) {
  static_assert(config.format != AscendC::CO2Layout::COLUMN_MAJOR, "this chip has no column-major Fixpipe");
  return {params.mSize,
          params.nSize,
          params.srcStride,
          params.dstStride,
          config.format == AscendC::CO2Layout::ROW_MAJOR,
          static_cast<Quantization>(params.quantPre),
          params.reluEn,
          params.isChannelSplit,
          params.unitFlag,
          {params.ndNum, params.srcNdStride, params.dstNdStride},
          params.deqScalar};
}

template <typename Dst, const AscendC::FixpipeConfig&, typename Src>
ResultCopy ResultCopyOf(const AscendC::FixpipeParams<Src>& params) {
  const AscendC::Nz2NdParams& rows = params.nz2ndParams;
  const uint32_t m = params.burstLen / 2;
  return {m,
          rows.nz2ndEn ? rows.originalNSize : params.cburstNum * kFractalRows,
          m + params.srcStride / 2,
          params.dstStride +
              (rows.nz2ndEn ? 0 : static_cast<uint32_t>(m * kFractalRows * sizeof(Dst) / kBlockBytes)),
          rows.nz2ndEn,
          static_cast<Quantization>(params.quantParams.quantPre),
          params.reluEn,
          false,
          params.unitFlag,
          {rows.ndNum, rows.srcNdStride, rows.dstNdStride},
          params.quantParams.deqScalar};
}

}  // namespace toprope::cube

namespace AscendC {

template <typename T, typename U, const FixpipeConfig& config = CFG_ROW_MAJOR,
          template <typename> class Tensor, typename Params = FixpipeParamsV220>
inline void Fixpipe(const Tensor<T>& dst, const LocalTensor<U>& src, const Params& params,
                    toprope::Site site = toprope::Site::Here()) {
  toprope::cube::CopyResult(ViewOf(dst), toprope::kDataTypeOf<PrimT<T>>, ViewOf(src),
                            toprope::kDataTypeOf<PrimT<U>>,
                            toprope::cube::ResultCopyOf<PrimT<T>, config>(params), {"Fixpipe", site});
}

template <typename T, typename U, const FixpipeConfig& config = CFG_ROW_MAJOR, typename S = uint64_t,
          template <typename> class Tensor, typename Params = FixpipeParamsV220,
          std::enable_if_t<std::is_same_v<PrimT<S>, uint64_t>, bool> = true>
inline void Fixpipe(const Tensor<T>& dst, const LocalTensor<U>& src, const LocalTensor<S>& scales,
                    const Params& params, toprope::Site site = toprope::Site::Here()) {
  toprope::cube::ResultCopy copy = toprope::cube::ResultCopyOf<PrimT<T>, config>(params);
  copy.column_scales = &ViewOf(scales);
  toprope::cube::CopyResult(ViewOf(dst), toprope::kDataTypeOf<PrimT<T>>, ViewOf(src),
                            toprope::kDataTypeOf<PrimT<U>>, copy, {"Fixpipe", site});
}

template <typename T, typename U, template <typename> class Tensor>
inline void DataCopy(const Tensor<T>& dst, const LocalTensor<U>& src, const DataCopyCO12DstParams& params,
                     toprope::Site site = toprope::Site::Here()) {
  if (params.reluPre > 1 || params.clipReluPre != 0 || params.eltWiseOp != 0) {
    toprope::StopBadParameter("has only a plain ReLU on this chip", {"DataCopy", site});
  }
  toprope::cube::CopyResultByRegisters(
      ViewOf(dst), toprope::kDataTypeOf<PrimT<T>>, ViewOf(src), toprope::kDataTypeOf<PrimT<U>>,
      {params.mSize, params.nSize, params.srcStride, params.dstStride, params.nz2ndEn,
       static_cast<toprope::cube::Quantization>(params.quantPre), params.reluPre == 1, params.channelSplit,
       params.unitFlag},
      {"DataCopy", site});
}

inline void SetFixpipeNz2ndFlag(uint16_t matrices, uint16_t source_stride, uint16_t destination_stride,
                                toprope::Site site = toprope::Site::Here()) {
  toprope::cube::SetResultBatch({matrices, source_stride, destination_stride}, {"SetFixpipeNz2ndFlag", site});
}
inline void SetFixpipePreQuantFlag(uint64_t scale, toprope::Site site = toprope::Site::Here()) {
  toprope::cube::SetResultScale(scale, {"SetFixpipePreQuantFlag", site});
}

template <typename T, bool for_relu = false>
inline void SetFixPipeConfig(const LocalTensor<T>& scales, bool clear_unit_flags = false,
                             toprope::Site site = toprope::Site::Here()) {
  if (for_relu) toprope::StopBadParameter("takes no ReLU tensor on this chip", {"SetFixPipeConfig", site});
  toprope::cube::SetColumnScales(ViewOf(scales), {"SetFixPipeConfig", site});
  if (clear_unit_flags) toprope::cube::ClearUnitFlags({"SetFixPipeConfig", site});
}
template <typename T>
inline void SetFixPipeConfig(const LocalTensor<T>&, const LocalTensor<T>& scales,
                             bool clear_unit_flags = false, toprope::Site site = toprope::Site::Here()) {
  SetFixPipeConfig(scales, clear_unit_flags, site);
}

}  // namespace AscendC
