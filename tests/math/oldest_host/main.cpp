#include "tiling/tiling_api.h"

namespace optiling {
BEGIN_TILING_DATA_DEF(Data)
TILING_DATA_FIELD_DEF(uint32_t, bytes);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Op, Data)
}  // namespace optiling

int main() {
  optiling::Data data;
  data.set_bytes(AscendC::GetGeluMinTmpSize(AscendC::TensorShape({1024}), sizeof(float)));
  uint32_t saved = 0;
  data.SaveToBuffer(&saved, sizeof(saved));
  return saved > 0 && platform_ascendc::PlatformAscendCManager::GetInstance()->GetCoreNum() > 0 ? 0 : 1;
}
