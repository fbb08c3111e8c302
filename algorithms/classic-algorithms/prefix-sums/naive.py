values = [3, 1, 4, 1, 5, 9]
prefix = [0]  # note: prefix[i] will be the sum of the first i values.
total = 0
for value in values:
    total += value
    prefix.append(total)
start, stop = 2, 5
range_sum = prefix[stop] - prefix[start]
print("RESULT:", [prefix, range_sum])
