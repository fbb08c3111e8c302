values = [7, 1, 40, 3, 5, 9]
n = len(values)
ordered = sorted(values)
middle = n // 2
if n % 2 == 1:
    median = ordered[middle]
else:
    below = ordered[middle - 1]  # note: An even count has two middle values.
    above = ordered[middle]
    median = (below + above) / 2
print("RESULT:", median)
