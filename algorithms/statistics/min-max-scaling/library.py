import numpy as np

values = np.array([30, 10, 50, 20, 45])
offset = values - values.min()
scaled = offset / np.ptp(values)
print("RESULT:", scaled.tolist())
