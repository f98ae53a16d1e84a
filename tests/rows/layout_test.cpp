#include <array>
#include <numeric>

#include "rows/ub.h"

namespace toprope::test {
namespace {

using namespace AscendC;

template <typename T>
void CheckBroadcast(Ub& ub) {
  const uint32_t shape[] = {ub.Between(1, 40), ub.Between(1, 70)};
  const uint32_t column[] = {shape[0], 1};
  const Values x = ub.Random<T>(Padded<T>(70), 0, 100);
  const auto src = ub.Put<T>(x);
  const auto dst = ub.New<T>(40 * Padded<T>(70));
  Broadcast<T, 2, 1>(dst, src, shape, column);
  Expect(dst, {shape[0], shape[1]}, Tabulate({shape[0], shape[1]}, [&](auto r, auto) { return x[r]; }), 0);

  const uint32_t padded[] = {shape[0], Padded<T>(shape[1])};
  const uint32_t row[] = {1, padded[1]};
  BroadCast<T, 2, 0>(dst, src, padded, row);
  Expect(dst, {padded[0], padded[1]}, Tabulate({padded[0], padded[1]}, [&](auto, auto c) { return x[c]; }),
         0);

  Broadcast<T, 1, 0>(dst, src, shape, row);
  Expect(dst, Line(shape[0]), Values(shape[0], x[0]), 0);
}

TEST(Broadcast, RepeatsAColumnARowOrAScalar) {
  ForEachSeed(CheckBroadcast<uint8_t>);
  ForEachSeed(CheckBroadcast<half>);
  ForEachSeed(CheckBroadcast<float>);
}

TEST(Broadcast, RejectsShapesThatDoNotMatch) {
  const auto run = [](std::array<uint32_t, 2> to, std::array<uint32_t, 2> from) {
    return RunOnUb([&](Ub& ub) {
      Broadcast<float, 2, 0>(ub.New<float>(64), ub.New<float>(64), to.data(), from.data());
    });
  };
  EXPECT_THAT(run({4, 8}, {4, 1}), FindsOnly(Kind::kBadParameter, "along axis 0"));
  EXPECT_THAT(run({4, 5}, {1, 5}), FindsOnly(Kind::kBadParameter, "srcShape[1] = 5"));
}

TEST(Pad, WidensRowsAndUnPadNarrowsThem) {
  ForEachSeed([](Ub& ub) {
    const Grid narrow{16, 16 * ub.Between(0, 2) + ub.Between(1, 15)};
    const Grid wide{16, Padded<half>(narrow.columns)};
    const uint16_t room = wide.columns - narrow.columns;
    const uint16_t left = ub.Between(0, room);
    const Values x = ub.Random<half>(narrow.count());
    const auto src = ub.Put<half>(x);
    const auto dst = ub.New<half>(wide.count());
    PadTiling tiling;
    PadTilingFunc(TensorShape({16, narrow.columns}), TensorShape({16, narrow.columns}), 4096, 2, tiling);
    PadParams params(left, room - left, 321);
    Pad(dst, src, params, tiling);
    const Values padded = Tabulate(wide, [&](auto r, auto c) {
      return c - left < narrow.columns ? x[r * narrow.columns + c - left] : 321;
    });
    Expect(dst, wide, padded, 0);

    UnPadTiling untiling;
    UnPadTilingFunc(TensorShape({16, wide.columns}), 4096, 2, untiling);
    UnPadParams unparams(0, room);
    UnPad(src, dst, unparams, untiling);
    Expect(src, narrow, Tabulate(narrow, [&](auto r, auto c) { return padded[r * wide.columns + c]; }), 0);
  });
}

TEST(Pad, FillsTheUnusedColumnsOfWholeBlocks) {
  ForEachSeed([](Ub& ub) {
    const auto data = ub.Put<int32_t>(Values(15, 1), {3, 5, 8});
    PadTiling tiling;
    PadTilingFunc(TensorShape({3, 8}), TensorShape({3, 5}), 4096, 4, tiling);
    PadParams params(0, 3, -7);
    Pad(data, data, params, tiling);
    Expect(data, {3, 8}, Tabulate({3, 8}, [](auto, auto c) { return c < 5 ? 1 : -7; }), 0);
  });
}

// An array, whose last axis varies fastest, and where an element of it is.
struct Array {
  std::vector<uint32_t> lengths;
  std::vector<uint32_t> position;

