#include "register/op_def_registry.h"
#include "register/tilingdata_base.h"

namespace optiling {
BEGIN_TILING_DATA_DEF(ScaleTiling)
TILING_DATA_FIELD_DEF(uint32_t, count)
TILING_DATA_FIELD_DEF(float, factor)
END_TILING_DATA_DEF
REGISTER_TILING_DATA_CLASS(Scale, ScaleTiling)

static ge::graphStatus Tile(gert::TilingContext* context) {
  ScaleTiling tiling;
  tiling.set_count(context->GetInputTensor(0)->GetShapeSize());
  tiling.set_factor(*context->GetAttrs()->GetFloat(0));
  if (tiling.get_factor() == 0) return ge::GRAPH_FAILED;
  tiling.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
  context->GetRawTilingData()->SetDataSize(tiling.GetDataSize());
  context->SetTilingKey(tiling.get_factor() > 0 ? 1 : 2);
  return context->SetBlockDim(1);
}
}  // namespace optiling

namespace ops {
struct Scale : OpDef {
  explicit Scale(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT16, ge::DT_FLOAT}).FormatList({ge::FORMAT_ND}).AutoContiguous();
    Output("y").Follow("x");
    Attr("factor").Float();
    AICore().SetTiling(optiling::Tile).AddConfig("ascend910b");
  }
};
OP_ADD(Scale);
}  // namespace ops
