toprope_layer(timing USES isa)
# These run once for a launch, so optimising them would only slow the build.
set_source_files_properties(estimate_json.cpp PROPERTIES COMPILE_OPTIONS -O0)
set_source_files_properties(estimate.cpp advice.cpp PROPERTIES COMPILE_OPTIONS -Og)
