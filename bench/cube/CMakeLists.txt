toprope_bench(cube ${CMAKE_DL_LIBS})
