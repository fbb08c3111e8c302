import numpy as np
from dalib.display import set_display

set_display()

points = np.array([[1, 2], [2, 1], [1, 3], [7, 6], [8, 7], [6, 8]])
assignments = np.array([0, 0, 0, 1, 1, 1])
members = assignments == np.arange(2)[:, None]
counts = members.sum(axis=1, keepdims=True)
sums = members @ points
centroids = np.round(sums / counts, 4)
print("counts:", counts.ravel())
print("RESULT:", centroids.tolist())
