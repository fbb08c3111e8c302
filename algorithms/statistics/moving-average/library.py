import numpy as np

values = np.array([3, 9, 6, 12, 3, 15, 9])
windows = np.lib.stride_tricks.sliding_window_view(values, 3)
totals = windows.sum(axis=1)
averages = totals / 3
print("RESULT:", averages.tolist())
