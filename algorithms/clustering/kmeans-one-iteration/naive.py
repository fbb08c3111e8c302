points = [[1, 2], [2, 1], [1, 3], [7, 6], [8, 7], [6, 8]]
centroids = [[1, 1], [7, 7]]
labels = []
sums, counts = [[0, 0], [0, 0]], [0, 0]
for x, y in points:
    distances = [(x - a) ** 2 + (y - b) ** 2 for a, b in centroids]
    c = distances.index(min(distances))
    labels.append(c)
    sums[c] = [sums[c][0] + x, sums[c][1] + y]
    counts[c] += 1
for c in range(2):
    centroids[c] = [round(total / counts[c], 4) for total in sums[c]]
print("RESULT:", centroids)
