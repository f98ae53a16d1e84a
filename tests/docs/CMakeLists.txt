toprope_test(docs)
