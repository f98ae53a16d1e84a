toprope_layer(project USES compiler operator)
# Its time goes to waiting for the host compiler.
target_compile_options(toprope_project PRIVATE -O0)
