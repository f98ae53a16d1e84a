#include "highlevel/matrix/matrix_operation.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <memory>

#include "highlevel/matrix/moves.h"
#include "isa/names.h"

namespace toprope {
namespace {

// Room for two dozen operands that each fill the largest UB with half. Pages cost nothing until they are
// touched.
constexpr size_t kWorkspaceFloats = size_t{24} * 128 * 1024;
constexpr uint32_t kStrip = 16;

// A computation never yields, so the cores of a thread can share this.
float* Workspace() {
  struct alignas(64) Floats {
    float values[kWorkspaceFloats];
  };
  thread_local const std::unique_ptr<Floats> workspace = std::make_unique_for_overwrite<Floats>();
  return workspace->values;
}

void ToFloats(float* dst, const void* src, size_t count, uint32_t element_bytes) {
  if (element_bytes == 2) return matrix::WidenHalves(dst, static_cast<const Half*>(src), count);
  std::memcpy(dst, src, count * sizeof(float));
}

void FromFloats(void* dst, const float* src, size_t count, uint32_t element_bytes) {
  if (element_bytes == 2) return matrix::NarrowToHalves(static_cast<Half*>(dst), src, count);
  std::memcpy(dst, src, count * sizeof(float));
}

bool Overlaps(const Operand& a, const Operand& b) {
  return a.data < b.data + b.layout.Extent() && b.data < a.data + a.layout.Extent();
}

}  // namespace

void RequireWholeBlocks(const Operation& op, uint64_t count, DataType type, const char* parameter) {
  if (count * BytesOf(type) % kBlockBytes == 0) return;
  op.core().BadParameter(
      op.call(),
      fmt::format("has {} = {}, but that many elements of {} are not a multiple of 32 bytes", parameter,
                  count, NameOf(type)),
      fmt::format("pad to a multiple of {} elements", kBlockBytes / BytesOf(type)));
}

void SpoilUnlessOverlapped(Operation& op, const Operand& source, const Operand& result) {
  if (!Overlaps(source, result)) op.Clobber(*source.view, source.layout);
}

void CheckReductionOverlap(const Operation& op, const Operand& result, const Operand& source) {
  result.data == source.data ? op.WarnInPlace() : op.RequireApart(result, source);
}

uint64_t MatrixOperation::CountOf(Role role, uint32_t own) const {
  if (role == Role::kMatrix) return uint64_t{shape_.rows} * shape_.width;
  return role == Role::kOther ? own : role == Role::kColumns ? shape_.columns : shape_.rows;
}

float* MatrixOperation::Temporary(size_t count) {
  float* values = Workspace() + workspace_used_;
  workspace_used_ += RoundUp(count, 16) + 16;
  if (workspace_used_ > kWorkspaceFloats) core().BadParameter(call(), "has a shape that does not fit in UB");
  return values;
}

float* MatrixOperation::Stage(TypedView typed, Mode mode, Role role, const char* name, uint32_t own_count) {
  const uint64_t count = CountOf(role, own_count);
  const uint32_t element = BytesOf(typed.type);
  const Operand& operand =
      Add(*typed.view, mode, Layout::Contiguous(count * (role == Role::kRowBlocks ? kBlockBytes : element)),
          name);
  if (role == Role::kMatrix && mode == Mode::kWrite) {
    for (const Staged& other : staged()) {
      if (other.role == Role::kMatrix) RequireSameOrApart(operand, *other.operand);
    }
  }
  const bool is_plain =
      role == Role::kMatrix ? !nz_ : role == Role::kColumns && mode == Mode::kRead && count == shape_.width;
  float* values = is_plain && element == sizeof(float)
                      ? reinterpret_cast<float*>(operand.data)
                      : Temporary(role == Role::kColumns ? shape_.width : count);
  staged_[staged_count_++] = {&operand, values, static_cast<uint32_t>(count), element, role};
  return values;
}

const Operand& MatrixOperation::Find(TypedView typed, Mode mode) const {
  return *std::ranges::find_if(staged(), [&](const Staged& one) {
            return one.operand->view == typed.view && one.operand->mode == mode;
          })->operand;
}

void MatrixOperation::Spoil(TypedView input) {
  const Operand& source = Find(input, Mode::kRead);
  const auto holds_result = [&](const Staged& other) {
    return other.operand->writes() && Overlaps(source, *other.operand);
  };
  if (std::ranges::none_of(staged(), holds_result)) Clobber(*source.view, source.layout);
}

uint32_t MatrixOperation::RepeatsFor(uint32_t passes) const {
  for (const Staged& one : staged()) passes += one.role == Role::kMatrix && one.element_bytes == 2 ? 1 : 0;
  return passes * RepeatsOf(CountOf(Role::kMatrix, 0) * sizeof(float));
}

// Calls visit(offset in the NZ matrix, offset in the plain one) for each row of each strip.
template <typename Visit>
void MatrixOperation::ForEachStripRow(Visit visit) const {
  size_t stored = 0;
  for (size_t column = 0; column < shape_.width; column += kStrip) {
    for (size_t row = 0; row < shape_.rows; ++row, stored += kStrip)
      visit(stored, row * shape_.width + column);
  }
}

void MatrixOperation::LoadInputs() {
  for (const Staged& in : staged()) {
    if (in.operand->writes() || in.in_place()) continue;
    const std::byte* data = in.operand->data;
    float* const values = in.values;
    if (in.role == Role::kRowBlocks) {
      for (size_t row = 0; row < in.count; ++row, data += kBlockBytes) {
        values[row] = in.element_bytes == 2 ? float{*reinterpret_cast<const Half*>(data)}
                                            : *reinterpret_cast<const float*>(data);
      }
    } else if (in.role == Role::kMatrix && nz_) {
      const auto* strips = reinterpret_cast<const float*>(data);
      if (in.element_bytes == 2) {
        float* widened = Temporary(in.count);
        ToFloats(widened, data, in.count, 2);
        strips = widened;
      }
      ForEachStripRow([&](size_t stored, size_t plain) {
        std::memcpy(values + plain, strips + stored, kStrip * sizeof(float));
      });
    } else {
      ToFloats(values, data, in.count, in.element_bytes);
      if (in.role == Role::kColumns) std::fill(values + in.count, values + shape_.width, 0.0F);
    }
  }
}

void MatrixOperation::StoreOutputs() {
  for (const Staged& out : staged()) {
    if (!out.operand->writes() || out.in_place()) continue;
    std::byte* const data = out.operand->data;
    if (out.role != Role::kRowBlocks && !(out.role == Role::kMatrix && nz_)) {
      FromFloats(data, out.values, out.count, out.element_bytes);
      continue;
    }
    const float* floats = out.values;
    Half* halves = nullptr;
    if (out.element_bytes == 2) {
      halves = reinterpret_cast<Half*>(Temporary(out.count));
      matrix::NarrowToHalves(halves, floats, out.count);
    }
    if (out.role == Role::kRowBlocks) {
      matrix::FillRows(data, kBlockBytes, out.count,
                       halves != nullptr ? static_cast<const void*>(halves) : floats, out.element_bytes);
    } else if (halves != nullptr) {
      ForEachStripRow(
          [&](size_t stored, size_t plain) { std::memcpy(data + stored * 2, halves + plain, kStrip * 2); });
    } else {
      ForEachStripRow(
          [&](size_t stored, size_t plain) { std::memcpy(data + stored * 4, floats + plain, kStrip * 4); });
    }
  }
}

// Each row of `to` depends on the same row of `from`, without its padding.
void MatrixOperation::TraceRows(Dataflow& flow, const Staged& to, const Staged& from) const {
  const auto for_each_strip = [&](const Staged& one, const auto& visit) {
    const View& view = *one.operand->view;
    const uint32_t element = one.element_bytes;
    if (one.role != Role::kMatrix)
      return visit(At(view), one.role == Role::kRowBlocks ? kBlockBytes : element, element);
    const uint32_t strip = nz_ ? kStrip : shape_.width;
    for (uint32_t column = 0; column < shape_.columns; column += strip) {
      visit(At(view, uint64_t{column} * shape_.rows * element), strip * element,
            std::min(strip, shape_.columns - column) * element);
    }
  };
  for_each_strip(to, [&](Place dst, uint32_t dst_pitch, uint32_t) {
    for_each_strip(from, [&](Place src, uint32_t src_pitch, uint32_t used) {
      if (used == src_pitch) return flow.Derive(dst, dst_pitch, src, used, shape_.rows);
      for (uint64_t row = 0; row < shape_.rows; ++row) {
        flow.Derive({dst.space, dst.address + row * dst_pitch}, dst_pitch,
                    {src.space, src.address + row * src_pitch}, used, 1);
      }
    });
  });
}

void MatrixOperation::Trace(Dataflow& flow) const {
  const auto by_row = [](const Staged& one) {
    return one.role == Role::kRows || one.role == Role::kRowBlocks;
  };
  const auto rows_of = [&](const Staged& one) { return one.role == Role::kMatrix ? shape_.rows : 1; };
  for (const Staged& to : staged()) {
    for (const Staged& from : staged()) {
      if (!to.operand->writes() || from.operand->writes() || to.role == Role::kOther ||
          from.role == Role::kOther)
        continue;
      const View& dst = *to.operand->view;
      const View& src = *from.operand->view;
      if (to.role == Role::kMatrix && from.role == Role::kMatrix)
        flow.Derive(At(dst), to.element_bytes, At(src), from.element_bytes, to.count);
      if (to.role != Role::kColumns &&
          (by_row(from) || (from.role == Role::kMatrix && mixing_ == Mixing::kAlongRows))) {
        TraceRows(flow, to, from);
      } else if (!by_row(to) && !by_row(from) &&
                 (from.role == Role::kColumns || mixing_ == Mixing::kAlongColumns)) {
        for (uint64_t to_row = 0; to_row < rows_of(to); ++to_row) {
          for (uint64_t from_row = 0; from_row < rows_of(from); ++from_row) {
            flow.Derive(At(dst, to_row * shape_.width * to.element_bytes), to.element_bytes,
                        At(src, from_row * shape_.width * from.element_bytes), from.element_bytes,
                        shape_.columns);
          }
        }
      }
    }
  }
}

}  // namespace toprope
