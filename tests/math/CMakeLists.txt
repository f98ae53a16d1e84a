toprope_test(math)

# Host code is often built as C++11, and for PyTorch with the older string ABI.
add_executable(math_oldest_host oldest_host/main.cpp)
set_target_properties(math_oldest_host PROPERTIES CXX_STANDARD 11)
target_compile_definitions(math_oldest_host PRIVATE _GLIBCXX_USE_CXX11_ABI=0)
target_include_directories(math_oldest_host PRIVATE ${PROJECT_SOURCE_DIR}/sdk/include)
target_link_libraries(math_oldest_host PRIVATE toprope)
add_test(NAME math_oldest_host COMMAND math_oldest_host)
