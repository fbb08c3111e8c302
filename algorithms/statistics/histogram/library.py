import numpy as np
from dalib.display import set_display

set_display()

values = np.array([1, 7, 4, 5, 12, 3, 6, 9])
counts, edges = np.histogram(values, bins=3, range=(0, 12))
slots = np.digitize(values, edges[1:-1])
print("edges:", edges)
print("slots:", slots)
print("RESULT:", counts.tolist())
