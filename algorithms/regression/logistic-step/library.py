import numpy as np
from dalib.display import set_display

set_display()

xs = np.array([-2, -1, 1, 2])
labels = np.array([0, 1, 1, 1])
weight, bias, rate = 1.0, 0.0, 0.5
scores = weight * xs + bias
chances = 1 / (1 + np.exp(-scores))
errors = chances - labels
weight -= rate * np.mean(errors * xs)
bias -= rate * errors.mean()
print("chances:", chances)
print("RESULT:", np.round([weight, bias], 4).tolist())