  uint32_t Count() const { return std::accumulate(lengths.begin(), lengths.end(), 1U, std::multiplies()); }
  uint32_t Offset() const {
    uint32_t offset = 0;
    for (size_t axis = 0; axis < lengths.size(); ++axis) offset = offset * lengths[axis] + position[axis];
    return offset;
  }
};

// place(i) says where the i-th element is before and after `convert`.
template <typename T>
void CheckMove(Ub& ub, uint32_t count, const std::function<std::pair<Array, Array>(uint32_t)>& place,
               const std::function<void(LocalTensor<T>, LocalTensor<T>)>& convert) {
  const auto src = ub.New<T>(place(0).first.Count());
  const auto dst = ub.New<T>(place(0).second.Count());
  Values moved(count);
  std::vector<uint32_t> targets(count);
  for (uint32_t index = 0; index < count; ++index) {
    const auto [from, to] = place(index);
    src.SetValue(from.Offset(), index);
    targets[index] = to.Offset();
  }
  convert(dst, src);
  for (uint32_t index = 0; index < count; ++index) moved[index] = dst.GetValue(targets[index]);
  ExpectNear(moved, Tabulate(Line(count), [](auto, auto c) { return c; }), 0, Site::Here());
}

template <typename T>
void CheckScene(Ub& ub, uint32_t scene, uint32_t batches, uint32_t heads, uint32_t length, uint32_t depth) {
  const auto place = [=](uint32_t index) {
    const uint32_t j = index % depth, s = index / depth % length, n = index / depth / length % heads,
                   b = index / depth / length / heads;
    const uint32_t h = n * depth + j;
    const uint32_t strips = (depth + 15) / 16;
    const uint32_t wide_strips = (heads * depth + 15) / 16;
    const Array by_head{{batches, heads, strips, length, 16}, {b, n, j / 16, s, j % 16}};
    const Array joined{{batches, wide_strips, length, 16}, {b, h / 16, s, h % 16}};
    const std::pair<Array, Array> scenes[] = {
        {by_head, {{batches, length, heads, depth}, {b, s, n, j}}},
        {by_head, {{batches, length, strips, heads, 16}, {b, s, j / 16, n, j % 16}}},
        {joined, by_head},
        {joined, {{batches, heads, length, 16 * strips}, {b, n, s, j}}},
        {by_head, {{batches, length, 16 * wide_strips}, {b, s, h}}},
        {by_head, joined}};
    return scenes[scene - 1];
  };
  CheckMove<T>(ub, batches * heads * length * depth, place, [&](auto dst, auto src) {
    ConfusionTransposeTiling tiling;
    GetTransposeTilingInfo(TensorShape({batches, heads, length, depth}), 4096, sizeof(T), scene, tiling);
    Transpose(dst, src, static_cast<TransposeType>(scene), tiling);
  });
}

TEST(Transpose, MovesHeadsAsEachSceneSays) {
  EXPECT_EQ(FindingsOf(RunOnUb([](Ub& ub) {
              CheckScene<uint16_t>(ub, 1, 2, 3, 16, 32);
              CheckScene<uint16_t>(ub, 2, 1, 16, 16, 32);
              for (uint32_t scene = 3; scene <= 6; ++scene) {
                CheckScene<uint16_t>(ub, scene, 2, 3, 16, 20);
                CheckScene<float>(ub, scene, 1, 2, 32, 16);
              }
            })),
            "");
}

template <typename T>
void CheckPlainTranspose(Ub& ub) {
  const Grid grid{16 * ub.Between(1, 3), 16 * ub.Between(1, 3)};
  const Grid flipped{grid.columns, grid.rows};
  const Values x = ub.Random<T>(grid.count());
  const auto dst = ub.New<T>(grid.count());
  ConfusionTransposeTiling tiling;
  GetConfusionTransposeOnlyTilingInfo(TensorShape({grid.rows, grid.columns}), 0, sizeof(T), tiling);
  ConfusionTranspose(dst, ub.Put<T>(x), TransposeType::TRANSPOSE_ND2ND_ONLY, tiling);
  Expect(dst, flipped, Tabulate(flipped, [&](auto c, auto r) { return x[r * grid.columns + c]; }), 0);
}

TEST(Transpose, FlipsAMatrix) {
  ForEachSeed(CheckPlainTranspose<half>);
  ForEachSeed(CheckPlainTranspose<float>);
}

template <DataFormat kBlocked>
void CheckTransData(Ub& ub) {
  constexpr uint32_t kN = 3, kC = 18, kD = 2, kH = 3, kW = 7;
  const auto place = [](uint32_t index) {
    const uint32_t hw = index % 21, d = index / 21 % kD, c = index / 21 / kD % kC, n = index / 21 / kD / kC;
    const Array plain{{kN, kC, kD, 32}, {n, c, d, hw}};
    if (kBlocked == DataFormat::NDC1HWC0)
      return std::pair{plain, Array{{kN, kD, 2, 21, 16}, {n, d, c / 16, hw, c % 16}}};
    return std::pair{plain, Array{{kD, 2, 21, 16, 16}, {d, c / 16, hw, n, c % 16}}};
  };
  static constexpr TransDataConfig kThere = {DataFormat::NCDHW, kBlocked};
  static constexpr TransDataConfig kBack = {kBlocked, DataFormat::NCDHW};
  const auto layout = MakeLayout(MakeShape(kN, kC, kD, kH, kW), MakeStride());
  const TransDataParams<decltype(layout), decltype(layout)> params{layout, layout};
  CheckMove<uint16_t>(ub, kN * kC * kD * 21, place, [&](auto dst, auto src) {
    TransData<kThere>(dst, src, params);
    EXPECT_EQ(dst.GetValue(dst.GetSize() - 1), 0) << "the channels that are added are 0";
  });
  CheckMove<uint16_t>(
      ub, kN * kC * kD * 21,
      [&](uint32_t index) {
        return std::pair{place(index).second, place(index).first};
      },
      [&](auto dst, auto src) { TransData<kBack>(dst, src, params); });
}

TEST(TransData, ConvertsToAndFromBothBlockedFormats) {
  EXPECT_EQ(FindingsOf(RunOnUb(CheckTransData<DataFormat::NDC1HWC0>)), "");
  EXPECT_EQ(FindingsOf(RunOnUb(CheckTransData<DataFormat::FRACTAL_Z_3D>)), "");
}

}  // namespace
}  // namespace toprope::test
