// The cube unit's instructions. A vector core of a mixed kernel skips them.
//
// Matrices are made of 512-byte fractals, each 16 rows of 32 bytes. L0A holds them row by row. L0B holds them
// row by row with each fractal transposed, so that its rows run along K. L0C holds strips 16 columns wide.
#pragma once

#include <cstdint>

#include "toprope/abi/copy.h"
#include "toprope/abi/view.h"

namespace toprope::cube {

constexpr uint32_t kFractalBytes = 512;
constexpr uint32_t kFractalRows = 16;

// Counted in fractals. For LoadSquares, `first` and `src_stride` are in the squares that it transposes.
struct FractalWalk {
  uint32_t first;
  uint32_t count;
  uint32_t src_stride;
  uint32_t dst_gap;
  bool backwards = false;
};
void LoadFractals(const View& dst, const View& src, DataType type, const FractalWalk& walk, bool transpose,
                  const Call& call);
// A square is as many fractals as make one: 2 of an 8-bit or 32-bit type, 4 of int4.
void LoadSquares(const View& dst, const View& src, DataType type, const FractalWalk& walk,
                 uint32_t fractal_gap, const Call& call);
// Also loads two bits an element into the index memory that lies beside L0B.
void LoadSparse(const View& dst, const View& src, const View& indices, uint32_t first, uint32_t count,
                const Call& call);

struct FeatureMap {
  uint32_t height = 0;
  uint32_t width = 0;
  uint8_t padding[4] = {};  // Left, right, top, bottom.
};
struct WindowAxis {
  uint32_t size = 1;
  uint32_t stride = 1;
  uint32_t dilation = 1;
};
// A part of the matrix that has a row for each position of the window on the feature map.
struct ImageToColumn {
  uint32_t channels;
  uint32_t first_row;
  uint32_t rows;
  uint32_t first_column;
  uint32_t columns;
  bool transpose = false;  // A load into L0B always transposes.
  WindowAxis across{};
  WindowAxis down{};
  bool right_map = false;
};
void LoadImageColumns(const View& dst, const View& src, DataType type, const ImageToColumn& part,
                      const Call& call);
void SetFeatureMap(const FeatureMap& map, bool right_map, const Call& call);
void SetImagePadding(uint64_t element, DataType type, const Call& call);
void SetImageBoundary(uint32_t bytes, const Call& call);
void SetImageRepeat(uint32_t stride, uint32_t times, bool along_columns, const Call& call);

// Bursts are in blocks in L1, and in fractals in L0A and L0B.
void FillMatrix(const View& dst, DataType type, const Bursts& bursts, uint64_t element, const Call& call);

struct Product {
  enum class Start : uint8_t { kZero, kAccumulate, kBias };

  uint32_t m;  // With 1, A is a plain row.
  uint32_t n;
  uint32_t k;
  Start start = Start::kZero;
  uint8_t unit_flag = 0;
  bool k_aligned_to_16 = false;  // For float.
  bool sparse = false;
  const View* bias = nullptr;  // Null means the start of the bias table.
};
void MultiplyAdd(const View& c, DataType c_type, const View& a, const View& b, DataType type,
                 const Product& product, const Call& call);
void SetHf32(bool enabled, const Call& call);
void SetHf32Rounding(bool ties_to_zero, const Call& call);

// In the order of QuantMode_t.
enum class Quantization : uint8_t {
  kNone,
  kFloatToHalf,
  kFloatToBfloat16,
  kIntToHalf,
  kIntToHalfByColumn,
  kFloatToByte,
  kFloatToByteByColumn,
  kIntToByte,
  kIntToByteByColumn
};

struct MatrixBatch {
  uint32_t count = 1;
  uint32_t src_stride = 0;  // In 1024 bytes.
  uint32_t dst_stride = 0;  // In elements.
};

struct ResultCopy {
  uint32_t m;
  uint32_t n;
  uint32_t src_stride;  // Rows from one strip to the next.
  uint32_t dst_stride;  // Row-major: elements from one row to the next. Otherwise blocks from one strip to
                        // the next.
  bool row_major = true;
  Quantization quantization = Quantization::kNone;
  bool relu = false;
  bool split_channels = false;
  uint8_t unit_flag = 0;
  MatrixBatch batch{};
  uint64_t scale = 0;
  const View* column_scales = nullptr;  // In L1 or the fixpipe buffer.
};
// Fixpipe: from L0C to GM or L1.
void CopyResult(const View& dst, DataType dst_type, const View& src, DataType src_type,
                const ResultCopy& copy, const Call& call);
// The same, with the batch and the scales that these registers hold.
void CopyResultByRegisters(const View& dst, DataType dst_type, const View& src, DataType src_type,
                           ResultCopy copy, const Call& call);
void SetResultBatch(const MatrixBatch& batch, const Call& call);
void SetResultScale(uint64_t scale, const Call& call);
void SetColumnScales(const View& scales, const Call& call);
void ClearUnitFlags(const Call& call);

}  // namespace toprope::cube
