import numpy as np

points = np.array([[1, 2], [2, 1], [1, 3], [7, 6], [8, 7], [6, 8]])
centroids = points[:2].astype(float)
previous = None
while not np.array_equal(centroids, previous):
    previous = centroids
    distances = np.square(points[:, None] - centroids).sum(axis=2)
    labels = distances.argmin(axis=1)
    belongs = np.eye(2)[labels].T
    centroids = belongs @ points / belongs.sum(axis=1, keepdims=True)
print("labels:", labels)
print("RESULT:", centroids.round(4).tolist())
