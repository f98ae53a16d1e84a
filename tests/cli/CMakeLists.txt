toprope_test(cli test_process)
