toprope_test(check)
