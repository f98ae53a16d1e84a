// A call of the high-level API. It runs as one fused instruction that stands for the chip's many passes:
//
//   Operation op(call);
//   if (!op.runs()) return;
//   const Operand& in = op.Read(src, bytes, "srcTensor");
//   const Operand& out = op.Write(dst, bytes, "dstTensor");
//   op.RequireApart(out, in);
//   op.TakeScratch(tmp, PiecewiseScratch(3, bytes));
//   op.Run(Opcode::kArithmetic, type, kPasses * RepeatsOf(bytes), trace, [&] { Compute(out.data, in.data);
//   });
#pragma once

#include <cstdint>

#include "machine/core.h"
#include "tiling/scratch_size.h"

namespace toprope {

using Operand = Access;

constexpr uint32_t RepeatsOf(uint64_t bytes) { return (bytes + kRepeatBytes - 1) / kRepeatBytes; }

class Operation {
 public:
  explicit Operation(const Call& call) : core_(CurrentCore(call)), call_(call) {}
  Operation(const Operation&) = delete;
  Operation& operator=(const Operation&) = delete;

  // False on a cube core, which skips the call.
  bool runs() const { return core_.Has(Pipe::kV); }
  Core& core() const { return core_; }
  const Call& call() const { return call_; }

  // Adds an operand, which must be in UB, under its name in the reference. `view` must outlive the operation.
  const Operand& Add(const View& view, Mode mode, const Layout& layout, const char* name,
                     uint32_t alignment = kBlockBytes) {
    core_.RequireSpace(view, Space::kUb, name, call_);
    names_[count_] = name;
    Access& access = *new (&accesses_[count_++]) Access{&view, mode, layout, alignment};
    core_.Resolve(call_, access);
    return access;
  }
  const Operand& Read(const View& view, uint64_t bytes, const char* name) {
    return Add(view, Mode::kRead, Layout::Contiguous(bytes), name);
  }
  const Operand& Write(const View& view, uint64_t bytes, const char* name) {
    return Add(view, Mode::kWrite, Layout::Contiguous(bytes), name);
  }
  // The chip leaves arbitrary values here: padding, or a source that isReuseSource gives up. The bytes are
  // poisoned after the computation, so they must not hold results.
  void Clobber(const View& view, const Layout& layout, uint32_t alignment = 1) {
    Add(view, Mode::kClobber, layout, "an operand", alignment);
  }

  // Takes `given`, the sharedTmpBuffer, or if that is null what the TPipe has left of UB. Stops the kernel if
  // that is too small, reports an overlap with any operand added so far, and clobbers the part that is used.
  void TakeScratch(const View* given, ScratchSize size);

  // For a call that also works in the reserved end of UB.
  void UseReservedUb();

  // These report an error, and the run goes on.
  void RequireApart(const Operand& a, const Operand& b) const {
    if (Overlap(a, b)) [[unlikely]]
      NoteOverlap(a, b, false);
  }
  void RequireSameOrApart(const Operand& a, const Operand& b) const {
    if (a.view->address != b.view->address && Overlap(a, b)) [[unlikely]]
      NoteOverlap(a, b, true);
  }

  // Stops the kernel if it is not.
  void RequireMultiple(uint64_t value, uint64_t unit, const char* parameter) const {
    if (value % unit != 0) [[unlikely]]
      RejectMultiple(value, unit, parameter);
  }
  // "{api} {problem}", for what the reference forbids but the chip may tolerate. Cheap to repeat.
  void Warn(const char* problem, const char* help) const;
  void WarnInPlace() const {
    Warn("is given one tensor as its source and its destination, which the reference does not allow",
         "give it a destination of its own");
  }

  // Issues the instruction, ordered against its neighbours on V as the barriers among its passes would order
  // it, computes, poisons what is clobbered, and leaves the mask register at its default.
  template <typename Compute>
  void Run(Opcode opcode, DataType type, uint32_t repeats, DataflowTracer trace, const Compute& compute) {
    Issue(opcode, type, repeats, trace);
    compute();
    PoisonClobbered();
  }

 private:
  static constexpr int kMaxOperands = 16;

  static bool Overlap(const Operand& a, const Operand& b) {
    return !a.layout.empty() && !b.layout.empty() && a.view->address < b.view->address + b.layout.Extent() &&
           b.view->address < a.view->address + a.layout.Extent();
  }
  void NoteOverlap(const Operand& a, const Operand& b, bool may_be_same) const;
  [[noreturn]] void RejectScratch(const View& scratch, bool given, uint64_t least) const;
  [[noreturn]] void RejectMultiple(uint64_t value, uint64_t unit, const char* parameter) const;
  void Issue(Opcode opcode, DataType type, uint32_t repeats, DataflowTracer trace);
  void PoisonClobbered() const;

  Core& core_;
  Call call_;
  size_t count_ = 0;
  View stack_;
  View reserved_;
  const char* names_[kMaxOperands];
  // In a union so that unused entries cost nothing to construct.
  union {
    Access accesses_[kMaxOperands];
  };
};

}  // namespace toprope
