#include <nlohmann/json.hpp>

#include "timing/estimate.h"

namespace toprope::timing {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LineEstimate, file, line, text, api, pipe, calls, busy_us)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CoreEstimate, block, name, is_cube, time_us, busy_us, gm_bytes, timeline)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Advice, where, text, duration_us)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Estimate, kernel, type, chip, clock_mhz, blocks, vectors_per_block, device,
                                   process, duration_us, start_us, bound, memory_bytes, peak_bytes_per_us,
                                   l2_hit_rate, operations, peak_operations_per_us, cores, detailed, lines,
                                   advice)

namespace {

// Source files need not be in UTF-8.
std::string Dump(const nlohmann::json& value) {
  return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

std::string ToJson(const Estimate& estimate) { return Dump(estimate); }

Estimate FromJson(std::string_view text) { return nlohmann::json::parse(text).get<Estimate>(); }

std::string JsonString(std::string_view text) { return Dump(text); }

}  // namespace toprope::timing
