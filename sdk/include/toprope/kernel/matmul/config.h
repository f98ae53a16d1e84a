// MatmulConfig, and the functions that make one.
#pragma once

#include <cstdint>

constexpr uint32_t SHARED_CO1_BUFFER_SIZE = 64 * 1024;

enum class CubeFormat { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR, COLUMN_MAJOR, ROW_MAJOR = ND };
enum class LayoutMode { NONE, BSNGD, SBNGD, BNGS1S2, NORMAL };
enum class BatchMode { NONE, BATCH_LESS_THAN_L1, BATCH_LARGE_THAN_L1, SINGLE_LARGE_THAN_L1 };
enum BatchOutMode { SINGLE_BATCH, MULTI_BATCH, DYNAMIC };
enum class IterateOrder { ORDER_M, ORDER_N, UNDEF };
enum class ScheduleType { INNER_PRODUCT, OUTER_PRODUCT };
enum class MatmulConfigMode { CONFIG_NORM, CONFIG_MDL, CONFIG_SPECIALMDL, CONFIG_IBSHARE };
enum IterateMode : uint8_t {
  ITERATE_MODE_NORMAL = 1,
  ITERATE_MODE_ALL = 2,
  ITERATE_MODE_BATCH = 4,
  ITERATE_MODE_N_BATCH = 8,
  ITERATE_MODE_DEFAULT = 255,
};

// Programs initialise these structs by position, so the order of the fields is the API's.
struct MatmulConfig {  // NOLINT(clang-analyzer-optin.performance.Padding)
  bool doNorm = false;
  bool doBasicBlock = false;
  bool doMultiDataLoad = false;
  uint32_t basicM = 0;
  uint32_t basicN = 0;
  uint32_t basicK = 0;
  bool intrinsicsCheck = false;
  bool isNBatch = false;
  bool enVecND2NZ = false;
  bool doSpecialBasicBlock = false;
  uint32_t doMTE2Preload = 0;
  uint32_t singleCoreM = 0;
  uint32_t singleCoreN = 0;
  uint32_t singleCoreK = 0;
  uint32_t stepM = 0;
  uint32_t stepN = 0;
  uint32_t baseMN = 0;
  uint32_t singleCoreMN = 0;
  bool enUnitFlag = true;
  bool isPerTensor = false;
  bool hasAntiQuantOffset = false;
  bool doIBShareNorm = false;
  bool doSpecialMDL = false;
  bool enableInit = true;
  BatchMode batchMode = BatchMode::NONE;
  bool enableEnd = true;
  bool enableGetTensorC = true;
  bool enableSetOrgShape = true;
  bool enableSetBias = true;
  bool enableSetTail = true;
  bool enableQuantVector = true;
  bool enableSetDefineData = true;
  uint8_t iterateMode = ITERATE_MODE_DEFAULT;
  bool enableReuse = true;
  bool enableUBReuse = true;
  bool enableL1CacheUB = false;
  bool intraBlockPartSum = false;
  IterateOrder iterateOrder = IterateOrder::UNDEF;
  ScheduleType scheduleType = ScheduleType::INNER_PRODUCT;
  bool enableDoubleCache = false;
  bool isBiasBatch = true;
  bool enableStaticPadZeros = false;
  bool isPartialOutput = false;
  bool enableMixDualMaster = false;
  bool isA2B2Shared = false;
  bool isEnableChannelSplit = false;
  bool enableKdimReorderLoad = false;
  bool isCO1Shared = false;
  uint32_t sharedCO1BufferSize = SHARED_CO1_BUFFER_SIZE;
  BatchOutMode bmmOutMode = SINGLE_BATCH;
  bool enableL1BankConflictOptimise = false;
  bool enableRelu = false;
};

