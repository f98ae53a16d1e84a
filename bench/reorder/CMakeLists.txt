toprope_bench(reorder)
