import numpy as np
from dalib.display import set_display

set_display()

xs = np.array([0, 2, 5, 7, 9])
labels = np.array([0, 0, 1, 1, 1])
distances = np.abs(xs[:, None] - xs)
same = labels[:, None] == labels
a = distances.sum(axis=1, where=same) / (same.sum(axis=1) - 1)
b = distances.mean(axis=1, where=~same)
scores = (b - a) / np.maximum(a, b)
print("scores:", scores)
print("RESULT:", scores.mean().round(4))
