// Tests here run an instruction on a known image of UB, and compare all of it with a reference's image.
#pragma once

#include <cstring>
#include <random>

#include "kernel_operator.h"
#include "support/kernel_harness.h"
#include "support/simd_targets.h"

namespace toprope::test {

// Where the operands lie.
constexpr uint32_t kSrc = 0;
constexpr uint32_t kDst = 40 << 10;
constexpr uint32_t kAux = 64 << 10;
constexpr uint32_t kScratch = 76 << 10;
constexpr uint32_t kImageBytes = 96 << 10;

constexpr const char* kOlderChip = "Ascend310P3";

template <typename T>
AscendC::LocalTensor<T> Ub(uint32_t address, uint32_t count = 0) {
  return {AscendC::TPosition::VECCALC, address,
          count != 0 ? count : (kImageBytes - address) / uint32_t{sizeof(T)}};
}

struct Dice {
  uint32_t operator()(uint32_t least, uint32_t most) { return least + engine() % (most - least + 1); }
  std::mt19937_64 engine{1};
};

class Image {
 public:
  explicit Image(Dice& dice) : words_(kImageBytes / 8) {
    std::ranges::generate(words_, std::ref(dice.engine));
  }

  template <typename T>
  T* At(uint32_t address) {
    return reinterpret_cast<T*>(reinterpret_cast<uint8_t*>(words_.data()) + address);
  }
  void Clobber(uint32_t address, uint32_t bytes) { std::memset(At<uint8_t>(address), 0xFF, bytes); }

  // Whether `body` turns this image into `expected`, with no finding.
  testing::AssertionResult Becomes(const Image& expected, const std::function<void()>& body,
                                   const char* chip = "Ascend910B1") const {
    using AscendC::GlobalTensor;
    const DeviceArray<uint64_t> memory(words_);
    const LaunchResult result = RunKernel(
        [&] {
          DataCopy(Ub<uint64_t>(0), memory.As<GlobalTensor>(), words_.size());
          AscendC::PipeBarrier<PIPE_ALL>();
          body();
          AscendC::PipeBarrier<PIPE_ALL>();
          DataCopy(memory.As<GlobalTensor>(), Ub<uint64_t>(0), words_.size());
        },
        {.chip = chip});
    if (!result.findings.empty()) return testing::AssertionFailure() << FindingsOf(result);
    if (std::memcmp(memory.data(), expected.words_.data(), kImageBytes) == 0)
      return testing::AssertionSuccess();
    const auto [wanted, got] = std::mismatch(expected.words_.begin(), expected.words_.end(), memory.data());
    return testing::AssertionFailure()
           << "at byte " << (got - memory.data()) * 8 << ": "
           << (testing::Message() << std::hex << *got << " instead of " << *wanted);
  }

 private:
  std::vector<uint64_t> words_;
};

// A mask in any of its forms, and the lanes that it means.
struct AnyMask {
  enum Form { kFull, kLeading, kBits, kCounter };

  AnyMask(Dice& dice, uint32_t lanes, uint32_t repeats, Form last_form = kCounter)
      : form(static_cast<Form>(dice(0, last_form))), lanes(lanes), repeats(repeats) {
    words[0] = form == kFull ? lanes : form == kLeading ? dice(1, lanes) : dice(1, repeats * lanes);
    if (form == kCounter) this->repeats = (words[0] + lanes - 1) / lanes;
    if (form != kBits) return;
    // Whole blocks are sometimes left out.
    for (uint64_t& word : words) word = dice.engine() & (dice(0, 1) == 0 ? UINT64_MAX : 0x0000FFFF0000FF0F);
    words[0] |= 2;
    if (lanes == 64) words[1] = 0;
  }

  bool Has(uint32_t repeat, uint32_t lane) const {
    if (form == kBits) return (words[lane / 64] >> lane % 64 & 1) != 0;
    return (form == kCounter ? repeat * lanes : 0) + lane < words[0];
  }

  // Calls api(mask) in the right mask mode.
  template <typename Api>
  void Pass(Api api) const {
    if (form == kCounter) AscendC::SetMaskCount();
    form == kBits ? api(words) : api(words[0]);
    AscendC::SetMaskNorm();
    AscendC::ResetMask();
  }

  Form form;
  uint32_t lanes;
  uint32_t repeats;
  uint64_t words[2] = {};
};

// The element that a strided operand keeps in a lane.
template <typename T>
uint32_t IndexOf(uint32_t repeat, uint32_t lane, uint32_t block_stride, uint32_t repeat_stride) {
  constexpr uint32_t kBlock = 32 / sizeof(T);
  return (repeat * repeat_stride + lane / kBlock * block_stride) * kBlock + lane % kBlock;
}

// Defines the elements from `first` up to `end`, in a kernel.
template <typename T>
void Define(const AscendC::LocalTensor<T>& tensor, uint32_t first, uint32_t end, float value = 0) {
  for (uint32_t index = first; index < end; ++index) tensor.SetValue(index, value);
}

}  // namespace toprope::test
