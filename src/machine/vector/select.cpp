// Select, and the compare register that it shares with Compare.
#include <cstring>

#include "machine/vector/job.h"

namespace toprope {
namespace {

using enum DataType;
constexpr ApiSupport kRegisterApis[] = {
    {"GetCmpMask, SetCmpMask", TypeSet::Any(), TypeSet::Any(), {}},
    {"Compare into the register", {kHalf, kFloat}, {kHalf, kFloat}, {}},
};
const ApiFamily kRegisterFamily("Comparison and selection", kRegisterApis);

constexpr uint32_t kRegisterBytes = sizeof(Registers::compare);

void MoveRegister(const View& view, Mode mode, const Call& call) {
  Core& core = CurrentCore(call);
  if (!core.Has(Pipe::kV)) return;
  core.Require(kRegisterApis[0], kOther, call);
  core.RequireSpace(view, Space::kUb, mode == Mode::kRead ? "src" : "dst", call);
  // A read may pass the end of a tensor that holds just the 64 bits of a float repeat.
  const uint64_t bytes = mode == Mode::kRead && view.bytes != 0
                             ? std::min<uint64_t>(view.bytes, kRegisterBytes)
                             : kRegisterBytes;
  Access access{&view, mode, Layout::Contiguous(bytes), kRegisterBytes};
  core.Issue({call, Pipe::kV, Opcode::kArithmetic, kUint64, 1, {&access, 1}});
  if (mode == Mode::kRead) {
    std::memcpy(core.registers.compare, access.data, bytes);
  } else {
    std::memcpy(access.data, core.registers.compare, bytes);
  }
}

}  // namespace

void LoadCompareRegister(const View& src, const Call& call) { MoveRegister(src, Mode::kRead, call); }
void StoreCompareRegister(const View& dst, const Call& call) { MoveRegister(dst, Mode::kWrite, call); }

void CompareIntoRegister(VectorOperation operation, const Operands& operands, const Repeats& repeats,
                         const Call& call) {
  Core& core = CurrentCore(call);
  if (!core.Has(Pipe::kV)) return;
  core.Require(kRegisterApis[1], operation.src, call);
  const Plan& plan = RequirePlan(core, operation, call);
  Sweep sweep = SweepOf(core, repeats.mask, 1, LanesPerRepeat(plan.widest), call);
  if (sweep.empty()) return;
  sweep = {sweep.lanes, 1, 0, sweep.ActiveIn(0)};
  Job job(plan, sweep, operands, repeats);
  uint64_t block[kBlockBytes / sizeof(uint64_t)] = {};
  job.dst.view = nullptr;
  job.dst.data = reinterpret_cast<std::byte*>(block);
  IssueJob(core, job, call);
  core.registers.compare[0] = block[0] & sweep.active.low;
  core.registers.compare[1] = block[1] & sweep.active.high;
}

void SelectLanes(Selection selection, DataType type, const Operands& operands, const View* bits,
                 bool from_register, const Repeats& repeats, const Call& call) {
  Core& core = CurrentCore(call);
  if (!core.Has(Pipe::kV)) return;
  const bool takes_scalar = selection == Selection::kTensorOrScalar;
  const bool same_bits = selection == Selection::kSameBitsEachRepeat;
  core.RequireRange(static_cast<int>(selection), 0, core.arch().number == 1001 ? 0 : 2, "selMode", call);
  if (takes_scalar != (operands.src1 == nullptr)) {
    core.BadParameter(call, takes_scalar ? "has a tensor as src1, but VSEL_TENSOR_SCALAR_MODE takes a scalar"
                                         : "has a scalar as src1, which only VSEL_TENSOR_SCALAR_MODE takes");
  }
  const Plan& plan =
      RequirePlan(core, {takes_scalar ? VectorOp::kSelectScalar : VectorOp::kSelect, type}, call);
  Job job(plan, SweepOf(core, repeats.mask, repeats.times, LanesPerRepeat(type), call), operands, repeats);
  if (job.sweep.empty()) return;

  uint64_t* held = core.registers.compare;
  const View addressed{.address = held[0] & UINT32_MAX, .origin = call.site, .space = Space::kUb};
  LaneOperand& chooser = job.src[2] = {LaneMap::Packed(1, job.sweep.lanes), bits};
  if (same_bits) chooser.map.repeat_stride = 0;
  if (from_register && takes_scalar) {
    job.scalar = held[0];
  } else if (from_register) {
    chooser.view = same_bits ? nullptr : &addressed;
  } else if (!same_bits) {
    job.reserved_bytes = kReservedBytes;
  }
  chooser.data = reinterpret_cast<std::byte*>(held);
  IssueJob(core, job, call);

  // The other forms pass through the register too.
  if (from_register) return;
  if (same_bits) {
    std::memcpy(held, chooser.data, job.sweep.lanes / 8);
  } else {
    held[0] = takes_scalar ? operands.scalar : bits->address;
  }
}

}  // namespace toprope
