find_package(CLI11 REQUIRED)
toprope_layer(cli USES compiler machine profile project LINKS CLI11::CLI11)
set_source_files_properties(flags.cpp profile.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_executable(toprope_command)
target_link_libraries(toprope_command PRIVATE toprope_cli toprope_compiler toprope_profile toprope_project toprope)
target_link_options(toprope_command PRIVATE LINKER:--as-needed)
set_target_properties(toprope_command PROPERTIES OUTPUT_NAME toprope RUNTIME_OUTPUT_DIRECTORY ${TOPROPE_STAGE}/bin)
add_dependencies(toprope_command toprope_callbacks)
