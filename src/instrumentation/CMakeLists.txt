# The object that the compiler links into everything that has device code.
add_library(toprope_instrumentation OBJECT callbacks.cpp)
target_include_directories(toprope_instrumentation PRIVATE ${PROJECT_SOURCE_DIR}/sdk/include)
target_compile_options(toprope_instrumentation PRIVATE -O2 -g0)

set(object ${TOPROPE_STAGE}/lib64/toprope/callbacks.o)
add_custom_command(
  OUTPUT ${object}
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_OBJECTS:toprope_instrumentation> ${object}
  DEPENDS toprope_instrumentation $<TARGET_OBJECTS:toprope_instrumentation>
  VERBATIM)
add_custom_target(toprope_callbacks DEPENDS ${object})
