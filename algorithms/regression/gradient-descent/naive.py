xs = [1, 1, 2, 2]
ys = [1, 3, 3, 5]
n = len(xs)
weight = 0.0
rate = 0.1
for epoch in range(5):
    gradient = loss = 0.0
    for i in range(n):
        error = weight * xs[i] - ys[i]
        loss += error**2 / n
        gradient += 2 * error * xs[i] / n
    weight -= rate * gradient  # note: The gradient points uphill, so we step against it.
print("RESULT:", weight)
