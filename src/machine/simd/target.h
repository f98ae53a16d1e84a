// The host instruction sets that SIMD code is compiled for, and the choice among them.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace toprope::simd {

enum class Target : uint8_t { kPortable, kAvx2, kAvx512, kNeon };
constexpr int kTargetCount = 4;

// The best one that the host has, unless a test has chosen another.
extern Target current_target;

// The portable one first, the best last.
std::vector<Target> HostTargets();
// For tests; no kernel may be running.
void UseTarget(Target target);
std::string_view NameOf(Target target);  // "AVX2"

}  // namespace toprope::simd
