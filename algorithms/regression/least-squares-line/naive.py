xs = [1, 2, 3, 4, 5]
ys = [3, 4, 8, 9, 11]
mean_x = sum(xs) / len(xs)
mean_y = sum(ys) / len(ys)
sum_xy = sum_xx = 0.0
for i in range(len(xs)):
    dx = xs[i] - mean_x
    dy = ys[i] - mean_y
    sum_xy += dx * dy
    sum_xx += dx * dx
slope = sum_xy / sum_xx
intercept = mean_y - slope * mean_x  # note: The line passes through the two means.
print("RESULT:", [slope, intercept])
