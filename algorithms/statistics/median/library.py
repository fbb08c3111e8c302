import numpy as np

values = np.array([7, 1, 40, 3, 5, 9])
median = np.median(values)
print("mean, for comparison:", round(values.mean(), 2))
print("RESULT:", median)
