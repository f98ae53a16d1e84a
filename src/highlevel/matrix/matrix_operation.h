// A high-level operation on a matrix of half or float. Its computation sees every operand as plain rows of
// float, and what depends on what follows from the operands' roles:
//
//   MatrixOperation op(call);
//   if (!op.runs()) return;
//   op.SetShape(shape, Mixing::kAlongRows);
//   const float* in = op.In(src, Role::kMatrix, "src");
//   float* out = op.Out(sum, Role::kRowBlocks, "sum");
//   op.Run(kPasses, [&] { matrix::FoldRows(matrix::Fold::kSum, in, shape, out); });
#pragma once

#include "highlevel/common/operation.h"
#include "tiling/rows.h"
#include "toprope/abi/typed_view.h"

namespace toprope {

constexpr uint32_t BytesOf(DataType type) { return BitsOf(type) / 8; }
constexpr uint32_t RoundUp(uint32_t count, uint32_t unit) { return (count + unit - 1) / unit * unit; }
inline constexpr TypeSet kHalfOrFloat = {DataType::kHalf, DataType::kFloat};

// Stops the kernel unless `count` elements fill whole blocks.
void RequireWholeBlocks(const Operation& op, uint64_t count, DataType type, const char* parameter);
// Clobbers `source`, which the program has given up, unless a result lies in it.
void SpoilUnlessOverlapped(Operation& op, const Operand& source, const Operand& result);
// The reference keeps a reduction's result apart from its source, but starting both at one address does no
// harm.
void CheckReductionOverlap(const Operation& op, const Operand& result, const Operand& source);

class MatrixOperation : public Operation {
 public:
  enum class Role : uint8_t {
    kMatrix,
    kRowBlocks,  // For each row, a block of equal elements.
    kRows,       // For each row, one element.
    kColumns,
    kOther,  // Has its own length, and the operation traces it.
  };
  // The direction in which results draw on more than one element.
  enum class Mixing : uint8_t { kNone, kAlongRows, kAlongColumns };

  using Operation::Operation;

  // In the NZ format, the matrix is stored as strips of 16 columns.
  void SetShape(PaddedRows shape, Mixing mixing, bool nz = false) {
    shape_ = shape;
    mixing_ = mixing;
    nz_ = nz;
  }

  // The values are there once the computation runs. All but a matrix are followed by room up to a multiple
  // of 16. An operand that the call lacks gives null as an input, and a temporary as an output.
  const float* In(TypedView operand, Role role, const char* name, uint32_t count = 0) {
    return operand.view == nullptr ? nullptr : Stage(operand, Mode::kRead, role, name, count);
  }
  // A matrix must be apart from each matrix that was added before, or in the same place.
  float* Out(TypedView operand, Role role, const char* name, uint32_t count = 0) {
    return operand.view == nullptr ? Temporary(CountOf(role, count))
                                   : Stage(operand, Mode::kWrite, role, name, count);
  }
  // Add the operands first: they bound the size.
  float* Temporary(size_t count);

  const Operand& Find(TypedView operand, Mode mode) const;
  void RequireApart(TypedView output, TypedView input) const {
    Operation::RequireApart(Find(output, Mode::kWrite), Find(input, Mode::kRead));
  }
  // For isReuseSource.
  void Spoil(TypedView input);

  // `passes` counts the chip's passes over the matrix as float at one repeat a cycle, apart from conversions.
  template <typename Compute>
  void Run(uint32_t passes, const Compute& compute, DataflowTracer more_dataflow = {}) {
    const auto trace = [&](Dataflow& flow) {
      Trace(flow);
      if (more_dataflow) more_dataflow(flow);
    };
    Operation::Run(Opcode::kArithmetic, DataType::kFloat, RepeatsFor(passes), trace, [&] {
      LoadInputs();
      compute();
      StoreOutputs();
    });
  }

 private:
  struct Staged {
    const Operand* operand;
    float* values;
    uint32_t count;
    uint32_t element_bytes;
    Role role;

    bool in_place() const { return static_cast<void*>(values) == operand->data; }
  };

  uint64_t CountOf(Role role, uint32_t own) const;
  float* Stage(TypedView operand, Mode mode, Role role, const char* name, uint32_t own_count);
  uint32_t RepeatsFor(uint32_t passes) const;
  void LoadInputs();
  void StoreOutputs();
  template <typename Visit>
  void ForEachStripRow(Visit visit) const;
  void Trace(Dataflow& flow) const;
  void TraceRows(Dataflow& flow, const Staged& to, const Staged& from) const;
  std::span<const Staged> staged() const { return {staged_, staged_count_}; }

  PaddedRows shape_{};
  Mixing mixing_ = Mixing::kNone;
  bool nz_ = false;
  size_t workspace_used_ = 0;
  size_t staged_count_ = 0;
  Staged staged_[12];
};

using Role = MatrixOperation::Role;
using Mixing = MatrixOperation::Mixing;

}  // namespace toprope
