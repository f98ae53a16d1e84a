toprope_test(machine)
