import numpy as np

points = np.array([[1, 2], [3, 1], [2, 3], [7, 6], [8, 7], [6, 8]])
labels = np.array([0, 0, 0, 1, 1, 1])
centroids = np.array([[2, 2], [7, 7]])
squares = np.square(points - centroids[labels]).sum(axis=1)
print("squares:", squares)
print("RESULT:", squares.sum())
