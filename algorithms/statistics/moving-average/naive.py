values = [3, 9, 6, 12, 3, 15, 9]
window = 3
averages = []
for start in range(len(values) - window + 1):
    total = 0
    for i in range(start, start + window):
        total += values[i]
    averages.append(total / window)
print("RESULT:", averages)
