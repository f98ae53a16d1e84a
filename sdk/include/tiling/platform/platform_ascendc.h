// What host code can learn about the chip.
#pragma once

#include <cstdint>

#include "platform/platform_infos_def.h"
#include "platform/soc_spec.h"

namespace platform_ascendc {

enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };

enum class SocVersion {
  ASCEND910,
  ASCEND910B,  // The Ascend910_93 chips too.
  ASCEND310P,
  ASCEND310B,
  ASCEND950,
  ASCEND910_55,
  ASCEND910_95 = ASCEND950,
  AS31XM1,
  ASCEND031,
  ASCEND035,
  ASCEND310,
  ASCEND610,
  ASCEND610Lite,
  ASCEND910_93,
  BS9SX1A,
  BS9SX2A,
  HI3796CV300CS,
  HI3796CV300ES,
  MC61AM21A,
  MC62,
  SD3403,
  KIRINX90,
  KIRIN9030,
  MC32DM11A,
  ASCEND350,
  RESERVED_VERSION = 99999,
};

enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };

class PlatformAscendC {
 public:
  explicit PlatformAscendC(fe::PlatFormInfos* infos) : infos_(infos) {}

  SocVersion GetSocVersion() const;
  NpuArch GetCurNpuArch() const;

  uint32_t GetCoreNum() const;
  uint32_t GetCoreNumAic() const;
  uint32_t GetCoreNumAiv() const;
  uint32_t GetCoreNumVector() const;
  uint32_t GetVecRegLen() const;
  // The blocks to launch for `slices` pieces of vector work.
  uint32_t CalcTschNumBlocks(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) const;
  uint32_t CalcTschBlockDim(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) const {
    return CalcTschNumBlocks(slices, cube_cores, vector_cores);
  }

  void GetCoreMemSize(const CoreMemType& type, uint64_t& bytes) const;
  void GetCoreMemBw(const CoreMemType& type, uint64_t& bytes_per_cycle) const;
  void ReserveLocalMemory(ReservedSize size);

  uint32_t GetLibApiWorkSpaceSize() const;
  uint32_t GetResCubeGroupWorkSpaceSize() const;
  uint32_t GetResGroupBarrierWorkSpaceSize() const;

  // Not part of CANN: how the library's tiling functions reach the chip.
  friend const toprope::Chip& ChipOf(const PlatformAscendC& platform) { return platform.chip(); }

 private:
  const toprope::Chip& chip() const;

  fe::PlatFormInfos* infos_;
  uint32_t reserved_ub_bytes_ = 0;
};

// The first call settles the chip. A name that is no chip gives null.
class PlatformAscendCManager {
 public:
  PlatformAscendCManager() = delete;
  static PlatformAscendC* GetInstance(const char* soc_version = nullptr);
};

}  // namespace platform_ascendc
