toprope_layer(check USES isa)
# Pairing up fields into vector loads makes the host stall on values that were just stored one by one.
target_compile_options(toprope_check PRIVATE -fno-tree-slp-vectorize)
