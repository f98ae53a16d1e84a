// Follows undefined data through one core's instructions, and reports it only where it matters.
//
// Scalar code cannot be followed, so a scalar load of undefined bytes counts as reaching a branch. Stores to
// GM are judged when the host reads them; see results.h.
#pragma once

#include <array>
#include <vector>

#include "check/global_shadow.h"
#include "check/local_shadow.h"
#include "check/reporter.h"

namespace toprope {

class Definedness final : Dataflow {
 public:
  explicit Definedness(Reporter& reporter) : reporter_(reporter) {}

  void Reset(const Kernel& kernel, const Architecture& arch) {
    arch_ = &arch;
    reserves_ub_ = kernel.reserves_ub;
    shadows_in_use_ = 0;
  }

  [[gnu::always_inline]] LocalShadow& LocalOf(Space space) {
    const int index = static_cast<int>(space);
    if ((shadows_in_use_ >> index & 1) == 0) [[unlikely]] {
      shadows_in_use_ |= 1U << index;
      shadows_[index].Reset(arch_->BytesOf(space));
    }
    return shadows_[index];
  }

  // The effect of any instruction. One that clobbers nothing and covers only defined bytes has none.
  // Without `follow_sources`, as after an overrun that was reported already, its results are defined.
  void Follow(const Instruction& instruction, bool follow_sources);

  void Define(const Access& write);
  void CheckScalarLoad(const Instruction& instruction);

 private:
  struct Taint {
    Space space;
    uint8_t bits;
    Interval bytes;
    const Origin* origin;
  };
  // What a remembered step did to its origin. The flags of a read are added to kRead.
  enum Variant : uint8_t {
    kStore,
    kStoreTail,
    kClobber,
    kClobberReserved,
    kRead,
    kComputing = 8,
    kPadding = 16
  };
  // Saves interning an origin again at each turn of a loop.
  struct Step {
    const Origin* from;
    Site site{};
    Site memory{};
    uint8_t variant;
    const Origin* to;
  };

  static Interval InAllocation(const Allocation& allocation, Interval bytes) {
    return {bytes.begin - allocation.address, bytes.end - allocation.address};
  }
  bool MayBeUndefined(const Access& access, Interval hull);

  void Derive(Place to, uint32_t to_bytes, Place from, uint32_t from_bytes, uint64_t count) override;
  void DeriveBits(Place to, uint64_t first_bit, Place from, uint32_t from_bytes, uint64_t count) override;
  void DeriveFromBits(Place to, uint32_t to_bytes, Place from, uint64_t first_bit, uint64_t count) override;
  void Copy(Place to, Place from, uint64_t bytes) override;
  void UseAsAddress(Place from, uint64_t bytes) override;
  bool IsDefined(Place from, uint64_t bytes) override;

  template <typename Visit>
  void ForEachUndefined(Place from, uint64_t bytes, bool computing, Visit visit);
  template <typename Make>
  const Origin* Remember(const Origin* from, Site memory, uint8_t variant, Make make);
  const Access* AccessAt(Space space, uint64_t address, bool writes) const;
  const Origin* AfterRead(const Origin* origin, Space space, uint64_t address, bool computing);
  bool ReadsUndefined(const Access& access);
  void TraceWithoutTracer();
  void TraceAtomic(const Access& access);
  void AddTaint(Place to, uint64_t bytes, const Origin* origin, uint8_t bits = 0xFF);
  void Clobber(const Access& access);
  void Apply(const Taint& taint);
  void Report(const Origin& origin, Severity severity, const std::function<std::string()>& message);

  Reporter& reporter_;
  const Architecture* arch_ = nullptr;
  bool reserves_ub_ = false;
  uint32_t shadows_in_use_ = 0;
  std::array<LocalShadow, kSpaceCount> shadows_;
  const Instruction* instruction_ = nullptr;
  std::vector<Taint> taints_;
  std::array<Step, 64> steps_{};
};

template <typename Make>
const Origin* Definedness::Remember(const Origin* from, Site memory, uint8_t variant, Make make) {
  const Site site = instruction_->call.site;
  Step& step = steps_[(reinterpret_cast<uintptr_t>(from) / 16 + site.line() * 5 + variant) % steps_.size()];
  if (step.to == nullptr || step.from != from || step.site != site || step.memory != memory ||
      step.variant != variant) {
    step = {from, site, memory, variant, make().Interned()};
  }
  return step.to;
}

}  // namespace toprope
