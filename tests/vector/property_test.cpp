// Every operation and type, over random forms, masks, strides, modes and awkward values, on every target.
#include <fmt/core.h>

#include <cmath>
#include <cstring>

#include "isa/names.h"
#include "machine/core.h"
#include "support/kernel_harness.h"
#include "support/simd_targets.h"
#include "toprope/abi/elementwise_types.h"
#include "vector/reference.h"
#include "vector/values.h"

namespace toprope::test {
namespace {

using enum DataType;
using enum VectorOp;

constexpr uint32_t kAreaBytes = 12 * 1024;
enum Area { kDst, kSrc0, kSrc1, kBits, kAreaCount };

class Trial {
 public:
  Trial(VectorOperation operation, uint64_t seed)
      : operation_(operation),
        random_(seed),
        compares_(operation.op == kCompare || operation.op == kCompares),
        selects_(operation.op == kSelect || operation.op == kSelectScalar),
        dst_bits_(compares_ ? 1 : BitsOf(operation.dst)),
        src_bits_(BitsOf(operation.src)),
        lanes_(2048 / std::max({dst_bits_, src_bits_, 16U})) {
    for (const DataType type : {operation.dst, operation.src, operation.src, kUint8}) {
      const uint8_t* from = PoolOf(type).data() + random_() % ((kPoolBytes - kAreaBytes) / 8) * 8;
      before_.insert(before_.end(), from, from + kAreaBytes);
    }
    const bool shifts = operation.op >= kShiftLeft && operation.op <= kShiftRightRounded;
    scalar_ = shifts ? random_() % (src_bits_ + 1) : AwkwardValue(operation.src, random_);
    scale_ = AwkwardValue(kHalf, random_);
    saturation_ = {OneIn(4), OneIn(4), !OneIn(4)};
    same_bits_ = operation.op == kSelect && OneIn(2);
    ChooseExtent();
    src0_area_ = dst_bits_ == src_bits_ && OneIn(4) ? kDst : kSrc0;
    if (src0_area_ == kDst) repeats_.src0 = repeats_.dst;
  }

  std::vector<uint8_t> Run() const {
    std::vector<uint8_t> after(before_.size());
    const auto kernel = [&] {
      const Call call{"test", Site::Here()};
      LocalMemory& memory = CurrentCore(call).memory;
      memory.Prepare(Space::kUb, before_.size());
      std::memcpy(memory.base(Space::kUb), before_.data(), before_.size());
      Issue(call);
      std::memcpy(after.data(), memory.base(Space::kUb), after.size());
    };
    EXPECT_EQ(FindingsOf(RunKernel(kernel, {.check = false})), "");
    return after;
  }

  // Lane by lane, and then that nothing else changed.
  void Check(const std::vector<uint8_t>& after) const {
    std::vector<uint8_t> expected = before_;
    const VectorOp op = operation_.op;
    for (uint32_t index = 0; index < total_; ++index) {
      const uint32_t lane = index % lanes_;
      if (!compares_ && (active_[lane / 64] >> lane % 64 & 1) == 0) continue;
      const uint64_t to = BitOf(kDst, repeats_.dst, dst_bits_, index);
      Lane in{ReadLane(before_.data(), BitOf(src0_area_, repeats_.src0, src_bits_, index), src_bits_),
              scalar_, ReadLane(before_.data(), to, dst_bits_), index};
      if (HasSrc1())
        in.src1 = ReadLane(before_.data(), BitOf(kSrc1, repeats_.src1, src_bits_, index), src_bits_);
      if (selects_) in.old = ReadLane(before_.data(), BitOf(kBits, {}, 1, same_bits_ ? lane : index), 1);
      if (operation_.src == kInt32 && operation_.dst == kHalf) in.old = scale_;
      const uint64_t wanted = Expected(operation_, in, saturation_);
      const uint64_t got = ReadLane(after.data(), to, dst_bits_);
      const long double value = Decode(operation_.dst, wanted);
      const uint64_t slack = (op == kExp || op == kLn) && std::isfinite(value) && value != 0 ? 1 : 0;
      if (got - wanted + slack > 2 * slack) {
        FAIL() << fmt::format("lane {}: {:#x}, {:#x} and {:#x} gave {:#x}, not {:#x}", index, in.src0,
                              in.src1, in.old, got, wanted);
      }
      WriteLane(expected.data(), to, dst_bits_, got);
    }
    ASSERT_TRUE(after == expected) << "bytes outside the active lanes changed";
  }

