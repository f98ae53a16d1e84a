// The Matmul tiling classes only gather a request; matmul_plan.cpp answers it.
#include <algorithm>

#include "chip/chip.h"
#include "toprope/host/matmul.h"

namespace matmul_tiling {
namespace {

using toprope::Space;

PlatformInfo MemoriesOf(const toprope::Chip& chip) {
  const toprope::Architecture& arch = chip.arch;
  return {.socVersion = {},
          .l1Size = arch.BytesOf(Space::kL1),
          .l0CSize = arch.BytesOf(Space::kL0C),
          .ubSize = arch.BytesOf(Space::kUb),
          .l0ASize = arch.BytesOf(Space::kL0A),
          .l0BSize = arch.BytesOf(Space::kL0B)};
}

template <typename T>
int32_t Set(T& setting, const T& value, bool valid = true) {
  if (!valid) return -1;
  setting = value;
  return 0;
}

int32_t SetPositive(std::initializer_list<std::pair<int32_t*, int32_t>> settings) {
  if (std::ranges::any_of(settings, [](const auto& setting) { return setting.second <= 0; })) return -1;
  for (const auto& [field, value] : settings) *field = value;
  return 0;
}

}  // namespace

using Base = MatmulApiTilingBase;

Base::MatmulApiTilingBase() : Base(MemoriesOf(toprope::SelectedChip())) {}
Base::MatmulApiTilingBase(const platform_ascendc::PlatformAscendC& platform)
    : Base(MemoriesOf(ChipOf(platform))) {}
Base::MatmulApiTilingBase(const PlatformInfo& platform) : chip_(platform) { request_.memory = platform; }

int32_t Base::SetAType(TPosition position, CubeFormat format, DataType type, bool transposed) {
  return Set(request_.a, {position, format, type, transposed});
}
int32_t Base::SetBType(TPosition position, CubeFormat format, DataType type, bool transposed) {
  return Set(request_.b, {position, format, type, transposed});
}
int32_t Base::SetCType(TPosition position, CubeFormat format, DataType type) {
  return Set(request_.c, {position, format, type, false});
}
int32_t Base::SetBiasType(TPosition position, CubeFormat format, DataType type) {
  return Set(request_.bias, {position, format, type, false});
}
int32_t Base::SetDequantType(DequantType type) { return Set(request_.dequantization, type); }
int32_t Base::EnableBias(bool enabled) { return Set(request_.given.isBias, enabled ? 1 : 0); }
int32_t Base::SetSparse(bool sparse) { return Set(request_.sparse, sparse); }

int32_t Base::SetShape(int32_t m, int32_t n, int32_t k) { return Set(request_.shape, {m, n, k}); }
int32_t Base::SetOrgShape(int32_t m, int32_t n, int32_t ka, int32_t kb) {
  TCubeTiling& to = request_.given;
  return SetPositive({{&to.M, m}, {&to.N, n}, {&to.Ka, ka}, {&to.Kb, kb}});
}

int32_t Base::SetALayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
  TCubeTiling& to = request_.given;
  return SetPositive({{&to.ALayoutInfoB, b},
                      {&to.ALayoutInfoS, s},
                      {&to.ALayoutInfoN, n},
                      {&to.ALayoutInfoG, g},
                      {&to.ALayoutInfoD, d}});
}
int32_t Base::SetBLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
  TCubeTiling& to = request_.given;
  return SetPositive({{&to.BLayoutInfoB, b},
                      {&to.BLayoutInfoS, s},
                      {&to.BLayoutInfoN, n},
                      {&to.BLayoutInfoG, g},
                      {&to.BLayoutInfoD, d}});
}
int32_t Base::SetCLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
  TCubeTiling& to = request_.given;
  return SetPositive({{&to.CLayoutInfoB, b},
                      {&to.CLayoutInfoS1, s},
                      {&to.CLayoutInfoN, n},
                      {&to.CLayoutInfoG, g},
                      {&to.CLayoutInfoS2, d}});
}
int32_t Base::SetBatchInfoForNormal(int32_t batch_a, int32_t batch_b, int32_t m, int32_t n, int32_t k) {
  return std::min({SetALayout(batch_a, m, 1, 1, k), SetBLayout(batch_b, n, 1, 1, k),
                   SetCLayout(std::max(batch_a, batch_b), m, 1, 1, n)});
}
int32_t Base::SetBatchNum(int32_t batch) { return Set(request_.given.BatchNum, batch, batch > 0); }

