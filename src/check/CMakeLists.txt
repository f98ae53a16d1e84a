toprope_layer(check USES isa)
