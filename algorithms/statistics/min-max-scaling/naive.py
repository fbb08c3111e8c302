values = [30, 10, 50, 20, 45]
low = values[0]
high = values[0]
for value in values:
    if value < low:
        low = value
    if value > high:
        high = value
width = high - low
scaled = []
for value in values:
    offset = value - low
    fraction = offset / width
    scaled.append(fraction)
print("RESULT:", scaled)
