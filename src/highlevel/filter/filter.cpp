// Select with a mask of whole elements, and DropOut.
#include <fmt/core.h>

#include "highlevel/matrix/matrix_operation.h"
#include "highlevel/matrix/moves.h"

namespace toprope {
namespace {

using enum DataType;

constexpr TypeSet kMaskTypes = {kBool, kInt8, kUint8, kInt16, kUint16, kInt32, kUint32};
constexpr ApiSupport kApis[] = {
    {"Select, SelectWithBytesMask", kHalfOrFloat, kHalfOrFloat, {}, "with a mask of whole elements"},
    {"DropOut", kHalfOrFloat, kHalfOrFloat, {}},
};
const ApiFamily kFamily("Filters", kApis);

// The values of dropOutMode. A padded mask has spare bytes at the end of each row.
enum DropMode : uint32_t { kInferred, kPaddedBytes, kBytes, kBits, kPaddedBits };

DropMode InferMode(MaskedRows shape) {
  if (shape.columns <= shape.mask_width) return shape.columns == shape.mask_width ? kBytes : kPaddedBytes;
  return shape.columns == 8 * shape.mask_width ? kBits : kPaddedBits;
}

// Rows without a gap in the mask are one long row.
MaskedRows Joined(MaskedRows shape) { return {1, shape.rows * shape.columns, shape.rows * shape.mask_width}; }

}  // namespace

void SelectByElements(TypedView dst, const View& src, uint32_t scalar, bool scalar_first, TypedView mask,
                      MaskedRows shape, bool reuse_mask, const View& scratch, const Call& call) {
  Operation op(call);
  if (!op.runs()) return;
  Core& core = op.core();
  core.Require(kApis[0], dst.type, call);
  if (!kMaskTypes.contains(mask.type))
    core.BadParameter(call, "takes a mask of bool, or of integers of up to 32 bits");
  RequireWholeBlocks(op, shape.columns, dst.type, "srcLastAxis");
  RequireWholeBlocks(op, shape.mask_width, mask.type, "maskLastAxis");
  if (shape.mask_width % 16 != 0) core.BadParameter(call, "needs maskLastAxis to be a multiple of 16");
  core.RequireRange(shape.mask_width, shape.columns, UINT32_MAX, "maskLastAxis", call);
  const uint64_t count = uint64_t{shape.rows} * shape.columns;
  if (count == 0) return;
  const uint32_t element = BytesOf(dst.type);
  const uint32_t mask_element = BytesOf(mask.type);
  const Operand& in = op.Read(src, count * element, "the source");
  const Operand& flags = op.Read(*mask.view, uint64_t{shape.rows} * shape.mask_width * mask_element, "mask");
  const Operand& out = op.Write(*dst.view, count * element, "dst");
  op.RequireSameOrApart(out, in);
  op.TakeScratch(&scratch, ByteMaskScratch(count));
  if (core.arch().split_cores) op.UseReservedUb();
  if (shape.columns == shape.mask_width) {
    shape = Joined(shape);
  } else if (reuse_mask) {
    SpoilUnlessOverlapped(op, flags, out);
  }

  // An element that is not chosen may be undefined.
  const auto trace = [&](Dataflow& flow) {
    for (uint64_t row = 0; row < shape.rows; ++row) {
      const uint64_t first = row * shape.columns * element;
      const uint64_t first_flag = row * shape.mask_width * mask_element;
      flow.Derive(At(*dst.view, first), element, At(*mask.view, first_flag), mask_element, shape.columns);
      for (uint64_t column = 0; column < shape.columns; ++column) {
        const std::byte* flag = flags.data + first_flag + column * mask_element;
        const bool clear =
            std::all_of(flag, flag + mask_element, [](std::byte part) { return part == std::byte{0}; });
        if (clear != scalar_first)
          flow.Copy(At(*dst.view, first + column * element), At(src, first + column * element), element);
      }
    }
  };
  op.Run(Opcode::kArithmetic, dst.type, RepeatsOf(count * element) + 2 * RepeatsOf(count * 2), trace, [&] {
    matrix::ChooseElements(out.data, in.data, element, scalar, scalar_first, flags.data, mask_element, shape);
  });
}

void DropElements(TypedView dst, const View& src, const View& mask, float keep, MaskedRows shape,
                  uint32_t given_mode, const View* scratch, const Call& call) {
  MatrixOperation op(call);
  if (!op.runs()) return;
  Core& core = op.core();
  core.Require(kApis[1], dst.type, call);
  core.RequireRange(given_mode, kInferred, kPaddedBits, "dropOutMode", call);
  if (!(keep > 0 && keep <= 1))
    core.BadParameter(call, fmt::format("has keepProb = {}, which is not a probability above 0", keep));
  if (shape.rows == 0 || shape.columns == 0) return;
  const uint32_t mode = given_mode == kInferred ? InferMode(shape) : given_mode;
  const bool bits = mode == kBits || mode == kPaddedBits;
  const bool padded = mode == kPaddedBytes || mode == kPaddedBits;
  op.SetShape({shape.rows, shape.columns, shape.columns}, Mixing::kNone);
  const float* in = op.In({&src, dst.type}, Role::kMatrix, "srcLocal");
  float* out = op.Out(dst, Role::kMatrix, "dstLocal");
  if (padded) {
    RequireWholeBlocks(op, shape.columns, dst.type, "srcLastAxis");
    core.RequireRange(shape.mask_width, bits ? shape.columns / 8 : shape.columns, UINT32_MAX, "maskLastAxis",
                      call);
  } else {
    shape = Joined(shape);
    shape.mask_width = bits ? (shape.columns + 7) / 8 : shape.columns;
  }
  const Operand& flags = op.Read(mask, uint64_t{shape.rows} * shape.mask_width, "maskLocal");
  if (!bits) op.TakeScratch(scratch, ByteMaskScratch(shape.rows * shape.columns));
  if (core.arch().split_cores) op.UseReservedUb();
  if (padded) op.Clobber(mask, flags.layout);

  const uint32_t element = BytesOf(dst.type);
  const auto trace = [&](Dataflow& flow) {
    for (uint64_t row = 0; row < shape.rows; ++row) {
      const Place to = At(*dst.view, row * shape.columns * element);
      const Place from = At(mask, row * shape.mask_width);
      bits ? flow.DeriveFromBits(to, element, from, 0, shape.columns)
           : flow.Derive(to, element, from, 1, shape.columns);
    }
  };
  const float factor = dst.type == kHalf ? float{Half(1 / keep)} : 1 / keep;
  op.Run(
      bits ? 2 : 3,
      [&] { matrix::KeepScaled(out, in, factor, reinterpret_cast<const uint8_t*>(flags.data), bits, shape); },
      trace);
}

}  // namespace toprope
