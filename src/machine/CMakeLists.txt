set(Boost_USE_STATIC_LIBS ON)
find_package(Boost REQUIRED CONFIG COMPONENTS context GLOBAL)
find_package(hwy REQUIRED GLOBAL)
toprope_layer(machine USES isa LINKS Boost::context hwy::hwy)
