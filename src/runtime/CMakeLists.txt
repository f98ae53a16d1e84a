toprope_layer(runtime USES machine check timing LINKS ${CMAKE_DL_LIBS})

# The API's functions only check arguments and pass them on, so optimising them would only slow the build.
file(GLOB api_sources api/*.cpp)
set_source_files_properties(${api_sources} PROPERTIES COMPILE_OPTIONS -Og)
