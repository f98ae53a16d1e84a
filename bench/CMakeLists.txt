find_package(benchmark REQUIRED)

add_library(bench_support STATIC support/compare.cpp support/main.cpp)
target_include_directories(bench_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(bench_support PUBLIC benchmark::benchmark fmt::fmt)

# toprope_bench(NAME [library...]) builds the current folder as NAME_bench. Baselines, in *.cpp, get the best
# that the host compiler can do; kernels, in *.asc, are compiled as a user's are.
function(toprope_bench name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  file(GLOB kernels CONFIGURE_DEPENDS *.asc)
  add_executable(${name}_bench ${sources})
  toprope_add_kernels(${name}_bench ${kernels})
  target_compile_options(${name}_bench PRIVATE -O3 -march=native -ffp-contract=fast)
  target_include_directories(${name}_bench PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/sdk/include)
  target_link_libraries(${name}_bench PRIVATE bench_support toprope Threads::Threads ${ARGN})
endfunction()

file(GLOB areas CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(area IN LISTS areas)
  cmake_path(GET area PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
