xs = [1, 2, 3, 4, 5]
ys = [2, 1, 4, 3, 5]
mean_x = sum(xs) / len(xs)
mean_y = sum(ys) / len(ys)
sum_xy = sum_xx = sum_yy = 0.0
for i in range(len(xs)):
    dx = xs[i] - mean_x
    dy = ys[i] - mean_y
    sum_xy += dx * dy  # note: Positive when both lie on the same side of their means.
    sum_xx += dx * dx
    sum_yy += dy * dy
r = sum_xy / (sum_xx * sum_yy) ** 0.5
print("RESULT:", r)
