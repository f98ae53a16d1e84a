// Plans a product in three steps: each core's share, the tile that fits L0, and what L1 keeps.
#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <limits>
#include <numeric>
#include <vector>

#include "toprope/abi/matmul_steps.h"
#include "toprope/host/matmul_request.h"

namespace toprope {
namespace {

using matmul_tiling::TPosition;
using Shape = MatmulRequest::Shape;

constexpr int64_t kFractalRows = 16;
constexpr int64_t kSumBytes = 4;
// The tile that keeps the cube busiest.
constexpr int64_t kShortSide = 128;
constexpr int64_t kLongSide = 256;
constexpr int64_t kMaxCores = 1024;

// 0 for a type that the cube does not take.
int64_t BitsOf(matmul_tiling::DataType type) {
  using enum matmul_tiling::DataType;
  switch (type) {
    case DT_INT4: return 4;
    case DT_INT8:
    case DT_UINT8: return 8;
    case DT_FLOAT16:
    case DT_BF16:
    case DT_BFLOAT16: return 16;
    case DT_FLOAT:
    case DT_INT32: return 32;
    default: return 0;
  }
}

int64_t Pieces(int64_t length, int64_t piece) { return (length + piece - 1) / piece; }
int64_t RoundUp(int64_t length, int64_t unit) { return Pieces(length, unit) * unit; }
int64_t SetOr(int64_t setting, int64_t otherwise) { return setting > 0 ? setting : otherwise; }
bool InUb(TPosition position) { return position >= TPosition::VECIN && position <= TPosition::VECCALC; }
bool InL1(TPosition position) {
  return position == TPosition::TSCM || position == TPosition::A1 || position == TPosition::B1;
}

// One of M, N and K.
struct Axis {
  int32_t Shape::*side;
  int64_t length;
  int64_t unit;  // Tiles and shares start at multiples of it.
  bool divisible;
};

class Planner {
 public:
  Planner(const MatmulRequest& request, TCubeTiling& plan)
      : request_(request), plan_(plan), a_bits_(BitsOf(request.a.type)), b_bits_(BitsOf(request.b.type)) {}

  // Returns what stands in the way, or null.
  const char* Plan() {
    if (a_bits_ == 0 || b_bits_ == 0 || BitsOf(request_.c.type) == 0)
      return "an operand has a type that the cube does not take";
    plan_ = request_.given;
    const Shape& shape = request_.shape;
    const Shape& single = request_.single;
    plan_.M = SetOr(plan_.M, SetOr(shape.m, single.m));
    plan_.N = SetOr(plan_.N, SetOr(shape.n, single.n));
    plan_.Ka = SetOr(plan_.Ka, SetOr(shape.k, single.k));
    plan_.Kb = SetOr(plan_.Kb, plan_.Ka);
    if (plan_.M <= 0 || plan_.N <= 0 || plan_.Ka <= 0) return "M, N and K are not all set and positive";

    // An operand that is transposed on its way into L0 moves in squares.
    const int64_t square = std::max(kFractalRows, 256 / std::min(a_bits_, b_bits_));
    const bool a_in_l1 = InL1(request_.a.position);
    const bool b_in_l1 = InL1(request_.b.position);
    const bool wide_strips =
        request_.c.format == matmul_tiling::CubeFormat::NZ && BitsOf(request_.c.type) == 8;
    m_ = {&Shape::m, SetOr(shape.m, plan_.M), request_.a.transposed ? square : kFractalRows, !a_in_l1};
    n_ = {&Shape::n, SetOr(shape.n, plan_.N),
          std::max(request_.b.transposed ? kFractalRows : square, kFractalRows * (wide_strips ? 2 : 1)),
          !b_in_l1};
    k_ = {&Shape::k, SetOr(shape.k, std::min(plan_.Ka, plan_.Kb)), request_.sparse ? 2 * square : square,
          request_.splits_k && !a_in_l1 && !b_in_l1};

    if (!ChooseShares()) return "no share for each core lies in the range that was set";
    if (const char* problem = ChooseTile()) return problem;
    return FillL1();
  }

