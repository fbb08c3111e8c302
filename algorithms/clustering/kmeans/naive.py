points = [[1, 2], [2, 1], [1, 3], [7, 6], [8, 7], [6, 8]]
centroids = [[1, 2], [2, 1]]  # note: A poor start: both are in the same clump.
labels = [0] * len(points)
previous = None
while centroids != previous:
    previous = list(centroids)
    for i, (x, y) in enumerate(points):
        gaps = [(x - a) ** 2 + (y - b) ** 2 for a, b in centroids]
        label = gaps.index(min(gaps))
        labels[i] = label
    for c in range(2):
        group = [p for p, each in zip(points, labels) if each == c]
        centroids[c] = [sum(v) / len(group) for v in zip(*group)]
print("RESULT:", [[round(v, 4) for v in row] for row in centroids])
