// One preprocessed translation unit, and what is known of it.
#pragma once

#include <string>
#include <utility>

#include "compiler/source/launches.h"
#include "compiler/source/outline.h"
#include "compiler/source/tokens.h"

namespace toprope::compiler {

struct Unit {
  explicit Unit(std::string text)
      : tokens(std::move(text)), outline(OutlineOf(tokens)), launches(FindLaunches(tokens)) {}

  std::string_view NameOf(const Function& function) const { return tokens[function.name].text; }
  size_t EndOf(const Function& function) const { return tokens[function.body].partner; }

  const Tokens tokens;
  const Outline outline;
  const std::vector<Launch> launches;
};

inline bool IsKernelDefinition(const Function& function) {
  return function.side == Side::kKernel && function.body != kNone;
}

inline bool IsDeviceDefinition(const Function& function) {
  return function.side != Side::kHost && function.body != kNone;
}

}  // namespace toprope::compiler
