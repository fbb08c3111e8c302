import numpy as np
from dalib.display import set_display

set_display()

points = np.array([[1, 2], [2, 1], [1, 3], [7, 6], [8, 7], [6, 8]])
centroids = np.array([[1, 1], [7, 7]])
d0, d1 = np.square(points - centroids[:, None]).sum(axis=2)
assignments = (d1 < d0).astype(int)
print("d0:", d0)
print("d1:", d1)
print("RESULT:", assignments.tolist())
