toprope_layer(operator USES runtime tiling)

# It only checks arguments and passes them on, so optimising it would only slow the build.
target_compile_options(toprope_operator PRIVATE -O0)