 private:
  std::vector<int64_t> SharesOf(const Axis& axis) const {
    if (const int64_t fixed = request_.single.*axis.side; fixed > 0) return {fixed};
    const int64_t unit =
        std::lcm(SetOr(request_.base.*axis.side, axis.unit), SetOr(request_.single_unit.*axis.side, 1));
    const int64_t least = std::min<int64_t>(request_.least_single.*axis.side, axis.length);
    const int64_t most = SetOr(request_.most_single.*axis.side, axis.length);
    std::vector<int64_t> shares;
    for (int64_t cores = 1; cores <= (axis.divisible ? std::min<int64_t>(request_.cores, kMaxCores) : 1);
         ++cores) {
      const int64_t share = std::min(RoundUp(std::max(Pieces(axis.length, cores), least), unit), axis.length);
      if (share <= most && (shares.empty() || share != shares.back())) shares.push_back(share);
    }
    return shares;
  }

  // Rough cycles of the busiest core. Equal shares are favoured, since they leave no core a tail.
  double Cost(int64_t m, int64_t n, int64_t k) const {
    constexpr double kProductsPerCycle = 4096;
    constexpr double kBytesPerCycle = 64;
    constexpr double kRaggedPenalty = 1.3;
    // A share that is one fixed tile across reads each operand exactly once.
    constexpr double kOneTileAcrossGain = 0.5;
    const auto rows = static_cast<double>(RoundUp(m, kFractalRows));
    const auto columns = static_cast<double>(RoundUp(n, kFractalRows));
    const double loaded = (rows * a_bits_ + columns * b_bits_) * k / 8;
    const double stored = rows * columns * kSumBytes * (k < k_.length ? 2 : 1);
    const bool ragged = m_.length % m != 0 || n_.length % n != 0 || k_.length % k != 0;
    const bool one_across = m == request_.base.m || n == request_.base.n;
    return (rows * columns * k / kProductsPerCycle +
            (loaded * (one_across ? kOneTileAcrossGain : 1) + stored) / kBytesPerCycle) *
           (ragged ? kRaggedPenalty : 1);
  }

  bool ChooseShares() {
    const std::vector<int64_t> m_shares = SharesOf(m_);
    const std::vector<int64_t> n_shares = SharesOf(n_);
    // Shares that the program fixed may outnumber the cores, which then take several each.
    std::pair<int64_t, double> best{std::numeric_limits<int64_t>::max(), 0};
    for (const int64_t k : SharesOf(k_)) {
      for (const int64_t n : n_shares) {
        for (const int64_t m : m_shares) {
          const int64_t shares = Pieces(m_.length, m) * Pieces(n_.length, n) * Pieces(k_.length, k);
          const std::pair rank{Pieces(shares, request_.cores), Cost(m, n, k)};
          if (rank >= best) continue;
          best = rank;
          plan_.usedCoreNum = std::min<int64_t>(shares, request_.cores);
          plan_.singleCoreM = m;
          plan_.singleCoreN = n;
          plan_.singleCoreK = k;
        }
      }
    }
    return plan_.usedCoreNum > 0;
  }

  int64_t SideOf(const Axis& axis, int64_t share, int64_t most) const {
    if (const int64_t fixed = request_.base.*axis.side; fixed > 0) return fixed;
    most = std::min({most, RoundUp(share, axis.unit), SetOr(request_.most_base.*axis.side, most)});
    return std::max(most / axis.unit * axis.unit,
                    RoundUp(SetOr(request_.least_base.*axis.side, 1), axis.unit));
  }

