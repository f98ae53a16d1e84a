# Layers that make up libtoprope.so, lowest first.
set(library_layers base chip isa machine check timing tiling highlevel runtime operator)
foreach(layer IN LISTS library_layers)
  add_subdirectory(${layer})
endforeach()

list(TRANSFORM library_layers PREPEND toprope_)
add_library(toprope SHARED)
target_link_libraries(toprope PRIVATE ${library_layers})
target_link_options(toprope PRIVATE LINKER:-Bsymbolic-functions LINKER:--no-undefined LINKER:--as-needed
                                    LINKER:-z,nodelete)
set_target_properties(toprope PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${TOPROPE_STAGE}/lib64)

# The toprope command.
add_subdirectory(compiler)
add_subdirectory(instrumentation)
add_subdirectory(profile)
add_subdirectory(project)
add_subdirectory(cli)
