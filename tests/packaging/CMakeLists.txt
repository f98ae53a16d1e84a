toprope_test(packaging test_process)
