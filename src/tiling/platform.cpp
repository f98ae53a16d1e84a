#include <fmt/core.h>

#include <mutex>
#include <optional>

#include "chip/chip.h"
#include "tiling/platform/platform_ascendc.h"

fe::PlatFormInfos::PlatFormInfos() : chip_(&toprope::SelectedChip()) {}

namespace platform_ascendc {
namespace {

using toprope::Chip;
using toprope::Space;

constexpr uint32_t kMiB = 1 << 20;

}  // namespace

const Chip& PlatformAscendC::chip() const {
  return infos_ != nullptr ? ChipOf(*infos_) : toprope::SelectedChip();
}

SocVersion PlatformAscendC::GetSocVersion() const {
  const NpuArch arch = GetCurNpuArch();
  if (arch == NpuArch::DAV_2201) return SocVersion::ASCEND910B;
  return arch == NpuArch::DAV_2002 ? SocVersion::ASCEND310P : SocVersion::ASCEND910;
}

NpuArch PlatformAscendC::GetCurNpuArch() const { return static_cast<NpuArch>(chip().arch.number); }

uint32_t PlatformAscendC::GetCoreNum() const { return chip().vector_cores; }
uint32_t PlatformAscendC::GetCoreNumAic() const { return chip().cube_cores; }
uint32_t PlatformAscendC::GetCoreNumAiv() const { return chip().vector_cores; }

// Only the Ascend310P has vector cores beside its AI Cores.
uint32_t PlatformAscendC::GetCoreNumVector() const {
  if (GetCurNpuArch() != NpuArch::DAV_2002) return 0;
  return chip().name == "Ascend310P1" ? 8 : 7;
}

// None of these chips computes in vector registers.
uint32_t PlatformAscendC::GetVecRegLen() const { return 0; }

uint32_t PlatformAscendC::CalcTschNumBlocks(uint32_t slices, uint32_t cube_cores,
                                            uint32_t vector_cores) const {
  if (cube_cores == 0 || vector_cores < cube_cores) return slices;
  const uint32_t per_block = vector_cores / cube_cores;
  return slices / per_block + (slices % per_block != 0 ? 1 : 0);
}

void PlatformAscendC::GetCoreMemSize(const CoreMemType& type, uint64_t& bytes) const {
  const toprope::Architecture& arch = chip().arch;
  switch (type) {
    case CoreMemType::L0_A: bytes = arch.BytesOf(Space::kL0A); break;
    case CoreMemType::L0_B: bytes = arch.BytesOf(Space::kL0B); break;
    case CoreMemType::L0_C: bytes = arch.BytesOf(Space::kL0C); break;
    case CoreMemType::L1: bytes = arch.BytesOf(Space::kL1); break;
    case CoreMemType::L2: bytes = chip().l2_bytes; break;
    case CoreMemType::UB: bytes = arch.BytesOf(Space::kUb) - reserved_ub_bytes_; break;
    case CoreMemType::HBM: bytes = chip().memory_bytes; break;
    case CoreMemType::FB: bytes = arch.BytesOf(Space::kFixpipe); break;
    case CoreMemType::BT: bytes = arch.BytesOf(Space::kBias); break;
    default: bytes = 0;
  }
}

// The rates of one core in the platform files of CANN 8.1.
void PlatformAscendC::GetCoreMemBw(const CoreMemType& type, uint64_t& bytes_per_cycle) const {
  const bool is_310p = GetCurNpuArch() == NpuArch::DAV_2002;
  bytes_per_cycle = 0;
  if (type == CoreMemType::L2) bytes_per_cycle = is_310p ? 114 : 110;
  if (type == CoreMemType::HBM) bytes_per_cycle = is_310p ? 17 : 32;
}

void PlatformAscendC::ReserveLocalMemory(ReservedSize size) {
  reserved_ub_bytes_ = 8192U << static_cast<int>(size);
}

uint32_t PlatformAscendC::GetLibApiWorkSpaceSize() const {
  return chip().arch.split_cores ? 16 * kMiB : 2 * kMiB;
}
uint32_t PlatformAscendC::GetResCubeGroupWorkSpaceSize() const { return kMiB; }
uint32_t PlatformAscendC::GetResGroupBarrierWorkSpaceSize() const { return kMiB; }

PlatformAscendC* PlatformAscendCManager::GetInstance(const char* soc_version) {
  static std::mutex mutex;
  static std::optional<fe::PlatFormInfos> infos;
  static std::optional<PlatformAscendC> platform;
  const std::lock_guard lock(mutex);
  if (platform) return &*platform;
  const Chip* chip = soc_version == nullptr ? &toprope::SelectedChip() : toprope::FindChip(soc_version);
  if (chip == nullptr) {
    fmt::print(stderr,
               "toprope: PlatformAscendCManager::GetInstance is given '{}', which is not a chip that "
               "`toprope info` lists\n",
               soc_version);
    return nullptr;
  }
  return &platform.emplace(&infos.emplace(*chip));
}

}  // namespace platform_ascendc
