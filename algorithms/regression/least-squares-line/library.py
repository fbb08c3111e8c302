import numpy as np

xs = np.array([1, 2, 3, 4, 5])
ys = np.array([3, 4, 8, 9, 11])
dx = xs - xs.mean()
dy = ys - ys.mean()
slope = (dx @ dy) / (dx @ dx)
intercept = ys.mean() - slope * xs.mean()
print("np.polyfit:", np.polyfit(xs, ys, 1).round(4))
print("RESULT:", [float(slope), float(intercept)])
