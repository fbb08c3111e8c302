import numpy as np

xs = np.array([1, 2, 3, 4, 5])
ys = np.array([2, 1, 4, 3, 5])
dx = xs - xs.mean()
dy = ys - ys.mean()
r = dx @ dy / np.sqrt((dx @ dx) * (dy @ dy))
print("np.corrcoef:", np.corrcoef(xs, ys)[0, 1].round(4))
print("RESULT:", r)
