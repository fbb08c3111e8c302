import numpy as np

xs = np.array([1, 1, 2, 2])
ys = np.array([1, 3, 3, 5])
weight = 0.0
for epoch in range(5):
    errors = weight * xs - ys
    weight -= 0.1 * 2 * np.mean(errors * xs)
print("RESULT:", weight)
