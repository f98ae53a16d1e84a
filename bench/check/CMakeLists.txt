toprope_bench(check)
