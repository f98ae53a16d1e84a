// On random programs, the bytes found undefined are those of a naive model that keeps a flag for every bit.
#include <gtest/gtest.h>

#include <functional>
#include <map>

#include "check/rig.h"

namespace toprope::test {
namespace {

constexpr uint64_t kUbBytes = 512;
constexpr uint64_t kGmBytes = 2 * 4096;

// A byte for each byte, whose set bits are the undefined ones.
class Reference final : public Dataflow {
 public:
  explicit Reference(uint64_t gm) : gm_(gm) {}

  void Run(const std::vector<Operand>& operands, const std::function<void(Dataflow&)>& trace) {
    before_ = now_;
    for (const Operand& operand : operands) {
      if (operand.mode == Mode::kRead) continue;
      for (const uint64_t byte : BytesOf(operand))
        now_[Index({operand.view.space, byte})] = operand.mode == Mode::kClobber ? 0xFF : 0;
    }
    if (trace) trace(*this);
  }

  uint8_t UndefinedBits(Place place) const { return now_[Index(place)]; }

  void Derive(Place to, uint32_t to_bytes, Place from, uint32_t from_bytes, uint64_t count) override {
    for (uint64_t i = 0; i < count; ++i) {
      if (Any(Index(from) + i * from_bytes, from_bytes))
        std::fill_n(&now_[Index(to) + i * to_bytes], to_bytes, 0xFF);
    }
  }
  void DeriveBits(Place to, uint64_t first_bit, Place from, uint32_t from_bytes, uint64_t count) override {
    for (uint64_t i = 0, bit = first_bit; i < count; ++i, ++bit) {
      if (Any(Index(from) + i * from_bytes, from_bytes)) now_[Index(to) + bit / 8] |= 1 << bit % 8;
    }
  }
  void DeriveFromBits(Place to, uint32_t to_bytes, Place from, uint64_t first_bit, uint64_t count) override {
    for (uint64_t i = 0, bit = first_bit; i < count; ++i, ++bit) {
      if ((before_[Index(from) + bit / 8] >> bit % 8 & 1) != 0)
        std::fill_n(&now_[Index(to) + i * to_bytes], to_bytes, 0xFF);
    }
  }
  void Copy(Place to, Place from, uint64_t bytes) override {
    for (uint64_t i = 0; i < bytes; ++i) {
      const uint8_t bits = before_[Index(from) + i];
      // In GM, a byte with any good bit is good.
      if (to.space != Space::kGm || bits == 0xFF) now_[Index(to) + i] |= bits;
    }
  }
  void UseAsAddress(Place, uint64_t) override {}

 private:
  size_t Index(Place place) const {
    return place.space == Space::kGm ? 4096 + place.address - gm_ : place.address;
  }
  bool Any(size_t index, uint32_t bytes) const {
    return std::any_of(&before_[index], &before_[index] + bytes, [](uint8_t bits) { return bits != 0; });
  }

  uint64_t gm_;
  std::vector<uint8_t> now_ = std::vector<uint8_t>(4096 + kGmBytes, 0xFF);
  std::vector<uint8_t> before_;
};

void RunRandomInstruction(Dice& dice, const Memory& memory, FakeCore& core, Reference& reference) {
  const View to = Ub(dice.Below(kUbBytes / 2)), from = Ub(dice.Below(kUbBytes / 2));
  const View global = memory.At(4096 - 200 + dice.Below(300));
  const uint32_t count = 1 + dice.Below(60), to_bytes = dice.Among({1, 2, 4}),
                 from_bytes = dice.Among({1, 2, 4});
  const uint32_t bit = dice.Below(16), mask_bytes = (bit + count + 7) / 8;
  const auto operands = [&](const View& dst, uint64_t written, const View& src, uint64_t read) {
    return std::vector<Operand>{
        {dst, Mode::kWrite, Layout::Contiguous(written), dst.space == Space::kGm ? &memory : nullptr},
        {src, Mode::kRead, Layout::Contiguous(read), src.space == Space::kGm ? &memory : nullptr}};
  };
  const auto run = [&](const std::vector<Operand>& accesses,
                       const std::function<void(Dataflow&)>& trace = {}) {
    core.Issue(1, Pipe::kV, accesses, trace ? DataflowTracer(trace) : DataflowTracer());
    reference.Run(accesses, trace);
  };
  const auto copy = [&](const View& dst, const View& src) {
    run(operands(dst, 4 * count, src, 4 * count),
        [&](Dataflow& flow) { flow.Copy(At(dst), At(src), 4 * count); });
  };
  switch (dice.Below(10)) {
    case 0:
      return run(operands(to, to_bytes * count, from, from_bytes * count),
                 [&](Dataflow& flow) { flow.Derive(At(to), to_bytes, At(from), from_bytes, count); });
    case 1:
      return run(operands(to, mask_bytes, from, from_bytes * count),
                 [&](Dataflow& flow) { flow.DeriveBits(At(to), bit, At(from), from_bytes, count); });
    case 2:
      return run(operands(to, to_bytes * count, from, mask_bytes),
                 [&](Dataflow& flow) { flow.DeriveFromBits(At(to), to_bytes, At(from), bit, count); });
    case 3: return copy(to, from);
    case 4: return copy(global, from);
    case 5: return copy(to, global);
    case 6: return run({{to, Mode::kClobber, Layout::Contiguous(count)}});
    case 7:
      // Whole pages, or part of two.
      return run({dice.OneIn(2) ? Operand{memory.At(0), Mode::kWrite, Layout::Contiguous(kGmBytes), &memory}
                                : Operand{global, Mode::kWrite, dice.AnyLayout(false), &memory}});
    default: return run({{Ub(32 * dice.Below(kUbBytes / 64)), Mode::kWrite, dice.AnyLayout(true)}});
  }
}

TEST(DefinednessReference, AgreesOnEveryByte) {
  size_t undefined = 0, probed = 0;
  for (uint32_t seed = 0; seed < 120 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    const Memory memory(kGmBytes);
    Rig rig;
    Reference reference(memory.allocation.address);
    for (int step = 0; step < 40; ++step) RunRandomInstruction(dice, memory, rig.core(), reference);

    std::set<uint32_t> expected, found;
    for (uint32_t line = 2; line < 2 + 2 * kUbBytes; ++line, ++probed) {
      const bool in_gm = line % 2 == 1;
      const View byte = in_gm ? memory.At(4096 - 256 + line / 2) : Ub(line / 2 - 1);
      if (!dice.OneIn(3)) continue;
      rig.core().Scalar(line, {byte, Mode::kRead, Layout::Contiguous(1), in_gm ? &memory : nullptr});
      if (reference.UndefinedBits(At(byte)) == 0xFF) expected.insert(line);
    }
    for (const Finding& finding : rig.Finish()) {
      if (finding.kind == Kind::kUninitialized) found.insert(finding.site.line());
    }
    EXPECT_EQ(found, expected);
    undefined += 3 * expected.size();
  }
  EXPECT_GT(undefined, probed / 10);
  EXPECT_LT(undefined, probed * 9 / 10);
}

}  // namespace
}  // namespace toprope::test
