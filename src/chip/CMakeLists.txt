toprope_layer(chip USES base)
