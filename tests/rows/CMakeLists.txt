toprope_test(rows)
