// The handle on a chip that a tiling context gives to PlatformAscendC.
#pragma once

namespace toprope {
struct Chip;
}

namespace fe {

class PlatFormInfos {
 public:
  // The chip that TOPROPE_SOC selects.
  PlatFormInfos();

  // Not part of CANN: how the library names another chip, and reads it back.
  explicit PlatFormInfos(const toprope::Chip& chip) : chip_(&chip) {}
  friend const toprope::Chip& ChipOf(const PlatFormInfos& infos) { return *infos.chip_; }

 private:
  const toprope::Chip* chip_;
};

}  // namespace fe
