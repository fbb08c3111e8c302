import numpy as np

points = np.array([[1, 1], [2, 3], [3, 2], [5, 4], [6, 6], [7, 5]])
labels = np.array([0, 0, 0, 1, 1, 1])
distances = np.sum((points - [4, 4]) ** 2, axis=1)
neighbour = np.argsort(distances, kind="stable")[:3]
votes = np.bincount(labels[neighbour])
print("votes:", votes)
print("RESULT:", votes.argmax())
