xs = [1, 2, 3, 4, 5]
ys = [3, 4, 8, 9, 13]
slope, intercept = 2, 1
total = 0
for i in range(len(xs)):
    predicted = slope * xs[i] + intercept
    error = predicted - ys[i]
    total += error**2
mse = total / len(xs)
print("RESULT:", mse)
