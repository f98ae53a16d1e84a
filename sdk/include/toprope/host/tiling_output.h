// Lets one tiling function fill either form of its struct.
#pragma once

#include "register/tilingdata_base.h"
#include "toprope/host/row_tiling_structs.h"

namespace toprope {

template <typename Plain, typename Host>
class TilingOutput {
 public:
  TilingOutput(Plain& plain) : plain_(&plain), host_(nullptr) {}
  TilingOutput(Host& host) : plain_(nullptr), host_(&host) {}

  void Store(const Plain& tiling) const {
    if (plain_ != nullptr) *plain_ = tiling;
    if (host_ != nullptr) LoadFields(*host_, &tiling);
  }

 private:
  Plain* plain_;
  Host* host_;
};

}  // namespace toprope

// optiling::NAME, and toprope::NAMEOutput, the parameter that takes it or the kernel's NAME.
#define TOPROPE_TILING_OUTPUT(name, FIELDS)                                 \
  TOPROPE_HOST_TILING(name, FIELDS)                                         \
  namespace toprope {                                                       \
  using name##Output = TilingOutput<AscendC::tiling::name, optiling::name>; \
  }
