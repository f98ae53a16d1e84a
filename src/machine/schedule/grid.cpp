#include "machine/schedule/grid.h"

#include <algorithm>

namespace toprope {

Grid::Grid(const Launch& launch) : blocks(launch.blocks), cubes(0), vectors(1) {
  if (launch.chip.arch.split_cores) {
    using enum KernelType;
    const KernelType type = launch.kernel.type;
    const bool cube_only = type == kCube || type == kMixCubeOnly;
    cubes = cube_only || type == kMix1To1 || type == kMix1To2 ? 1 : 0;
    vectors = cube_only ? 0 : type == kMix1To2 ? 2 : 1;
  }
  groups = std::min(blocks, cubes != 0 ? launch.chip.cube_cores : launch.chip.vector_cores);
}

CoreId Grid::IdOf(uint32_t slot, uint32_t block) const {
  const uint32_t member = slot % cores_per_block();
  const bool is_cube = member < cubes;
  return {.index = block * cores_per_block() + member,
          .block = block,
          .sub_block = static_cast<uint8_t>(is_cube ? 0 : member - cubes),
          .is_cube = is_cube,
          .slot = static_cast<uint16_t>(slot),
          .number = is_cube ? block : block * vectors + member - cubes};
}

Identity Grid::IdentityOf(CoreId id) const { return {id.number, id.sub_block, id.is_cube ? 1 : vectors}; }

}  // namespace toprope
