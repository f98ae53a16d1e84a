toprope_test(cube)
