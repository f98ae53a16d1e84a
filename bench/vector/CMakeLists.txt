toprope_bench(vector hwy::hwy)
