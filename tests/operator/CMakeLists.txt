toprope_test(operator test_process)
