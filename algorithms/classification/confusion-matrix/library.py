import numpy as np

actual = np.array([1, 0, 1, 1, 0, 1, 0, 1])
predicted = np.array([1, 0, 0, 1, 1, 1, 0, 0])
cells = 2 * actual + predicted
matrix = np.bincount(cells, minlength=4).reshape(2, 2)
precision = matrix[1, 1] / matrix[:, 1].sum()
recall = matrix[1, 1] / matrix[1].sum()
print("RESULT:", [matrix.tolist(), float(precision), float(recall)])
