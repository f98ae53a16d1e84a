toprope_bench(runtime)
