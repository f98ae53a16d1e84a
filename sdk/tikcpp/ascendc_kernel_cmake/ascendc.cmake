# The older way to build kernels: ascendc_library() and ascendc_fatbin_library(), for the chip in SOC_VERSION.
file(REAL_PATH "${CMAKE_CURRENT_LIST_DIR}" _toprope_folder)
include("${_toprope_folder}/../../lib/cmake/ASC/ASCConfig.cmake")
enable_language(ASC)

if(CMAKE_INSTALL_PREFIX_INITIALIZED_TO_DEFAULT)
  set_property(CACHE CMAKE_INSTALL_PREFIX PROPERTY VALUE "${CMAKE_SOURCE_DIR}/out")
endif()
include(GNUInstallDirs)

# All that host code needs in order to call AscendCL.
if(NOT TARGET host_intf_pub)
  add_library(host_intf_pub INTERFACE IMPORTED GLOBAL)
  target_include_directories(host_intf_pub INTERFACE "${TOPROPE_ROOT}/include")
  target_link_directories(host_intf_pub INTERFACE "${TOPROPE_ROOT}/lib64")
  target_link_libraries(host_intf_pub INTERFACE "${TOPROPE_ROOT}/lib64/libtoprope.so")
endif()

# Creates a library whose sources are Ascend C, whatever their names end in.
function(_toprope_add_kernel_library target type)
  add_library(${target} ${type} ${ARGN})
  list(FILTER ARGN EXCLUDE REGEX "\\.(h|hpp)$")
  set_source_files_properties(${ARGN} PROPERTIES LANGUAGE ASC)
  # The directory's options are meant for the host compiler.
  set_target_properties(${target} PROPERTIES COMPILE_OPTIONS "" LINKER_LANGUAGE ASC)
  if(SOC_VERSION)
    target_compile_options(${target} PRIVATE --npu-soc=${SOC_VERSION})
  endif()
  if(RUN_MODE MATCHES "^(cpu|sim)$")
    target_compile_options(${target} PRIVATE --run-mode=${RUN_MODE})
  endif()
endfunction()

# Ninja compiles a target's sources without waiting for its libraries, and cannot know the names of the
# headers that compiling them writes. So host code waits for, and includes, one file with a known name that
# changes when any of those headers does.
function(_toprope_order_host_code_after target headers)
  set(digest "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}_launchers.h")
  add_custom_command(
    OUTPUT "${digest}"
    COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${headers}" "-DOUTPUT=${digest}" -P
            "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/DigestHeaders.cmake"
    DEPENDS ${target}
    COMMENT "Checking the launch headers of ${target}"
    VERBATIM)
  add_custom_target(${target}_digest DEPENDS "${digest}")
  add_library(${target}_launchers INTERFACE IMPORTED GLOBAL)
  add_dependencies(${target}_launchers ${target}_digest)
  target_compile_options(${target}_launchers INTERFACE "$<$<COMPILE_LANGUAGE:C,CXX>:-include${digest}>")
  target_link_libraries(${target} INTERFACE $<BUILD_INTERFACE:${target}_launchers>)
endfunction()

# ascendc_library(TARGET [STATIC | SHARED] source...)
function(ascendc_library target)
  set(type STATIC)
  if(ARGN MATCHES "^(STATIC|SHARED)(;|$)")
    list(POP_FRONT ARGN type)
  endif()
  _toprope_add_kernel_library(${target} ${type} ${ARGN})
  set_target_properties(${target} PROPERTIES ARCHIVE_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/lib"
                                             LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/lib")

  set(headers "${CMAKE_BINARY_DIR}/include/${target}")
  file(MAKE_DIRECTORY "${headers}")
  target_compile_options(${target} PRIVATE "--aclrtlaunch-dir=${headers}")
  target_include_directories(${target} INTERFACE "$<BUILD_INTERFACE:${headers}>")
  target_link_libraries(${target} INTERFACE host_intf_pub)
  if(CMAKE_GENERATOR MATCHES Ninja)
    _toprope_order_host_code_after(${target} "${headers}")
  endif()

  install(TARGETS ${target} DESTINATION "${CMAKE_INSTALL_LIBDIR}")
  install(DIRECTORY "${headers}" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
endfunction()

# ascendc_fatbin_library(TARGET source...) makes TARGET.o, for aclrtBinaryLoadFromFile.
function(ascendc_fatbin_library target)
  _toprope_add_kernel_library(${target} MODULE ${ARGN})
  set_target_properties(${target} PROPERTIES PREFIX "" SUFFIX .o
                                             LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/fatbin/${target}")
  install(TARGETS ${target} DESTINATION fatbin/${target})
endfunction()