 private:
  bool OneIn(int chances) { return random_() % chances == 0; }
  bool HasSrc1() const { return operation_.op <= kMulAddRelu || operation_.op == kSelect; }

  void ChooseExtent() {
    const uint64_t even = dst_bits_ == 4 || src_bits_ == 4 ? ~uint64_t{1} : UINT64_MAX;
    const auto stride = [&](int least, int most) {
      return static_cast<uint16_t>(OneIn(2) ? 1 : least + random_() % (most - least + 1));
    };
    const auto source = [&] {
      return Strides{stride(0, 3),
                     static_cast<uint16_t>(OneIn(2) ? lanes_ * src_bits_ / 256 : random_() % 17)};
    };
    repeats_ = {Mask::Register(),
                static_cast<uint32_t>(OneIn(8) ? 17 + random_() % 3 : random_() % 5),
                {stride(1, 2)},
                source(),
                source()};
    repeats_.dst.repeat = repeats_.dst.block * std::max(lanes_ * dst_bits_ / 256, 1U) + random_() % 2;
    total_ = repeats_.times * lanes_;
    const uint64_t form = random_() % 4;
    if (form < 2) {
      if (!compares_) total_ = (total_ + random_() % lanes_) & even;
      counter_mode_ = form == 1;
      repeats_.mask = counter_mode_ ? Mask::Bits(0, total_) : Mask::Count(total_);
    } else if (form == 2) {
      const uint64_t leading = OneIn(2) ? lanes_ : random_() % 140 & even;
      repeats_.mask = Mask::Leading(leading);
      for (uint64_t lane = leading; lane < 128; ++lane) active_[lane / 64] &= ~(uint64_t{1} << lane % 64);
    } else {
      for (uint64_t& word : active_)
        word = even == UINT64_MAX ? random_() >> random_() % 64 : (random_() & 0x5555555555555555) * 3;
      repeats_.mask = Mask::Bits(active_[1], active_[0]);
    }
    through_register_ = repeats_.mask.form == Mask::Form::kBits && OneIn(2);
  }

  uint64_t BitOf(Area area, Strides strides, uint32_t width, uint32_t index) const {
    const uint64_t start = uint64_t{kAreaBytes} * area * 8;
    if (width == 1 || repeats_.mask.form == Mask::Form::kCount) return start + uint64_t{index} * width;
    const uint32_t within = index % lanes_ * width;
    return start + (index / lanes_ * strides.repeat + within / 256 * strides.block) * 256 + within % 256;
  }

  void Issue(const Call& call) const {
    WriteControlRegister(uint64_t{!saturation_.floats} << kFloatOverflowBit |
                             uint64_t{saturation_.integers} << kIntegerSaturationBit |
                             uint64_t{!saturation_.casts} << kCastOverflowBit,
                         call);
    SetScaleRegister(scale_, call);
    SetMaskMode(counter_mode_, call);
    Repeats repeats = repeats_;
    if (counter_mode_) repeats.times = 1;
    if (through_register_) {
      SetMaskRegister(repeats.mask.high, repeats.mask.low, call);
      repeats.mask = Mask::Register();
    }
    View views[kAreaCount];
    for (uint32_t area = 0; area < kAreaCount; ++area)
      views[area] = {.address = area * kAreaBytes, .space = Space::kUb};
    const Operands operands{&views[kDst], &views[src0_area_], HasSrc1() ? &views[kSrc1] : nullptr, scalar_};
    if (selects_) {
      const Selection selection = !HasSrc1()   ? Selection::kTensorOrScalar
                                  : same_bits_ ? Selection::kSameBitsEachRepeat
                                               : Selection::kTensorOrTensor;
      SelectLanes(selection, operation_.src, operands, &views[kBits], false, repeats, call);
    } else if (repeats.mask.form == Mask::Form::kCount) {
      Compute(operation_, operands, total_, call);
    } else {
      Compute(operation_, operands, repeats, call);
    }
    ResetModeRegisters(call);
  }

