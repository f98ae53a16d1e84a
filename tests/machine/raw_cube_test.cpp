// The raw intrinsics of the cube core: each spelling's order of arguments, against plain arithmetic.
#include "ub_sample.h"

namespace toprope::test {
namespace {

using testing::ElementsAre;

template <typename T>
T* At(uint64_t address) {
  return reinterpret_cast<T*>(get_imm(address));
}

template <typename T>
std::vector<T> Counting(int count) {
  std::vector<T> values(count);
  for (int index = 0; index < count; ++index) values[index] = static_cast<T>(index);
  return values;
}

void OnCube(const std::function<void()>& body) {
  EXPECT_EQ(FindingsOf(RunKernel(body, {.type = KernelType::kCube})), "");
}

TEST(RawCube, CopiesBlocksAndStripsIntoL1) {
  const DeviceArray<float> in(Counting<float>(256)), blocks(16), strips(256);
  OnCube([&] {
    copy_gm_to_cbuf(At<float>(0), in.data(), 0, 2, 1, 3, 0, pad_t::PAD_NONE);
    copy_gm_to_cbuf_multi_nd2nz_b32s(At<float>(1024), in.data(), 0, 1, 16, 16, 0, 16, 16, 1, 0);
    pipe_barrier(PIPE_ALL);
    copy_cbuf_to_gm(blocks.data(), At<float>(0), 0, 1, 2, 0, 0);
    copy_cbuf_to_gm(strips.data(), At<float>(1024), 0, 1, 32, 0, 0);
  });
  EXPECT_THAT((std::vector{blocks.data()[7], blocks.data()[8]}), ElementsAre(7, 32));
  for (int index = 0; index < 256; ++index)
    EXPECT_EQ(strips.data()[index % 16 / 8 * 128 + index / 16 * 8 + index % 8], index);
}

// With A the identity, the product is B, whose element in row k and column n is 16k + n.
TEST(RawCube, AddsABiasToATransposedProductAndReturnsItThroughL1) {
  std::vector<half> identity(256);
  for (int index = 0; index < 256; ++index) identity[index] = index % 17 == 0 ? 1 : 0;
  const DeviceArray<half> a(identity), b(Counting<half>(256)), out(256);
  const DeviceArray<float> bias(Counting<float>(16));
  OnCube([&] {
    copy_gm_to_cbuf(At<half>(0), a.data(), 0, 1, 16, 0, 0, pad_t::PAD_NONE);
    copy_gm_to_cbuf(At<half>(512), b.data(), 0, 1, 16, 0, 0, pad_t::PAD_NONE);
    copy_gm_to_cbuf(At<float>(1024), bias.data(), 0, 1, 2, 0, 0, pad_t::PAD_NONE);
    pipe_barrier(PIPE_ALL);
    load_cbuf_to_ca(At<half>(0), At<half>(0), 0, 1, 1, 0, 0, false, 0);
    load_cbuf_to_cb_transpose(At<half>(0), At<half>(512), 0, 1, 1, 0, 0, 0);
    copy_cbuf_to_bt(0, At<float>(1024), 0, 1, 1, 0, 0);
    pipe_barrier(PIPE_ALL);
    mad(At<float>(0), At<half>(0), At<half>(0), 16, 16, 16, 0, false, true, false);
    pipe_barrier(PIPE_ALL);
    copy_matrix_cc_to_cbuf(At<half>(2048), At<float>(0), 0, 16, 16, 16, 16, 0, F322F16, 0, false, false);
    pipe_barrier(PIPE_ALL);
    copy_cbuf_to_gm(out.data(), At<half>(2048), 0, 1, 16, 0, 0);
  });
  for (int index = 0; index < 256; ++index)
    EXPECT_EQ(static_cast<float>(out.data()[index]), index + index % 16);
}

}  // namespace
}  // namespace toprope::test
