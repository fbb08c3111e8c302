values = [5, 2, 6, 1, 4]
for i in range(1, len(values)):
    held = values[i]  # note: Everything to the left of i is in order already.
    j = i
    while j > 0 and values[j - 1] > held:
        values[j] = values[j - 1]
        j -= 1
    values[j] = held
print("RESULT:", values)
