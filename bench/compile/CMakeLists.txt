toprope_bench(compile test_process)
