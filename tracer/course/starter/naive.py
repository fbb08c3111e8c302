values = [4, 1, 7, 2]
total = 0  # note: A comment like this one becomes its line's narration.
for value in values:
    square = value * value
    total += square
print("RESULT:", total)
