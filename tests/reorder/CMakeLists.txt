toprope_test(reorder)
