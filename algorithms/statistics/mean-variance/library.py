import numpy as np
from dalib.display import set_display

set_display()

values = np.array([2, 4, 4, 5, 7, 8])
mean = values.mean()
deviation = values - mean
variance = np.mean(deviation**2)
print("deviation:", deviation)
print("RESULT:", [float(mean), float(variance)])