  VectorOperation operation_;
  Random random_;
  bool compares_;
  bool selects_;
  uint32_t dst_bits_;
  uint32_t src_bits_;
  uint32_t lanes_;
  std::vector<uint8_t> before_;
  uint64_t scalar_ = 0;
  uint64_t scale_ = 0;
  Saturation saturation_;
  Repeats repeats_{};
  uint32_t total_ = 0;
  uint64_t active_[2] = {UINT64_MAX, UINT64_MAX};
  bool counter_mode_ = false;
  bool through_register_ = false;
  bool same_bits_ = false;
  Area src0_area_ = kSrc0;
};

void CheckOperation(VectorOperation operation, int trials = 20) {
  // --gtest_repeat with --gtest_shuffle tries further seeds.
  const uint64_t first = GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() * 100 : 0;
  for (uint64_t seed = first; seed < first + trials && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(fmt::format("operation {} in mode {}, {} to {}, seed {}", static_cast<int>(operation.op),
                             operation.mode, NameOf(operation.src), NameOf(operation.dst), seed));
    const Trial trial(operation, seed << 32 | std::bit_cast<uint32_t>(operation));
    std::vector<uint8_t> agreed;
    OnEverySimdTarget([&] {
      const std::vector<uint8_t> after = trial.Run();
      if (after == agreed) return;
      trial.Check(after);
      EXPECT_TRUE(agreed.empty()) << "the targets differ";
      agreed = after;
    });
  }
}

TEST(LaneWise, OperationsAgreeWithTheReference) {
  for (int number = 0; number <= static_cast<int>(kSelectScalar); ++number) {
    const auto op = static_cast<VectorOp>(number);
    if (op == kCast || op == kCompare || op == kCompares) continue;
    for (int pair = 0; pair < 16 * 16; ++pair) {
      const auto dst = static_cast<DataType>(pair / 16);
      const auto src = static_cast<DataType>(pair % 16);
      if (Takes(2201, op, dst, src)) CheckOperation({op, dst, src});
    }
  }
}

TEST(LaneWise, ComparisonsAgreeWithTheReference) {
  for (const VectorOp op : {kCompare, kCompares}) {
    CheckOperation({op, kInt32, Comparison::kEq});
    for (int mode = 0; mode < 6; ++mode) {
      for (const DataType type : {kHalf, kFloat})
        CheckOperation({op, type, static_cast<Comparison>(mode)}, 10);
    }
  }
}

TEST(LaneWise, CastsAgreeWithTheReference) {
  using enum Rounding;
  const struct {
    DataType src, dst;
    Rounding first, last;
  } casts[] = {{kInt4, kHalf, kNone, kNone},      {kInt8, kHalf, kNone, kNone},
               {kUint8, kHalf, kNone, kNone},     {kInt16, kHalf, kNone, kTrunc},
               {kInt16, kFloat, kNone, kNone},    {kHalf, kInt4, kNone, kTrunc},
               {kHalf, kInt8, kNone, kTrunc},     {kHalf, kUint8, kNone, kTrunc},
               {kHalf, kInt16, kRint, kTrunc},    {kHalf, kInt32, kRint, kTrunc},
               {kHalf, kFloat, kNone, kNone},     {kBfloat16, kInt32, kRint, kTrunc},
               {kBfloat16, kFloat, kNone, kNone}, {kInt32, kInt16, kNone, kNone},
               {kInt32, kHalf, kNone, kFloor},    {kInt32, kFloat, kNone, kTrunc},
               {kInt32, kInt64, kNone, kNone},    {kFloat, kInt16, kRint, kTrunc},
               {kFloat, kHalf, kNone, kOdd},      {kFloat, kBfloat16, kRint, kTrunc},
               {kFloat, kInt32, kRint, kTrunc},   {kFloat, kFloat, kRint, kTrunc},
               {kFloat, kInt64, kRint, kTrunc},   {kInt64, kInt32, kNone, kNone},
               {kInt64, kFloat, kRint, kTrunc}};
  for (const auto& cast : casts) {
    for (int mode = static_cast<int>(cast.first); mode <= static_cast<int>(cast.last); ++mode)
      CheckOperation({kCast, cast.dst, cast.src, static_cast<Rounding>(mode)});
  }
}

}  // namespace
}  // namespace toprope::test