  const char* ChooseTile() {
    const matmul_tiling::PlatformInfo& memory = request_.memory;
    const auto l0a = static_cast<int64_t>(memory.l0ASize);
    const auto l0b = static_cast<int64_t>(memory.l0BSize);
    const auto l0c = static_cast<int64_t>(memory.l0CSize);
    int64_t area = l0c / kSumBytes;
    // A program that takes tiles into UB needs as much room again to work on them.
    if (InUb(request_.c.position))
      area = std::min<int64_t>(area, memory.ubSize / 2 * 8 / BitsOf(request_.c.type));
    const int64_t bias_columns = plan_.isBias != 0 ? request_.bias_table_bytes / kSumBytes : INT32_MAX;
    const int64_t least_k = SetOr(request_.base.k, k_.unit);
    const int64_t most_m = std::min(kLongSide, l0a * 8 / a_bits_ / least_k);
    const int64_t most_n = std::min({kLongSide, l0b * 8 / b_bits_ / least_k, bias_columns});

    int64_t m = SideOf(m_, plan_.singleCoreM, std::min({kShortSide, most_m, area / n_.unit}));
    const int64_t n = SideOf(n_, plan_.singleCoreN, std::min(most_n, area / m));
    m = SideOf(m_, plan_.singleCoreM, std::min(most_m, area / n));
    const int64_t pair_bits = m * a_bits_ + n * b_bits_;
    const int64_t k =
        SideOf(k_, plan_.singleCoreK,
               std::min({l0a * 4 / a_bits_ / m, l0b * 4 / b_bits_ / n,
                         (static_cast<int64_t>(memory.l1Size) - ColumnBytes(n)) * 4 / pair_bits}));

    if (request_.base.m > RoundUp(plan_.singleCoreM, m_.unit) ||
        request_.base.n > RoundUp(plan_.singleCoreN, std::max(n_.unit, 256 / b_bits_)))
      return "the tile that SetFixSplit fixed is larger than a core's share";
    a_tile_bytes_ = RoundUp(m, m_.unit) * k * a_bits_ / 8;
    b_tile_bytes_ = RoundUp(n, n_.unit) * k * b_bits_ / 8;
    if (a_tile_bytes_ > l0a) return "a tile of A does not fit in L0A";
    if (b_tile_bytes_ > l0b) return "a tile of B does not fit in L0B";
    if (m * n * kSumBytes > l0c) return "a tile of C does not fit in L0C";
    if (n > bias_columns) return "a tile's bias does not fit in the bias table";
    plan_.baseM = m;
    plan_.baseN = n;
    plan_.baseK = k;
    plan_.dbL0A = 2 * a_tile_bytes_ <= l0a ? 2 : 1;
    plan_.dbL0B = 2 * b_tile_bytes_ <= l0b ? 2 : 1;
    plan_.dbL0C = 2 * m * n * kSumBytes <= l0c ? 2 : 1;
    plan_.shareL0CSize = plan_.dbL0C * m * n * kSumBytes;
    return nullptr;
  }

  // What a tile's bias and scales take in L1.
  int64_t ColumnBytes(int64_t columns) const {
    const bool scales = request_.dequantization == matmul_tiling::DequantType::TENSOR;
    return columns * ((plan_.isBias != 0 ? kSumBytes : 0) + (scales ? int64_t{sizeof(uint64_t)} : 0));
  }

  const char* FillL1() {
    plan_.iterateOrder = request_.traverse == matmul_tiling::MatrixTraverse::FIRSTN;
    plan_.batchM = plan_.batchN = plan_.singleBatchM = plan_.singleBatchN = 1;
    const int64_t reserved = ColumnBytes(plan_.baseN);
    if (!ChooseSteps(plan_, {static_cast<int64_t>(request_.memory.l1Size) - reserved, a_tile_bytes_,
                             b_tile_bytes_, !InUb(request_.c.position)}))
      return "a tile of A and one of B do not fit in L1";
    plan_.shareL1Size += reserved;
    if (request_.schedule == matmul_tiling::ScheduleType::N_BUFFER_33 &&
        (plan_.singleCoreM > 3 * plan_.baseM || plan_.singleCoreK > 3 * plan_.baseK))
      return "N_BUFFER_33 needs a core's share of A to be at most 3 by 3 tiles";
    return nullptr;
  }

  const MatmulRequest& request_;
  TCubeTiling& plan_;
  int64_t a_bits_;
  int64_t b_bits_;
  Axis m_{};
  Axis n_{};
  Axis k_{};
  int64_t a_tile_bytes_ = 0;
  int64_t b_tile_bytes_ = 0;
};

}  // namespace

bool PlanMatmul(const MatmulRequest& request, TCubeTiling& plan) {
  const char* const problem = Planner(request, plan).Plan();
  if (problem != nullptr) fmt::print(stderr, "toprope: Matmul's GetTiling fails: {}\n", problem);
  return problem == nullptr;
}

}  // namespace toprope
