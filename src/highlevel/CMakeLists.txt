toprope_layer(highlevel USES machine tiling)
