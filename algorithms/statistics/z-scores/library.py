import numpy as np

values = np.array([4, 8, 8, 10, 14, 16])
deviation = values - values.mean()
z = deviation / values.std()
print("RESULT:", z.tolist())
