toprope_test(vector test_process)
