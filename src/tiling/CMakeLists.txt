toprope_layer(tiling USES chip)
