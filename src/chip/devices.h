// The simulated machine's devices, and which of them a process sees.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace toprope {

constexpr int32_t kDeviceCount = 8;

// The device IDs in a value of ASCEND_RT_VISIBLE_DEVICES. As in CANN, the list ends before the first stray
// character or ID that does not exist or ascend.
std::vector<int32_t> ParseVisibleDevices(std::string_view list);

// The machine's ID for each device of this process: all of them unless the variable is set.
const std::vector<int32_t>& VisibleDevices();

}  // namespace toprope
