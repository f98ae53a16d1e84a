// The instructions are tested in their own suites. These tests pin the C API's order of arguments.
#include "c_api/asc_simd.h"
#include "matrix_kernel.h"

namespace toprope::test {
namespace {

template <typename T>
T* PointerTo(const AscendC::LocalTensor<T>& tensor) {
  return reinterpret_cast<T*>(tensor.GetPhyAddr());
}

TEST(CubeCApi, MultipliesThroughEachFormOfLoad) {
  constexpr uint16_t kM = 32, kN = 48, kK = 64;
  std::mt19937 random(1);
  const std::vector<half> a = SmallIntegers<half>(random, kM * kK), b = SmallIntegers<half>(random, kK * kN);
  const DeviceArray<half> left(a), right(b);
  for (const bool in_3d : {false, true}) {
    const DeviceArray<float> out(kM * kN);
    const auto kernel = [&] {
      const OnChip<half> chip;
      half *a1 = PointerTo(chip.a1), *b1 = PointerTo(chip.b1), *a2 = PointerTo(chip.a2),
           *b2 = PointerTo(chip.b2);
      asc_copy_gm2l1_nd2nz(a1, left.data(), 1, kM, kK, 0, kK, kM, 1, 0);
      asc_copy_gm2l1_nd2nz_sync(b1, right.data(), 1, kK, kN, 0, kN, kK, 1, 0);
      asc_l13d_fmatrix_config map;
      map.l1_height = 1;
      map.l1_width = kM;
      asc_set_l13d_fmatrix(map);
      if (in_3d) asc_copy_l12l0a(a2, a1, kK, kM, 0, 0, 1, 1, 1, 1, 1, 1, false, false, false, false, kK);
      for (int row = 0; !in_3d && row < kM / 16; ++row)
        asc_copy_l12l0a(a2 + row * 16 * kK, a1, row, kK / 16, kM / 16, 0);
      for (int step = 0; step < kK / 16; ++step)
        asc_copy_l12l0b_trans_sync(b2 + step * 16 * kN, b1, step, kN / 16, kK / 16, 0, false, 0);
      asc_mmad_sync(PointerTo(chip.c), a2, b2, kM, kK, kN, 0, false, false, true);
      asc_set_l0c_copy_params(1, 0, 0);
      asc_copy_l0c2gm(out.data(), PointerTo(chip.c), kN, kM, kN, kM, 0, NoQuant, 0, false, true);
    };
    EXPECT_EQ(FindingsOf(RunKernel(kernel, kOnCube)), "");
    EXPECT_EQ(out.values(), Product(a, Transposed(b, kK, kN), kM, kN, kK));
  }
}

TEST(CubeCApi, FillsBetweenGaps) {
  const DeviceArray<uint32_t> in(std::vector<uint32_t>(32, 1)), out(32);
  const auto kernel = [&] {
    void* const l1 = PointerTo(OnChip<half>().a1);
    asc_copy_gm2l1_sync(l1, in.data(), 128);
    asc_fill_value_config shape;
    shape.repeat = 2;
    shape.blk_num = 1;
    shape.dst_gap = 2;
    asc_fill_l1_sync(l1, 7U, shape);
    asc_copy_l12gm(out.data(), l1, 1, 4, 0, 0);
  };
  EXPECT_EQ(FindingsOf(RunKernel(kernel, kOnCube)), "");
  std::vector<uint32_t> expected(32, 7);
  std::fill_n(expected.begin() + 8, 16, 1);
  EXPECT_EQ(out.values(), expected);
}

}  // namespace
}  // namespace toprope::test
