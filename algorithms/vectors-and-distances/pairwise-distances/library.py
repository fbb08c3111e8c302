import numpy as np
from dalib.display import set_display

set_display()

points = np.array([[0, 0], [3, 4], [6, 8], [6, 0]])
gaps = points[:, None, :] - points[None, :, :]
distances = np.linalg.norm(gaps, axis=2)
print("shape of gaps:", gaps.shape)
print("RESULT:", distances)
