toprope_layer(base LINKS fmt::fmt nlohmann_json::nlohmann_json Threads::Threads ${CMAKE_DL_LIBS})

# libbacktrace comes with gcc, in a folder whose other headers clang must not see.
find_file(BACKTRACE_HEADER backtrace.h HINTS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES} PATH_SUFFIXES include REQUIRED)
find_library(BACKTRACE_LIBRARY libbacktrace.a HINTS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES} REQUIRED)
set_property(SOURCE symbolize.cpp PROPERTY COMPILE_DEFINITIONS BACKTRACE_HEADER="${BACKTRACE_HEADER}")
target_link_libraries(toprope_base PUBLIC ${BACKTRACE_LIBRARY})
target_link_options(toprope_base INTERFACE LINKER:--wrap=dl_iterate_phdr)
