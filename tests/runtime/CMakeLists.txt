toprope_test(runtime test_process)
