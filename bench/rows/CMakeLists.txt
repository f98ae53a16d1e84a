toprope_bench(rows hwy::hwy hwy::hwy_contrib)
# This lets the compiler vectorise reductions.
set_source_files_properties(native.cpp PROPERTIES COMPILE_OPTIONS -ffast-math)
