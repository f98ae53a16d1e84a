toprope_bench(kernels)
