toprope_test(profile test_process)
