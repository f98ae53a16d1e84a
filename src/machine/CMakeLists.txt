set(Boost_USE_STATIC_LIBS ON)
find_package(Boost REQUIRED CONFIG COMPONENTS context GLOBAL)
find_package(hwy REQUIRED GLOBAL)
toprope_layer(machine USES isa LINKS Boost::context hwy::hwy)
# A kernel's loop is a few instructions long, and runs at half speed if it straddles two fetch blocks.
set_source_files_properties(simd/arithmetic.cpp simd/comparison.cpp simd/compound.cpp simd/conversion.cpp
                            PROPERTIES COMPILE_OPTIONS -falign-loops=64)
