def gini(group):
    share = sum(group) / len(group)
    return 2 * share * (1 - share)


xs = [1, 2, 4, 6, 9]
labels = [0, 0, 1, 0, 1]
n = len(xs)
best, lowest = None, 1.0
for cut in range(1, n):
    threshold = (xs[cut - 1] + xs[cut]) / 2
    left, right = labels[:cut], labels[cut:]
    impurity = (cut * gini(left) + (n - cut) * gini(right)) / n
    if impurity < lowest:
        best, lowest = threshold, impurity
print("RESULT:", [best, round(lowest, 4)])