struct MatmulShapeParams {
  uint32_t singleCoreM, singleCoreN, singleCoreK;
  uint32_t basicM, basicN, basicK;
};
struct MatmulQuantParams {
  bool isPerTensor, hasAntiQuantOffset;
};
struct MatmulBatchParams {
  bool isNBatch;
  BatchMode batchMode;
  bool isBiasBatch = true;
  BatchOutMode bmmOutMode = SINGLE_BATCH;
};
struct MatmulFuncParams {
  bool intrinsicsCheck = false;
  bool enVecND2NZ = false;
  bool enableDoubleCache = false;
  bool enableL1CacheUB = false;
  uint32_t doMTE2Preload = 0;
  IterateOrder iterateOrder = IterateOrder::ORDER_M;
  ScheduleType scheduleType = ScheduleType::INNER_PRODUCT;
  bool enableReuse = true;
  bool enableUBReuse = false;
  bool isPartialOutput = false;
  bool isA2B2Shared = false;
  bool isEnableChannelSplit = false;
  bool enableKdimReorderLoad = false;
  bool enableL1BankConflictOptimise = false;
  bool enableRelu = false;
};
struct MatmulBiasParams {
  bool enableSetBias = true;
};
struct MatrixOffset {
  int32_t offset, row, col, height, width;
};

namespace toprope {

constexpr MatmulConfig ConfigOfKind(bool MatmulConfig::*kind, bool long_rows, bool batch_loop,
                                    bool vector_nd2nz, BatchMode batch_mode, bool unit_flag) {
  MatmulConfig config;
  config.*kind = true;
  config.intrinsicsCheck = long_rows;
  config.isNBatch = batch_loop;
  config.enVecND2NZ = vector_nd2nz;
  config.batchMode = batch_mode;
  config.enUnitFlag = unit_flag;
  return config;
}

#define TOPROPE_TAKE(field) config.field = from.field
constexpr void Configure(MatmulConfig& config, const MatmulShapeParams& from) {
  TOPROPE_TAKE(singleCoreM), TOPROPE_TAKE(singleCoreN), TOPROPE_TAKE(singleCoreK);
  TOPROPE_TAKE(basicM), TOPROPE_TAKE(basicN), TOPROPE_TAKE(basicK);
}
constexpr void Configure(MatmulConfig& config, const MatmulQuantParams& from) {
  TOPROPE_TAKE(isPerTensor), TOPROPE_TAKE(hasAntiQuantOffset);
}
constexpr void Configure(MatmulConfig& config, const MatmulBatchParams& from) {
  TOPROPE_TAKE(isNBatch), TOPROPE_TAKE(batchMode), TOPROPE_TAKE(isBiasBatch), TOPROPE_TAKE(bmmOutMode);
}
constexpr void Configure(MatmulConfig& config, const MatmulFuncParams& from) {
  TOPROPE_TAKE(intrinsicsCheck), TOPROPE_TAKE(enVecND2NZ), TOPROPE_TAKE(enableDoubleCache);
  TOPROPE_TAKE(enableL1CacheUB), TOPROPE_TAKE(doMTE2Preload), TOPROPE_TAKE(iterateOrder);
  TOPROPE_TAKE(scheduleType), TOPROPE_TAKE(enableReuse), TOPROPE_TAKE(enableUBReuse);
  TOPROPE_TAKE(isPartialOutput), TOPROPE_TAKE(isA2B2Shared), TOPROPE_TAKE(isEnableChannelSplit);
  TOPROPE_TAKE(enableKdimReorderLoad), TOPROPE_TAKE(enableL1BankConflictOptimise), TOPROPE_TAKE(enableRelu);
}
constexpr void Configure(MatmulConfig& config, const MatmulBiasParams& from) { TOPROPE_TAKE(enableSetBias); }
#undef TOPROPE_TAKE

}  // namespace toprope

