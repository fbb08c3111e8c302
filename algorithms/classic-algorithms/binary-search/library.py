import numpy as np

values = np.array([2, 3, 5, 8, 11, 13, 17, 19, 23, 29, 31, 37])
print("RESULT:", np.searchsorted(values, 13))