int32_t Base::SetFixSplit(int32_t m, int32_t n, int32_t k) {
  const auto valid = [](int32_t side, int32_t unit) { return side == -1 || (side > 0 && side % unit == 0); };
  return Set(request_.base, {m, n, k}, valid(m, C0_SIZE) && valid(n, C0_SIZE) && valid(k, C0_SIZE / 2));
}
int32_t Base::SetSplitRange(int32_t most_m, int32_t most_n, int32_t most_k, int32_t least_m, int32_t least_n,
                            int32_t least_k) {
  request_.most_base = {most_m, most_n, most_k};
  return Set(request_.least_base, {least_m, least_n, least_k});
}

int32_t Base::SetBufferSpace(int32_t l1, int32_t l0c, int32_t ub, int32_t bias_table) {
  const auto limit = [](uint64_t& bytes, int32_t asked, uint64_t whole) {
    return Set(bytes, asked == -1 ? whole : asked, asked >= -1 && asked <= static_cast<int64_t>(whole));
  };
  PlatformInfo& memory = request_.memory;
  return std::min({limit(memory.l1Size, l1, chip_.l1Size), limit(memory.l0CSize, l0c, chip_.l0CSize),
                   limit(memory.ubSize, ub, chip_.ubSize),
                   limit(request_.bias_table_bytes, bias_table, toprope::MatmulRequest().bias_table_bytes)});
}

int32_t Base::SetTraverse(MatrixTraverse traverse) { return Set(request_.traverse, traverse); }
void Base::SetMatmulConfigParams(const MatmulConfigParams& parameters) {
  request_.schedule = parameters.scheduleType;
  if (parameters.traverse != MatrixTraverse::NOSET) request_.traverse = parameters.traverse;
}

int64_t Base::GetTiling(TCubeTiling& tiling) {
  TCubeTiling plan;
  if (!PlanMatmul(request_, plan)) return -1;
  tiling = plan_ = plan;
  return 0;
}
int64_t Base::GetTiling(optiling::TCubeTiling& tiling) {
  if (GetTiling(plan_) != 0) return -1;
  LoadFields(tiling, &plan_);
  return 0;
}

int32_t Base::CountCores(int32_t& cores, int32_t& along_m, int32_t& along_n) const {
  if (plan_.usedCoreNum == 0) return -1;
  const auto shares = [](int32_t shape, int32_t original, int32_t share) {
    return ((shape > 0 ? shape : original) - 1) / share + 1;
  };
  cores = plan_.usedCoreNum;
  along_m = shares(request_.shape.m, plan_.M, plan_.singleCoreM);
  along_n = shares(request_.shape.n, plan_.N, plan_.singleCoreN);
  return 0;
}

using MultiCore = MultiCoreMatmulTiling;

int32_t MultiCore::SetDim(int32_t cores) { return Set(request_.cores, cores, cores > 0); }
int32_t MultiCore::SetSingleShape(int32_t m, int32_t n, int32_t k) { return Set(request_.single, {m, n, k}); }
int32_t MultiCore::SetSingleRange(int32_t most_m, int32_t most_n, int32_t most_k, int32_t least_m,
                                  int32_t least_n, int32_t least_k) {
  request_.most_single = {most_m, most_n, most_k};
  return Set(request_.least_single, {least_m, least_n, least_k});
}
int32_t MultiCore::SetAlignSplit(int32_t m, int32_t n, int32_t k) {
  return Set(request_.single_unit, {m, n, k});
}

int32_t MultiCore::GetSingleShape(int32_t& m, int32_t& n, int32_t& k) const {
  m = plan_.singleCoreM;
  n = plan_.singleCoreN;
  k = plan_.singleCoreK;
  return plan_.usedCoreNum == 0 ? -1 : 0;
}

}  // namespace matmul_tiling
