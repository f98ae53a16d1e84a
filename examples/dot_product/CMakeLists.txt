cmake_minimum_required(VERSION 3.16)

set(CMAKE_ASC_ARCHITECTURES dav-2201 CACHE STRING "NPU architecture")
find_package(ASC REQUIRED)
project(dot_product LANGUAGES ASC)

add_executable(dot_product dot_product.asc)
