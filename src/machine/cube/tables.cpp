#include "machine/cube/tables.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "isa/names.h"
#include "machine/cube/cube_core.h"
#include "toprope/abi/float16.h"

namespace toprope::cube {

void LoadTable(const View& dst, DataType dst_type, const View& src, DataType src_type, const Bursts& bursts,
               uint64_t burst_bytes, const Call& call) {
  Core* core = CubeCore(call);
  if (core == nullptr || bursts.count == 0 || burst_bytes == 0) return;
  core->RequireSpace(src, Space::kL1, "src", call);
  const bool is_bias = dst.space == Space::kBias;
  const bool widens = is_bias && src_type == DataType::kHalf && dst_type == DataType::kFloat;
  if (!widens && (src_type != dst_type || BitsOf(dst_type) != (is_bias ? 32 : 64))) {
    core->BadParameter(
        call,
        fmt::format("cannot copy {} to {} in {}", NameOf(src_type), NameOf(dst_type), NameOf(dst.space)),
        "the bias table holds float or int32_t, and the fixpipe buffer uint64_t");
  }
  const uint64_t dst_bytes = widens ? 2 * burst_bytes : burst_bytes;
  const uint64_t dst_stride = dst_bytes + uint64_t{bursts.destination_gap} * TableUnit(dst.space);
  const uint64_t src_stride = burst_bytes + uint64_t{bursts.source_gap} * kBlockBytes;
  Access accesses[] = {
      {&dst, Mode::kWrite, Layout::Strided(dst_bytes, bursts.count, dst_stride), TableUnit(dst.space)},
      {&src, Mode::kRead, Layout::Strided(burst_bytes, bursts.count, src_stride)}};
  const uint32_t element = BitsOf(src_type) / 8;
  const auto trace = [&](Dataflow& flow) {
    for (uint64_t burst = 0; burst < bursts.count; ++burst) {
      flow.Derive(At(dst, burst * dst_stride), BitsOf(dst_type) / 8, At(src, burst * src_stride), element,
                  burst_bytes / element);
    }
  };
  core->Issue(
      {call, is_bias ? Pipe::kMte1 : Pipe::kFix, Opcode::kTransfer, dst_type, bursts.count, accesses, trace});
  for (uint64_t burst = 0; burst < bursts.count; ++burst) {
    std::byte* const to = accesses[0].data + burst * dst_stride;
    const std::byte* const from = accesses[1].data + burst * src_stride;
    if (widens) {
      std::copy_n(reinterpret_cast<const Half*>(from), burst_bytes / sizeof(Half),
                  reinterpret_cast<float*>(to));
    } else {
      std::memcpy(to, from, burst_bytes);
    }
  }
}

}  // namespace toprope::cube
