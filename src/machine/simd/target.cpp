#include "machine/simd/target.h"

namespace toprope::simd {

Target current_target = HostTargets().back();

// Highway's own detection is in its shared library, which calibrates a timer in every process that loads it.
std::vector<Target> HostTargets() {
  std::vector<Target> targets = {Target::kPortable};
#if defined(__x86_64__)
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") || !__builtin_cpu_supports("bmi2"))
    return targets;
  targets.push_back(Target::kAvx2);
  if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512bw")) {
    targets.push_back(Target::kAvx512);
  }
#elif defined(__aarch64__)
  targets.push_back(Target::kNeon);
#endif
  return targets;
}

void UseTarget(Target target) { current_target = target; }

std::string_view NameOf(Target target) {
  constexpr std::string_view kNames[] = {"portable", "AVX2", "AVX-512", "NEON"};
  return kNames[static_cast<int>(target)];
}

}  // namespace toprope::simd
