// What a program tells the Matmul tiling classes about a product.
#pragma once

#include <cstdint>

#include "tiling/platform/platform_ascendc.h"
#include "toprope/host/cube_tiling.h"

namespace matmul_tiling {

constexpr int32_t C0_SIZE = 16;
constexpr int32_t C0_BYTE_SIZE = 32;

// Numbered as ge::DataType, from which programs cast.
enum class DataType : int32_t {
  DT_FLOAT = 0,
  DT_FLOAT16 = 1,
  DT_INT8 = 2,
  DT_INT32 = 3,
  DT_UINT8 = 4,
  DT_INT16 = 6,
  DT_UINT16 = 7,
  DT_UINT32 = 8,
  DT_INT64 = 9,
  DT_UINT64 = 10,
  DT_DOUBLE = 11,
  DT_BOOL = 12,
  DT_BF16 = 27,
  DT_UNDEFINED = 28,
  DT_INT4 = 29,
  DT_BFLOAT16 = 33,
  DT_MAX = 40,
};
enum class TPosition : int32_t {
  GM,
  A1,
  A2,
  B1,
  B2,
  C1,
  C2,
  CO1,
  CO2,
  VECIN,
  VECOUT,
  VECCALC,
  LCM = VECCALC,
  SPM,
  SHM = SPM,
  TSCM,
  MAX,
};
enum class CubeFormat : int32_t {
  ND,
  NZ,
  ZN,
  ZZ,
  NN,
  ND_ALIGN,
  SCALAR,
  VECTOR,
  COLUMN_MAJOR,
  ROW_MAJOR = ND
};
enum class MatrixTraverse : int32_t { NOSET, FIRSTM, FIRSTN };
enum class MatrixMadType : int32_t { NORMAL, HF32 };
enum class DequantType : int32_t { SCALAR, TENSOR };
enum class ScheduleType : int32_t { INNER_PRODUCT, OUTER_PRODUCT, N_BUFFER_33 };

struct SysTilingTempBufSize {
  int32_t ubSize = 0;
  int32_t l1Size = 0;
  int32_t l0cSize = 0;
};

struct PlatformInfo {
  platform_ascendc::SocVersion socVersion;
  uint64_t l1Size = 0;
  uint64_t l0CSize = 0;
  uint64_t ubSize = 0;
  uint64_t l0ASize = 0;
  uint64_t l0BSize = 0;
};

struct MatmulConfigParams {
  // NOLINTNEXTLINE(google-explicit-constructor): programs write it as a braced list.
  MatmulConfigParams(int32_t kind = 1, bool l1_caches_ub = false,
                     ScheduleType schedule = ScheduleType::INNER_PRODUCT,
                     MatrixTraverse order = MatrixTraverse::NOSET, bool vector_nd2nz = false)
      : mmConfigType(kind),
        enableL1CacheUB(l1_caches_ub),
        scheduleType(schedule),
        traverse(order),
        enVecND2NZ(vector_nd2nz) {}

  int32_t mmConfigType;
  bool enableL1CacheUB;
  ScheduleType scheduleType;
  MatrixTraverse traverse;
  bool enVecND2NZ;
};

}  // namespace matmul_tiling

namespace toprope {

struct MatmulRequest {
  // A length that is not positive is not set.
  struct Shape {
    int32_t m, n, k;
  };
  struct Operand {
    matmul_tiling::TPosition position;
    matmul_tiling::CubeFormat format;
    matmul_tiling::DataType type;
    bool transposed;
  };

  Operand a{}, b{}, c{}, bias{};
  Shape shape{}, single{}, least_single{}, most_single{}, single_unit{};
  Shape base{}, least_base{}, most_base{};
  // The original shape, the batch layouts and isBias, which go into the plan as they are.
  AscendC::tiling::TCubeTiling given;
  int32_t cores = 1;
  bool splits_k = false;
  bool sparse = false;
  matmul_tiling::MatrixTraverse traverse = matmul_tiling::MatrixTraverse::FIRSTM;
  matmul_tiling::ScheduleType schedule = matmul_tiling::ScheduleType::INNER_PRODUCT;
  matmul_tiling::DequantType dequantization = matmul_tiling::DequantType::SCALAR;
  matmul_tiling::PlatformInfo memory{};
  uint64_t bias_table_bytes = 1024;
};

// Says why on stderr, and returns false, if no plan meets the request.
bool PlanMatmul(const MatmulRequest& request, AscendC::tiling::TCubeTiling& plan);

}  // namespace toprope
