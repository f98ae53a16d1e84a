find_library(XXHASH_LIBRARY libxxhash.a REQUIRED)
toprope_layer(compiler USES chip LINKS ${XXHASH_LIBRARY})
# Its time goes to waiting for the host compiler.
target_compile_options(toprope_compiler PRIVATE $<$<CONFIG:Release>:-O1>)
target_compile_definitions(toprope_compiler PUBLIC TOPROPE_VERSION="${PROJECT_VERSION}")
