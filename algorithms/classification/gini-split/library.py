import numpy as np
from dalib.display import set_display

set_display()

xs = np.array([1, 2, 4, 6, 9])
labels = np.array([0, 0, 1, 0, 1])
thresholds = (xs[:-1] + xs[1:]) / 2
ones = np.cumsum(labels)[:-1]
sizes = np.arange(1, len(xs))
counts = np.array([ones, labels.sum() - ones])
shares = counts / [sizes, sizes[::-1]]
impurities = np.sum(2 * counts * (1 - shares), axis=0) / len(xs)
best = impurities.argmin()
print("impurities:", impurities)
print("RESULT:", np.round([thresholds[best], impurities[best]], 4))
