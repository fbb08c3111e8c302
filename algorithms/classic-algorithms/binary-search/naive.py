values = [2, 3, 5, 8, 11, 13, 17, 19, 23, 29, 31, 37]
target = 13
low, high = 0, len(values)  # note: The answer is always from low to high.
while low < high:
    middle = (low + high) // 2
    probe = values[middle]
    if probe < target:
        low = middle + 1
    else:
        high = middle
print("RESULT:", low)
