# Chooses the compiler and binary tools, once for each build tree. Nothing is compiled to identify them.
if(NOT CMAKE_ASC_COMPILER)
  set(CMAKE_ASC_COMPILER "${TOPROPE_ROOT}/bin/bisheng")
endif()
find_program(_toprope_compiler "${CMAKE_ASC_COMPILER}" NO_CACHE)
if(NOT _toprope_compiler)
  message(FATAL_ERROR "CMAKE_ASC_COMPILER is '${CMAKE_ASC_COMPILER}', which is not a program")
endif()
set(CMAKE_ASC_COMPILER "${_toprope_compiler}" CACHE FILEPATH "Ascend C compiler" FORCE)
set(CMAKE_ASC_COMPILER "${_toprope_compiler}")
set(CMAKE_ASC_COMPILER_ENV_VAR "")
message(STATUS "The ASC compiler is Toprope, which runs kernels on the CPU: ${CMAKE_ASC_COMPILER}")
if(CMAKE_EXPORT_COMPILE_COMMANDS AND CMAKE_GENERATOR MATCHES Makefiles)
  message(STATUS "To have ASC sources in compile_commands.json, configure with -G Ninja")
endif()

find_program(CMAKE_AR ar REQUIRED)
find_program(CMAKE_RANLIB ranlib REQUIRED)
find_program(CMAKE_STRIP strip)
mark_as_advanced(CMAKE_ASC_COMPILER CMAKE_AR CMAKE_RANLIB CMAKE_STRIP)

configure_file("${CMAKE_CURRENT_LIST_DIR}/CMakeASCCompiler.cmake.in"
               "${CMAKE_PLATFORM_INFO_DIR}/CMakeASCCompiler.cmake" @ONLY)
