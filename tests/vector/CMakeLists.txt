toprope_test(vector)
