values = [2, 4, 4, 5, 7, 8]
n = len(values)
total = 0
for value in values:
    total += value
mean = total / n
sum_of_squares = 0.0
for value in values:
    deviation = value - mean  # note: Deviations cancel out, so we square them.
    sum_of_squares += deviation**2
variance = sum_of_squares / n
print("RESULT:", [mean, variance])
