import numpy as np

a = np.array([1, 5, 2, 7])
b = np.array([2, 3, 4, 3])
gaps = a - b
print("gaps:", gaps)
print("RESULT:", np.linalg.norm(gaps))