constexpr MatmulConfig GetNormalConfig(bool long_rows = false, bool batch_loop = false,
                                       bool vector_nd2nz = false,
                                       BatchMode batch_mode = BatchMode::BATCH_LESS_THAN_L1,
                                       bool reuses_messages = true, IterateOrder order = IterateOrder::UNDEF,
                                       ScheduleType schedule = ScheduleType::INNER_PRODUCT,
                                       bool unit_flag = true, bool dual_master = false,
                                       BatchOutMode batch_output = SINGLE_BATCH) {
  MatmulConfig config = toprope::ConfigOfKind(&MatmulConfig::doNorm, long_rows, batch_loop, vector_nd2nz,
                                              batch_mode, unit_flag);
  config.enableReuse = reuses_messages;
  config.iterateOrder = order;
  config.scheduleType = schedule;
  config.enableMixDualMaster = dual_master;
  config.bmmOutMode = batch_output;
  return config;
}

constexpr MatmulConfig GetMDLConfig(bool long_rows = false, bool batch_loop = false, uint32_t preload = 0,
                                    bool vector_nd2nz = false, bool per_tensor = false,
                                    bool has_offset = false, bool unit_flag = false,
                                    bool reuses_messages = true, bool reuses_ub = true,
                                    bool l1_caches_ub = false, bool dual_master = false,
                                    bool reorders_k = false, bool avoids_bank_conflicts = false) {
  MatmulConfig config = toprope::ConfigOfKind(&MatmulConfig::doMultiDataLoad, long_rows, batch_loop,
                                              vector_nd2nz, BatchMode::NONE, unit_flag);
  toprope::Configure(config, MatmulQuantParams{per_tensor, has_offset});
  config.doMTE2Preload = preload;
  config.enableReuse = reuses_messages;
  config.enableUBReuse = reuses_ub;
  config.enableL1CacheUB = l1_caches_ub;
  config.enableMixDualMaster = dual_master;
  config.enableKdimReorderLoad = reorders_k;
  config.enableL1BankConflictOptimise = avoids_bank_conflicts;
  return config;
}

constexpr MatmulConfig GetSpecialMDLConfig(bool long_rows = false, bool batch_loop = false,
                                           uint32_t preload = 0, bool vector_nd2nz = false,
                                           bool per_tensor = false, bool has_offset = false) {
  MatmulConfig config = GetMDLConfig(long_rows, batch_loop, preload, vector_nd2nz, per_tensor, has_offset);
  config.doMultiDataLoad = false;
  config.doSpecialMDL = true;
  return config;
}

constexpr MatmulConfig GetBasicConfig(uint32_t m, uint32_t n, uint32_t k, bool long_rows = false,
                                      bool batch_loop = false,
                                      BatchMode batch_mode = BatchMode::BATCH_LESS_THAN_L1) {
  MatmulConfig config =
      toprope::ConfigOfKind(&MatmulConfig::doBasicBlock, long_rows, batch_loop, false, batch_mode, false);
  toprope::Configure(config, MatmulShapeParams{0, 0, 0, m, n, k});
  return config;
}

constexpr MatmulConfig GetIBShareNormConfig(bool long_rows = false, bool batch_loop = false,
                                            bool vector_nd2nz = false,
                                            BatchMode batch_mode = BatchMode::BATCH_LESS_THAN_L1,
                                            bool double_cache = false, bool unit_flag = true) {
  MatmulConfig config = toprope::ConfigOfKind(&MatmulConfig::doIBShareNorm, long_rows, batch_loop,
                                              vector_nd2nz, batch_mode, unit_flag);
  config.enableDoubleCache = double_cache;
  return config;
}

inline constexpr MatmulConfig CFG_NORM = GetNormalConfig();
inline constexpr MatmulConfig CFG_MDL = GetMDLConfig();
inline constexpr MatmulConfig MM_CFG_BB = GetBasicConfig(128, 128, 128);
inline constexpr MatmulConfig CFG_IBSHARE_NORM = GetIBShareNormConfig();

template <MatmulConfigMode mode, typename... Groups>
constexpr MatmulConfig GetMMConfig(const Groups&... groups) {
  constexpr MatmulConfig kByMode[] = {CFG_NORM, CFG_MDL, GetSpecialMDLConfig(), CFG_IBSHARE_NORM};
  MatmulConfig config = kByMode[static_cast<int>(mode)];
  (toprope::Configure(config, groups), ...);
  return config;
}
