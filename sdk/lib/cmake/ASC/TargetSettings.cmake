# The ascendc_* commands that set how a target's kernels are compiled. Each takes TARGET [PRIVATE] item...
include_guard(GLOBAL)

function(_toprope_without_scope result)
  list(REMOVE_ITEM ARGN PRIVATE PUBLIC INTERFACE)
  set(${result} "${ARGN}" PARENT_SCOPE)
endfunction()

function(ascendc_compile_definitions target)
  _toprope_without_scope(definitions ${ARGN})
  # Projects write the -D inside generator expressions too, where CMake does not drop it.
  list(TRANSFORM definitions REPLACE ">:-D" ">:")
  target_compile_definitions(${target} PRIVATE ${definitions})
endfunction()

function(ascendc_include_directories target)
  _toprope_without_scope(directories ${ARGN})
  target_include_directories(${target} PRIVATE ${directories})
endfunction()

function(ascendc_compile_options target)
  _toprope_without_scope(options ${ARGN})
  # One compiler builds both the host and the device side of a kernel file.
  list(REMOVE_ITEM options -forward-options-to-host-compiler)
  target_compile_options(${target} PRIVATE ${options})
endfunction()
