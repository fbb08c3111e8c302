import numpy as np

scores = np.array([2, 1, 4, 3])
weights = np.exp(scores - scores.max())
chances = weights / weights.sum()
print("RESULT:", chances.round(4).tolist())
