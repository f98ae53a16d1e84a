// DataCopy of a slice of a multi-dimensional tensor.
#include <fmt/core.h>

#include "machine/transfer/transfer.h"
#include "toprope/abi/buffers.h"
#include "toprope/abi/layout_copy.h"

namespace toprope {
namespace {

using enum DataType;
constexpr ApiSupport kApis[] = {
    {"DataCopy with SliceInfo",
     {kInt8, kUint8, kInt16, kUint16, kHalf, kBfloat16, kInt32, kUint32, kFloat},
     {kInt8, kUint8, kInt16, kUint16, kHalf, kInt32, kUint32, kFloat},
     {}},
};
const ApiFamily kFamily("Copies", kApis);

// The bursts of a slice, numbered with the innermost axis running fastest.
class Slice {
 public:
  Slice(Core& core, const View& tensor, std::span<const SliceAxis> axes, uint32_t element, const char* name,
        const Call& call)
      : rank_(axes.size()) {
    uint64_t pitch = element;
    for (size_t index = 0; index < rank_; ++index) {
      const SliceAxis& axis = axes[index];
      const auto reject = [&](const std::string& problem) {
        core.BadParameter(call, fmt::format("has {}[{}] with {}", name, index, problem));
      };
      const bool from_tensor = axis.size == 0 && tensor.shape != 0;
      const uint32_t size = from_tensor ? RecordedShape(tensor.shape, call.site).shape[index] : axis.size;
      if (axis.first >= axis.last || axis.last > size) {
        reject(fmt::format(
            "startIndex = {}, endIndex = {} and shapeValue = {}, but needs startIndex < endIndex <= "
            "shapeValue",
            axis.first, axis.last, size));
      }
      if (index == 0 ? axis.burst_blocks == 0 : axis.burst_blocks != 1) {
        reject(
            fmt::format("burstLen = {}, which must be {}", axis.burst_blocks, index == 0 ? "positive" : "1"));
      }
      const uint64_t burst = index == 0 ? uint64_t{axis.burst_blocks} * kBlockBytes / element : 1;
      const uint64_t span = uint64_t{axis.last} - axis.first + 1;
      if ((span + axis.gap) % (burst + axis.gap) != 0) {
        reject(fmt::format("{} elements, which bursts of {} with gaps of {} do not fill", span, burst,
                           axis.gap));
      }
      counts_[index] = (span + axis.gap) / (burst + axis.gap);
      steps_[index] = (burst + axis.gap) * pitch;
      start_ += axis.first * pitch;
      pitch *= size;
      if (__builtin_mul_overflow(bursts_, counts_[index], &bursts_))
        reject("more bursts than any memory holds");
    }
  }

  uint64_t bursts() const { return bursts_; }
  uint64_t bursts_in_row() const { return counts_[0]; }
  uint64_t step() const { return steps_[0]; }

  uint64_t OffsetOf(uint64_t burst) const {
    uint64_t offset = start_;
    for (size_t axis = 0; axis < rank_; ++axis) {
      offset += burst % counts_[axis] * steps_[axis];
      burst /= counts_[axis];
    }
    return offset;
  }

 private:
  size_t rank_;
  uint64_t start_ = 0;
  uint64_t bursts_ = 1;
  uint64_t counts_[kMaxSliceRank] = {};
  uint64_t steps_[kMaxSliceRank] = {};
};

}  // namespace

void CopySlice(const View& dst, const View& src, DataType type, const SliceAxis* dst_axes,
               const SliceAxis* src_axes, uint32_t rank, const Call& call) {
  Core& core = CurrentCore(call);
  const std::optional<Pipe> pipe = TransferPipe(core, dst, src, call);
  if (!pipe) return;
  core.Require(kApis[0], type, call);
  core.RequireSpace(dst.space == Space::kGm ? src : dst, Space::kUb, "its LocalTensor", call);
  core.RequireRange(rank, 1, kMaxSliceRank, "dimValue", call);
  const uint32_t element = BitsOf(type) / 8;
  const Slice to(core, dst, {dst_axes, rank}, element, "dstSliceInfo", call);
  const Slice from(core, src, {src_axes, rank}, element, "srcSliceInfo", call);
  if (to.bursts() != from.bursts() || dst_axes[0].burst_blocks != src_axes[0].burst_blocks) {
    core.BadParameter(
        call, fmt::format("reads {} bursts with burstLen = {}, but writes {} with burstLen = {}",
                          from.bursts(), src_axes[0].burst_blocks, to.bursts(), dst_axes[0].burst_blocks));
  }
  const auto count =
      static_cast<uint32_t>(to.bursts_in_row() == from.bursts_in_row() ? to.bursts_in_row() : 1);
  const auto layout = [&](const Slice& slice, const View& tensor) {
    if (tensor.space != Space::kGm && count > 1 && slice.step() % kBlockBytes != 0) {
      core.BadParameter(
          call, fmt::format("has bursts {} bytes apart in UB, which is not a multiple of 32", slice.step()));
    }
    return Layout{
        .bytes = uint64_t{src_axes[0].burst_blocks} * kBlockBytes, .count = count, .stride = slice.step()};
  };
  for (uint64_t burst = 0; burst < from.bursts(); burst += count) {
    IssueTransfer(core, {call, *pipe, type, dst.Advanced(to.OffsetOf(burst)), layout(to, dst),
                         src.Advanced(from.OffsetOf(burst)), layout(from, src)});
  }
}

}  // namespace toprope
