add_library(test_process STATIC process.cpp)
target_compile_options(test_process PRIVATE -O0)
target_include_directories(test_process PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(
  test_process PRIVATE TOPROPE_STAGE="${TOPROPE_STAGE}" TOPROPE_SOURCE="${PROJECT_SOURCE_DIR}"
                       TOPROPE_TEST_CACHE="${PROJECT_BINARY_DIR}/cache")
# Whoever starts processes runs the staged tools.
add_dependencies(test_process stage)
