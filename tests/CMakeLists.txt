find_package(GTest REQUIRED)

# toprope_test(NAME [library...]) builds the current folder's *_test.cpp files and their helpers as NAME_test.
function(toprope_test name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_test ${sources})
  # Tests spend their time in the library, so optimising them would only slow the build.
  target_compile_options(${name}_test PRIVATE -O0)
  target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/sdk/include
                                                  ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${name}_test PRIVATE TOPROPE_STAGE="${TOPROPE_STAGE}"
                                                  TOPROPE_SOURCE="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name}_test PRIVATE toprope fmt::fmt GTest::gmock GTest::gtest_main ${ARGN})
  add_test(NAME ${name} COMMAND ${name}_test --gtest_brief=1)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
