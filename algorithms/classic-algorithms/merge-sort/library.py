import numpy as np

values = np.array([5, 2, 6, 1, 4, 3])
print("RESULT:", np.sort(values, kind="stable").tolist())
