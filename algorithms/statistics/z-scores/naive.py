values = [4, 8, 8, 10, 14, 16]
n = len(values)
mean = sum(values) / n
variance = sum((value - mean) ** 2 for value in values) / n
spread = variance**0.5  # note: This is the standard deviation.
scores = []
for value in values:
    deviation = value - mean
    z = deviation / spread
    scores.append(z)
print("RESULT:", scores)
