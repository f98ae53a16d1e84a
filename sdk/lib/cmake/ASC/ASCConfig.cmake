# find_package(ASC): makes ASC a language that project() and enable_language() know.

file(REAL_PATH "${CMAKE_CURRENT_LIST_DIR}/../../.." TOPROPE_ROOT)
list(APPEND CMAKE_MODULE_PATH "${TOPROPE_ROOT}/lib/cmake/ASC")

if(NOT DEFINED ASCEND_CANN_PACKAGE_PATH)
  set(ASCEND_CANN_PACKAGE_PATH "${TOPROPE_ROOT}")
endif()

include("${CMAKE_CURRENT_LIST_DIR}/TargetSettings.cmake")
