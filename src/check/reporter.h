// Passes one block's findings to its core.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "isa/observer.h"

namespace toprope {

class Reporter {
 public:
  void Reset(ObservedCore& core) {
    core_ = &core;
    seen_.clear();
  }

  // Notes the finding that `complete` words, unless this block had one between the same lines. A fault in
  // a loop is so worded once.
  template <typename Complete>
  void Once(Kind kind, Severity severity, Site site, Site other, Complete complete) {
    const Key key{kind, severity, site, other};
    if (std::ranges::find(seen_, key) != seen_.end()) return;
    seen_.push_back(key);
    Finding finding{.kind = kind, .severity = severity, .site = site};
    complete(finding);
    core_->Note(std::move(finding));
  }

 private:
  struct Key {
    Kind kind;
    Severity severity;
    Site site{};
    Site other;
    bool operator==(const Key&) const = default;
  };

  ObservedCore* core_ = nullptr;
  std::vector<Key> seen_;
};

}  // namespace toprope
