import numpy as np

a = np.array([1, 2, 0, 2])
b = np.array([2, 4, 4, 0])
products = a * b
similarity = products.sum() / (np.linalg.norm(a) * np.linalg.norm(b))
print("RESULT:", similarity)
