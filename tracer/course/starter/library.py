import numpy as np

values = np.array([4, 1, 7, 2])
square = values**2
print("RESULT:", square.sum())
