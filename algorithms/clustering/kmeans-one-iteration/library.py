import numpy as np

points = np.array([[1, 2], [2, 1], [1, 3], [7, 6], [8, 7], [6, 8]])
centroids = np.array([[1, 1], [7, 7]])
distances = np.square(points[:, None] - centroids).sum(axis=2)
labels = distances.argmin(axis=1)
members = np.eye(2)[labels].T
centroids = members @ points / members.sum(axis=1, keepdims=True)
print("labels:", labels)
print("RESULT:", centroids.round(4).tolist())
