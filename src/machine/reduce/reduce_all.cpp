// The reductions of a whole tensor to one result.
#include "machine/reduce/reduction_source.h"
#include "machine/reduce/result_registers.h"

namespace toprope {
namespace {

constexpr ApiSupport kApis[] = {
    {"ReduceSum, ReduceMax, ReduceMin", kReducedTypes, kReducedTypes, {DataType::kHalf}},
};
const ApiFamily kFamily("Reductions", kApis);

// What the chip's library does: it reduces each repeat into scratch space, then those results, and so on.
struct Passes {
  Passes(const ReductionSource& source, bool with_index) {
    const uint64_t per_repeat = source.folding.reduction == Reduction::kSum ? 1 : 2;
    uint64_t count = source.sweep.total_repeats();
    for (int pass = 0; pass < 2 || count > 1; ++pass) {
      if (pass > 0) count = (count * per_repeat + source.sweep.lanes - 1) / source.sweep.lanes;
      // An index is traced back through every pass; otherwise they share the first one's space.
      if (pass == 0 || with_index)
        scratch_bytes += WholeBlocks(count * per_repeat * source.folding.element_bytes());
      repeats += count;
    }
  }

  uint64_t scratch_bytes = 0;
  uint32_t repeats = 0;
};

uint32_t SumAsTree(const ReductionSource& source, const std::byte* src, std::byte* scratch) {
  const Folding& folding = source.folding;
  const uint32_t lanes = source.sweep.lanes;
  FoldRepeats(folding, scratch, src, source.map, source.sweep);
  for (uint32_t count = source.sweep.total_repeats(); count > 1; count = (count + lanes - 1) / lanes) {
    FoldRepeats(folding, scratch, scratch, LaneMap::Packed(source.map.bits, lanes),
                Sweep::OfCount(count, lanes));
  }
  return LoadBits(scratch, folding.element_bytes());
}

Extreme FindExtreme(const ReductionSource& source, const std::byte* src, bool with_index) {
  const Folding& folding = source.folding;
  if (with_index || source.folding.saturates) {
    BestRepeat best(source);
    ForEachChunk(
        folding, src, source.map, source.sweep,
        [&](const std::byte* chunk, uint32_t first, uint32_t repeats) { best.Offer(chunk, first, repeats); });
    return best.extreme();
  }
  uint32_t best = folding.identity();
  ForEachChunk(folding, src, source.map, source.sweep,
               [&](const std::byte* chunk, uint32_t, uint32_t repeats) {
                 const uint32_t extreme = simd::FoldExtreme(folding, chunk, repeats);
                 if (folding.RankOf(extreme) > folding.RankOf(best)) best = extreme;
               });
  return {best, 0};
}

}  // namespace

void AccumulateRepeats(const View* dst, const View& src, DataType type, const ReduceRepeats& repeats,
                       const Call& call) {
  Core* core = VectorCore(kApis[0], type, {dst != nullptr ? dst : &src, &src}, call);
  if (core == nullptr) return;
  const ReductionSource source(*core, Reduction::kSum, src, type, repeats, kMaxRepeats, call);
  if (source.sweep.empty()) return;
  const uint32_t element = source.folding.element_bytes();
  AccessList list;
  const Access& read = list.Add(src, Mode::kRead, source.map, source.sweep);
  if (dst != nullptr) list.Add({dst, Mode::kWrite, Layout::Contiguous(element), element});
  const auto trace = [&](Dataflow& flow) {
    if (dst != nullptr)
      source.Trace(flow, source.sweep.lanes, element, [&](uint32_t, uint32_t) { return At(*dst); });
  };
  core->Issue(
      {call, Pipe::kV, Opcode::kReduceRepeat, type, source.sweep.total_repeats(), list.accesses(), trace});

  uint32_t total = source.folding.identity();
  ForEachChunk(source.folding, read.data, source.map, source.sweep,
               [&](const std::byte* chunk, uint32_t, uint32_t count) {
                 total = simd::AccumulateSums(source.folding, chunk, count, total);
               });
  if (dst != nullptr) StoreBits(list.accesses().back().data, total, element);
  core->State<ReductionRegisters>().sum = {call, type, {total, 0}};
}

void ReduceAll(Reduction reduction, const View& dst, const View& src, const View& scratch, DataType type,
               const ReduceRepeats& repeats, bool with_index, const Call& call) {
  const bool counted = repeats.mask.form == Mask::Form::kCount || repeats.mask.form == Mask::Form::kRegister;
  if (counted && reduction == Reduction::kSum && CurrentCore(call).arch().number == 2201) {
    return AccumulateRepeats(&dst, src, type, repeats, call);
  }
  Core* core = VectorCore(kApis[0], type, {&dst, &src, &scratch}, call);
  if (core == nullptr) return;
  const ReductionSource source(*core, reduction, src, type,
                               counted ? ReduceRepeats{Mask::Count(repeats.mask.low)} : repeats, INT32_MAX,
                               call);
  if (source.sweep.empty()) return;
  const uint32_t element = source.folding.element_bytes();
  const uint32_t result_bytes = with_index ? 2 * element : element;
  const Passes passes(source, with_index);
  AccessList list;
  const Access& write = list.Add({&dst, Mode::kWrite, Layout::Contiguous(result_bytes), result_bytes});
  const Access& read = list.Add(src, Mode::kRead, source.map, source.sweep);
  const Access& work = list.Add({&scratch, Mode::kClobber, Layout::Contiguous(passes.scratch_bytes)});
  const auto trace = [&](Dataflow& flow) {
    source.Trace(flow, source.sweep.lanes, result_bytes, [&](uint32_t, uint32_t) { return At(dst); });
  };
  core->Issue({call, Pipe::kV, Opcode::kReduceRepeat, type, passes.repeats, list.accesses(), trace});

  Extreme result{};
  if (reduction == Reduction::kSum) {
    result.value = SumAsTree(source, read.data, work.data);
  } else {
    result = FindExtreme(source, read.data, with_index);
    if (with_index && type == DataType::kHalf)
      core->RequireRange(result.index, 0, UINT16_MAX, "an index", call);
    // The register's index is that of the last pass, and so of no use.
    core->State<ReductionRegisters>().extreme = {
        call, type, {result.value, UINT32_MAX}, source.map.packed(source.sweep)};
  }
  Poison(work);
  StoreBits(write.data, result.value, element);
  if (with_index) StoreBits(write.data + element, result.index, element);
}

}  // namespace toprope
