// GatherMask.
#include "machine/reorder/lane_moves.h"
#include "machine/reorder/operands.h"
#include "toprope/abi/gather.h"

namespace toprope {
namespace {

using enum DataType;
constexpr ApiSupport kApis[] = {
    {"GatherMask",
     {kInt16, kUint16, kHalf, kBfloat16, kInt32, kUint32, kFloat},
     {kInt16, kUint16, kHalf, kInt32, kUint32, kFloat},
     {}},
};
const ApiFamily kFamily("Gathers and transposes", kApis);

// Eight lanes of each built-in pattern.
constexpr uint8_t kPatterns[] = {0, 0x55, 0xAA, 0x11, 0x22, 0x44, 0x88, 0xFF};

struct KeptCountRegister {
  std::optional<uint64_t> kept;
};

uint64_t CountKept(const simd::LaneChoice& choice) {
  const uint32_t whole_bytes = choice.row_lanes / 8;
  const uint32_t rest = (1U << choice.row_lanes % 8) - 1;
  if (choice.bit_step == 0) {
    return (uint64_t{whole_bytes} * std::popcount(*choice.bits) + std::popcount(*choice.bits & rest)) *
           choice.rows;
  }
  const uint32_t distinct_rows = choice.bits_row_stride == 0 ? 1 : choice.rows;
  uint64_t kept = 0;
  for (uint32_t row = 0; row < distinct_rows; ++row)
    kept += simd::CountBits(choice.bits + row * choice.bits_row_stride, choice.row_lanes);
  return kept * (choice.rows / distinct_rows);
}

// Calls visit(offset in the source) for each kept lane, in order.
template <typename Visit>
void ForEachKept(const simd::LaneChoice& choice, Visit visit) {
  for (uint64_t row = 0; row < choice.rows; ++row) {
    for (uint64_t lane = 0; lane < choice.row_lanes; ++lane) {
      if ((choice.bits[row * choice.bits_row_stride + lane / 8 * choice.bit_step] >> lane % 8 & 1) == 0)
        continue;
      const uint64_t byte = lane * choice.element;
      visit(row * choice.src.row_stride + byte / kBlockBytes * choice.src.block_stride + byte % kBlockBytes);
    }
  }
}

// `rows` rows of `row_lanes` lanes, from repeat `first` on. They follow the `done` lanes already in dst.
struct Piece {
  uint32_t first;
  uint32_t rows;
  uint32_t row_lanes;
  uint64_t done;
};

uint64_t CompactPiece(Core& core, const View& whole_dst, const View& whole_src, DataType type,
                      const Compaction& compaction, const Piece& piece, const Call& call) {
  if (piece.rows == 0 || piece.row_lanes == 0) return 0;
  const uint32_t element = BitsOf(type) / 8;
  const uint64_t row_bytes = uint64_t{piece.row_lanes} * element;
  simd::LaneChoice choice{{nullptr, compaction.src.block * kBlockBytes, compaction.src.repeat * kBlockBytes},
                          element,
                          piece.rows,
                          piece.row_lanes,
                          &kPatterns[compaction.pattern],
                          0,
                          0};
  const View dst = whole_dst.Advanced(piece.done * element);
  const View src = whole_src.Advanced(piece.first * choice.src.row_stride);
  const Layout rows = compaction.src.block == 1 || row_bytes <= kBlockBytes
                          ? Layout::Strided(row_bytes, piece.rows, choice.src.row_stride)
                          : BlockRowsLayout(WholeBlocks(row_bytes) / kBlockBytes, piece.rows,
                                            choice.src.block_stride, choice.src.row_stride);
  Access accesses[] = {
      {&src, Mode::kRead, rows}, {&dst, Mode::kWrite, {}, piece.first == 0 ? kBlockBytes : element}, {}};
  core.Resolve(call, accesses[0]);
  choice.src.data = accesses[0].data;
  View bits;
  if (compaction.bits != nullptr) {
    choice.bit_step = 1;
    choice.bits_row_stride = compaction.bits_stride * kBlockBytes;
    bits = compaction.bits->Advanced(piece.first * choice.bits_row_stride);
    accesses[2] = {&bits, Mode::kRead,
                   Layout::Strided((piece.row_lanes + 7) / 8, piece.rows, choice.bits_row_stride)};
    core.Resolve(call, accesses[2]);
    choice.bits = reinterpret_cast<const uint8_t*>(accesses[2].data);
  }
  const uint64_t kept = CountKept(choice);
  accesses[1].layout = Layout::Contiguous(kept * element);

  const auto trace = [&](Dataflow& flow) {
    uint64_t lane = 0;
    ForEachKept(choice,
                [&](uint64_t offset) { flow.Copy(At(dst, element * lane++), At(src, offset), element); });
    // A row's last byte may have spare bits, which hold whatever a comparison left there.
    for (uint64_t row = 0; compaction.bits != nullptr && row < piece.rows; ++row) {
      flow.UseAsAddress(At(bits, row * choice.bits_row_stride), piece.row_lanes / 8);
      for (uint32_t bit = piece.row_lanes / 8 * 8; kept != 0 && bit < piece.row_lanes; ++bit) {
        flow.DeriveFromBits(At(dst, (kept - 1) * element), element, At(bits, row * choice.bits_row_stride),
                            bit, 1);
      }
    }
  };
  const auto repeats = static_cast<uint32_t>(piece.rows * ((row_bytes + kRepeatBytes - 1) / kRepeatBytes));
  core.Issue({call,
              Pipe::kV,
              Opcode::kHalfRate,
              type,
              repeats,
              {accesses, compaction.bits != nullptr ? 3U : 2U},
              trace});

  // The count above holds only while the bits stay as they are.
  std::vector<uint8_t> saved;
  if (const uint64_t extent = accesses[2].layout.Extent(); compaction.bits != nullptr &&
                                                           dst.address < bits.address + extent &&
                                                           bits.address < dst.address + kept * element) {
    saved.assign(choice.bits, choice.bits + extent);
    choice.bits = saved.data();
  }
  const bool whole_repeats = compaction.src.block == 1 && rows.contiguous() &&
                             row_bytes % (4 * element) == 0 && rows.bytes % kRepeatBytes == 0;
  if (const uint32_t pattern = compaction.pattern; whole_repeats && pattern >= 1 && pattern <= 6) {
    simd::KeepEveryNth(accesses[1].data, choice.src.data, element, pattern <= 2 ? 2 : 4,
                       pattern - (pattern <= 2 ? 1 : 3), rows.bytes / kRepeatBytes);
  } else {
    simd::KeepLanes(accesses[1].data, choice, kept);
  }
  return kept;
}

}  // namespace

uint64_t CompactLanes(const View& dst, const View& src, DataType type, const Compaction& compaction,
                      const Call& call) {
  Core* core =
      VectorCore(kApis[0], type, {&dst, &src, compaction.bits != nullptr ? compaction.bits : &src}, call);
  if (core == nullptr) return 0;
  const bool is_older = core->arch().number != 2201;
  if (compaction.bits == nullptr) {
    core->RequireRange(compaction.pattern, 1, is_older ? 6 : 7, "src1Pattern", call);
  } else {
    core->RequireRange(compaction.pattern, 0, 0, "a built-in pattern beside a tensor", call);
  }
  if (compaction.counted) core->RequireRange(compaction.count, 1, UINT32_MAX, "mask", call);
  // Pointers come from the raw instruction, which leaves the register to the program.
  if (!src.raw) {
    if (compaction.counted) core->registers.mask = {};
    core->registers.mask.counter_mode = false;
  }

  const uint32_t lanes = LanesPerRepeat(type);
  uint64_t kept = 0;
  const auto run = [&](uint32_t first, uint32_t rows, uint32_t row_lanes) {
    kept += CompactPiece(*core, dst, src, type, compaction, {first, rows, row_lanes, kept}, call);
  };
  if (compaction.counted && is_older) {
    run(0, compaction.count / lanes, lanes);
    run(compaction.count / lanes, 1, compaction.count % lanes);
  } else {
    run(0, compaction.repeats, compaction.counted ? compaction.count : lanes);
  }
  core->State<KeptCountRegister>().kept = kept;
  return kept;
}

uint64_t ReadKeptCount(const Call& call) {
  Core* core = VectorCore(kApis[0], kUint32, {}, call);
  if (core == nullptr) return 0;
  const std::optional<uint64_t> kept = core->State<KeptCountRegister>().kept;
  if (!kept) NoteUnsetRegister(*core, "GatherMask", call);
  return kept.value_or(0);
}

}  // namespace toprope
