toprope_test(findings test_process)

file(GLOB cases CONFIGURE_DEPENDS cases/*.asc)
file(GLOB manual_cases CONFIGURE_DEPENDS cases/manual_*.asc)
list(REMOVE_ITEM cases ${manual_cases})
add_executable(finding_cases cases/main.cpp)
toprope_add_kernels(finding_cases ${cases} OPTIONS -O1)
toprope_add_kernels(finding_cases ${manual_cases} OPTIONS -O1 --cce-auto-sync=off)
target_include_directories(finding_cases PRIVATE ${PROJECT_SOURCE_DIR}/sdk/include)
target_link_libraries(finding_cases PRIVATE toprope)

add_dependencies(findings_test finding_cases)
target_compile_definitions(findings_test PRIVATE FINDING_CASES="$<TARGET_FILE:finding_cases>")
