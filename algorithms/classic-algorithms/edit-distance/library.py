import numpy as np

source, target = np.array(list("flaw")), np.array(list("lawn"))
cost = (source[:, None] != target).astype(int)
steps = np.arange(len(target) + 1)
row = steps
for i, costs in enumerate(cost, 1):
    from_above = np.minimum(row[:-1] + costs, row[1:] + 1)
    row = np.minimum.accumulate(np.r_[i, from_above] - steps) + steps
print("last row:", row)
print("RESULT:", row[-1])
