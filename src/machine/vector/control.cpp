// The CTRL register.
#include "machine/core.h"
#include "toprope/abi/elementwise.h"

namespace toprope {
namespace {

constexpr ApiSupport kControlApis[] = {
    {"SetCtrlSpr, GetCtrlSpr, SetSaturationFlag, GetSaturationFlag", TypeSet::Any(), {}, {}}};
const ApiFamily kControlFamily("Special registers", kControlApis);

// The mask register keeps this bit for itself.
constexpr uint64_t kCounterMode = uint64_t{1} << 56;

}  // namespace

uint64_t ReadControlRegister(const Call& call) {
  const Registers& registers = CurrentCore(call).registers;
  return registers.control | (registers.mask.counter_mode ? kCounterMode : 0);
}

void WriteControlRegister(uint64_t bits, const Call& call) {
  Registers& registers = CurrentCore(call).registers;
  registers.control = bits & ~kCounterMode;
  const bool counter = (bits & kCounterMode) != 0;
  if (counter != registers.mask.counter_mode) SetMaskMode(counter, call);
}

}  // namespace toprope
