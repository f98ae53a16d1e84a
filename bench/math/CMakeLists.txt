toprope_bench(math hwy::hwy)
# This lets the compiler call libmvec's vector functions.
set_source_files_properties(native.cpp PROPERTIES COMPILE_OPTIONS -ffast-math)
