cmake_minimum_required(VERSION 3.25)
project(Toprope VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_LINK_DEPENDS_NO_SHARED ON)
# Results must not depend on whether the host can fuse a multiply and an add.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off)

# The build tree holds a working copy of the install tree, so tests run what users run.
set(TOPROPE_STAGE ${PROJECT_BINARY_DIR}/stage)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

include(cmake/Layer.cmake)
include(cmake/Kernels.cmake)
add_subdirectory(src)
add_subdirectory(sdk)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
  add_subdirectory(bench EXCLUDE_FROM_ALL)
endif()
