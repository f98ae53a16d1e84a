cmake_minimum_required(VERSION 3.16)

set(CMAKE_ASC_ARCHITECTURES dav-2201 CACHE STRING "NPU architecture")
find_package(ASC REQUIRED)
project(hello_world LANGUAGES ASC)

add_executable(hello_world hello_world.asc)
