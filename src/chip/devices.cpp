#include "chip/devices.h"

#include <charconv>
#include <cstdlib>
#include <numeric>

namespace toprope {

std::vector<int32_t> ParseVisibleDevices(std::string_view list) {
  std::vector<int32_t> ids;
  for (;;) {
    int32_t id = 0;
    const auto [end, error] = std::from_chars(list.data(), list.data() + list.size(), id);
    if (error != std::errc() || id <= (ids.empty() ? -1 : ids.back()) || id >= kDeviceCount) return ids;
    ids.push_back(id);
    list.remove_prefix(end - list.data());
    if (!list.starts_with(',')) return ids;
    list.remove_prefix(1);
  }
}

const std::vector<int32_t>& VisibleDevices() {
  static const std::vector<int32_t>& ids = *new std::vector<int32_t>([] {
    if (const char* list = std::getenv("ASCEND_RT_VISIBLE_DEVICES")) return ParseVisibleDevices(list);
    std::vector<int32_t> all(kDeviceCount);
    std::iota(all.begin(), all.end(), 0);
    return all;
  }());
  return ids;
}

}  // namespace toprope
