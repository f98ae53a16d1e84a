// The CTRL register, and the saturation modes that it holds.
#pragma once

#include "toprope/abi/elementwise.h"
#include "toprope/kernel/position.h"

namespace AscendC {

enum class SaturationMode : uint8_t { FLOAT, FLOAT8, INT, CAST };

}  // namespace AscendC

namespace toprope {

template <int kFirst, int kLast>
struct ControlField {
  static_assert(kFirst >= 0 && kFirst <= kLast && kLast < 64, "a field of CTRL lies within bits 0 to 63");
  static_assert(kFirst < 0 || kArch == 2201, "this chip gives no access to CTRL");
  static constexpr uint64_t kMask = UINT64_MAX >> (63 - kLast + kFirst) << kFirst;

  static uint64_t Read(const Call& call) { return (ReadControlRegister(call) & kMask) >> kFirst; }
  static void Write(uint64_t value, const Call& call) {
    WriteControlRegister((ReadControlRegister(call) & ~kMask) | (value << kFirst & kMask), call);
  }
};

template <AscendC::SaturationMode kMode>
struct SaturationField {
  static_assert(kMode != AscendC::SaturationMode::FLOAT8, "this chip has no 8-bit floating-point types");
  static constexpr bool kSetMeansOn = kMode == AscendC::SaturationMode::INT;
  static constexpr int kBit = kSetMeansOn                              ? kIntegerSaturationBit
                              : kMode == AscendC::SaturationMode::CAST ? kCastOverflowBit
                                                                       : kFloatOverflowBit;
  using Field = ControlField<kBit, kBit>;
};

}  // namespace toprope

namespace AscendC {

template <int8_t startBit, int8_t endBit>
inline void SetCtrlSpr(int64_t value, toprope::Site site = toprope::Site::Here()) {
  static_assert(startBit == toprope::kFloatOverflowBit && endBit == startBit,
                "on this chip SetCtrlSpr sets only bit 48");
  toprope::ControlField<startBit, endBit>::Write(value, {"SetCtrlSpr", site});
}
template <int8_t startBit, int8_t endBit>
inline int64_t GetCtrlSpr(toprope::Site site = toprope::Site::Here()) {
  return toprope::ControlField<startBit, endBit>::Read({"GetCtrlSpr", site});
}

template <SaturationMode mode>
inline void SetSaturationFlag(bool on, toprope::Site site = toprope::Site::Here()) {
  using Saturation = toprope::SaturationField<mode>;
  Saturation::Field::Write(on == Saturation::kSetMeansOn, {"SetSaturationFlag", site});
}
template <SaturationMode mode>
inline bool GetSaturationFlag(toprope::Site site = toprope::Site::Here()) {
  using Saturation = toprope::SaturationField<mode>;
  return (Saturation::Field::Read({"GetSaturationFlag", site}) != 0) == Saturation::kSetMeansOn;
}

}  // namespace AscendC
