import numpy as np

xs = np.array([1, 2, 3, 4, 5])
ys = np.array([3, 4, 8, 9, 13])
predictions = 2 * xs + 1
errors = predictions - ys
print("errors:", errors)
print("RESULT:", np.mean(errors**2))
