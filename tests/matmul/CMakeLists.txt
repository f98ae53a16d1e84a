toprope_test(matmul)
