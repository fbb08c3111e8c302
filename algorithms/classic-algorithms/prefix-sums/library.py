import numpy as np

values = np.array([3, 1, 4, 1, 5, 9])
totals = np.cumsum(values)
prefix = np.concatenate([[0], totals])
print("RESULT:", [prefix.tolist(), int(prefix[5] - prefix[2])])
