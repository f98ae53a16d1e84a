# CMake needs this file to exist. The compiler comes with the package, so no test program is built.
set(CMAKE_ASC_COMPILER_WORKS TRUE)
