// The observer that turns a launch into traces.
#pragma once

#include <memory>
#include <vector>

#include "timing/trace.h"

namespace toprope::timing {

class Recorder final : public LaunchObserver {
 public:
  Recorder(const Kernel& kernel, const Chip& chip);
  ~Recorder() override;

  CoreObserver& OnBlockStart(ObservedCore& core) override;
  void OnRoundEnd() override {}

  // Once the launch has ended: the cores that ran, in order.
  std::vector<CoreTrace> TakeTraces();

 private:
  class CoreRecorder;

  const Kernel& kernel_;
  const Chip& chip_;
  std::vector<std::unique_ptr<CoreRecorder>> cores_;
};

}  // namespace toprope::timing
