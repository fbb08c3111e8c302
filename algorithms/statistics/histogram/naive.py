values = [1, 7, 4, 5, 12, 3, 6, 9]
low, high, bins = 0, 12, 3
width = (high - low) / bins
counts = [0] * bins
for value in values:
    slot = int((value - low) / width)
    if slot == bins:
        slot = bins - 1  # note: The top edge belongs to the last bin.
    counts[slot] += 1
print("RESULT:", counts)
