toprope_layer(isa USES chip)
