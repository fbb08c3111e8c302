import numpy as np

values = np.array([5, 2, 6, 1, 4])
print("where each comes from:", np.argsort(values, kind="stable"))
print("RESULT:", np.sort(values, kind="stable").tolist())
