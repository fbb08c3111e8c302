points = [[1, 2], [2, 1], [1, 3], [7, 6], [8, 7], [6, 8]]
centroids = [[1, 2], [2, 1]]  # note: A poor start: both are in the same clump.
labels = [0] * len(points)
previous = None
while centroids != previous:
    previous = list(centroids)
    for i, (x, y) in enumerate(points):
        distances = [(x - cx) ** 2 + (y - cy) ** 2 for cx, cy in centroids]
        label = distances.index(min(distances))
        labels[i] = label
    for c in range(2):
        members = [p for p, each in zip(points, labels) if each == c]
        centroids[c] = [sum(axis) / len(members) for axis in zip(*members)]
print("RESULT:", [[round(v, 4) for v in centroid] for centroid in centroids])
