// Repeats a test on every instruction set that the host has.
#pragma once

#include <gtest/gtest.h>

#include "machine/simd/target.h"

namespace toprope::test {

template <typename Body>
void OnEverySimdTarget(const Body& body) {
  // The best target comes last, and so stays chosen.
  for (const simd::Target target : simd::HostTargets()) {
    SCOPED_TRACE(simd::NameOf(target));
    simd::UseTarget(target);
    body();
  }
}

}  // namespace toprope::test
