import numpy as np

prices = np.array([3, 5, 2, 4])
amounts = np.array([2, 1, 6, 3])
products = prices * amounts
print("products:", products)
print("RESULT:", prices @ amounts)
