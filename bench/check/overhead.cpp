// What the checker costs on the kernels that are hardest for it: checked against unchecked.
#include "check/launch.h"
#include "support/compare.h"

namespace toprope::bench {
namespace {

using namespace AscendC;

constexpr double kTarget = 4;
constexpr TPosition kUb = TPosition::VECCALC;

void CompareChecked(benchmark::State& state, const std::function<void()>& body) {
  Compare(
      state, [&] { RunBlocks(body, true); }, [&] { RunBlocks(body, false); }, kTarget);
}

// Loads, works on and stores `tiles` tiles on each core, through double-buffered queues.
template <typename Load, typename Compute, typename Store>
void Pipeline(uint32_t tiles, uint32_t tile_bytes, Load load, Compute compute, Store store) {
  TPipe pipe;
  TQue<TPosition::VECIN, 1> in;
  TQue<TPosition::VECOUT, 1> out;
  pipe.InitBuffer(in, 2, tile_bytes);
  pipe.InitBuffer(out, 2, tile_bytes);
  for (uint32_t tile = GetBlockIdx(); tile < tiles * kBlocks; tile += kBlocks) {
    LocalTensor<float> x = in.AllocTensor<float>();
    load(x, tile);
    in.EnQue(x);
    x = in.DeQue<float>();
    LocalTensor<float> y = out.AllocTensor<float>();
    compute(y, x);
    in.FreeTensor(x);
    out.EnQue(y);
    y = out.DeQue<float>();
    store(y, tile);
    out.FreeTensor(y);
  }
}

void CheckedSmallTiles(benchmark::State& state) {
  constexpr uint32_t kTile = 128, kTiles = 2048;
  const Array<float> in(kTile * kTiles * kBlocks), out(kTile * kTiles * kBlocks);
  CompareChecked(state, [&] {
    Pipeline(
        kTiles, kTile * 4, [&](auto& x, uint32_t tile) { DataCopy(x, in[tile * kTile], kTile); },
        [&](auto& y, auto& x) { Add(y, x, x, kTile); },
        [&](auto& y, uint32_t tile) { DataCopy(out[tile * kTile], y, kTile); });
  });
}
TOPROPE_BENCHMARK(CheckedSmallTiles);

// Columns of one block, so every copy is 256 separate pieces, and the cores' pieces interleave.
void CheckedStridedCopies(benchmark::State& state) {
  constexpr uint16_t kRows = 256, kTiles = 21, kColumns = kTiles * kBlocks;
  const Array<float> in(kRows * kColumns * 8), out(kRows * kColumns * 8);
  CompareChecked(state, [&] {
    Pipeline(
        kTiles, kRows * 64,
        [&](auto& x, uint32_t tile) {
          DataCopy(x, in[tile * 8], {kRows, 1, kColumns - 1, 1});
        },
        [&](auto& y, auto& x) {
          Abs(y, x, 64, kRows / 8, {2, 2, 16, 16});
        },
        [&](auto& y, uint32_t tile) {
          DataCopy(out[tile * 8], y, {kRows, 1, 1, kColumns - 1});
        });
  });
}
TOPROPE_BENCHMARK(CheckedStridedCopies);

// Every row ends in filler, which goes through the computation and is then dropped.
void CheckedGarbageInPadding(benchmark::State& state) {
  constexpr uint32_t kRows = 64, kLength = 61, kTile = kRows * kLength, kTiles = 16;
  const Array<float> in(kTile * kTiles * kBlocks), out(kTile * kTiles * kBlocks);
  const DataCopyExtParams rows{kRows, kLength * 4, 0, 0, 0};
  CompareChecked(state, [&] {
    Pipeline(
        kTiles, kRows * 256,
        [&](auto& x, uint32_t tile) {
          DataCopyPad(x, in[tile * kTile], rows, {false, 0, 0, 0});
        },
        [&](auto& y, auto& x) {
          Mul(y, x, x, kRows * 64);
          Add(y, y, x, kRows * 64);
        },
        [&](auto& y, uint32_t tile) { DataCopyPad(out[tile * kTile], y, rows); });
  });
}
TOPROPE_BENCHMARK(CheckedGarbageInPadding);

void CheckedScalarLoopInUb(benchmark::State& state) {
  constexpr uint32_t kTile = 2048, kTiles = 4;
  const Array<float> in(kTile * kTiles * kBlocks), out(kTile * kTiles * kBlocks);
  CompareChecked(state, [&] {
    Pipeline(
        kTiles, kTile * 4, [&](auto& x, uint32_t tile) { DataCopy(x, in[tile * kTile], kTile); },
        [&](auto& y, auto& x) {
          for (uint32_t i = 0; i < kTile; ++i) y.SetValue(i, x.GetValue(i * 37 % kTile) + 1);
        },
        [&](auto& y, uint32_t tile) { DataCopy(out[tile * kTile], y, kTile); });
  });
}
TOPROPE_BENCHMARK(CheckedScalarLoopInUb);

// Argument 1 walks the input in order; a large one jumps about it.
void CheckedScalarLoopInGm(benchmark::State& state) {
  constexpr uint32_t kShare = 8192, kLength = 1 << 19;
  const Array<float> in(kLength), out(kShare * kBlocks);
  const uint32_t scatter = state.range(0) - 1;
  CompareChecked(state, [&] {
    GlobalTensor<float> x = in[0], y = out[0];
    const uint32_t first = GetBlockIdx() * kShare;
    for (uint32_t i = first; i < first + kShare; ++i)
      y.SetValue(i, x.GetValue((i + i * i * scatter) % kLength) + 1);
  });
}
TOPROPE_BENCHMARK(CheckedScalarLoopInGm)->Arg(1)->Arg(7919);

// The scalar and vector units take turns, with the compiler's flags between them.
void CheckedScalarAndVectorInTurn(benchmark::State& state) {
  CompareChecked(state, [] {
    LocalTensor<float> rows(kUb, 0, 64 * 64);
    Duplicate(rows, 1.0F, 64 * 64);
    for (uint32_t turn = 0; turn < 2048; ++turn) {
      const LocalTensor<float> row = rows[turn % 64 * 64];
      Muls(row, row, row.GetValue(0), 64);
      row.SetValue(1, row.GetValue(2));
    }
  });
}
TOPROPE_BENCHMARK(CheckedScalarAndVectorInTurn);

void CheckedBarriers(benchmark::State& state) {
  const Array<float> slots(kBlocks * 8);
  CompareChecked(state, [&] {
    LocalTensor<float> x(kUb, 0, 8);
    Duplicate(x, 1.0F, 8);
    for (int step = 0; step < 200; ++step) {
      SyncAll();
      DataCopy(slots[GetBlockIdx() * 8], x, 8);
      SyncAll();
      DataCopy(x, slots[(GetBlockIdx() + 1) % kBlocks * 8], 8);
    }
  });
}
TOPROPE_BENCHMARK(CheckedBarriers);

void CheckedEmptyLaunch(benchmark::State& state) {
  CompareWithLimit(
      state, [] { RunBlocks([] {}, true); }, std::chrono::microseconds(25));
}
TOPROPE_BENCHMARK(CheckedEmptyLaunch);

void CheckedOneTileLaunch(benchmark::State& state) {
  const Array<float> in(64 * kBlocks), out(64 * kBlocks);
  CompareChecked(state, [&] {
    Pipeline(
        1, 256, [&](auto& x, uint32_t tile) { DataCopy(x, in[tile * 64], 64); },
        [&](auto& y, auto& x) { Add(y, x, x, 64); },
        [&](auto& y, uint32_t tile) { DataCopy(out[tile * 64], y, 64); });
  });
}
TOPROPE_BENCHMARK(CheckedOneTileLaunch);

}  // namespace
}  // namespace toprope::bench
