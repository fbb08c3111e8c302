points = [[1, 2], [2, 1], [1, 3], [7, 6], [8, 7], [6, 8]]
assignments = [0, 0, 0, 1, 1, 1]
k = 2
sums = [[0.0, 0.0] for _ in range(k)]
counts = [0] * k
for i in range(len(points)):
    c = assignments[i]
    sums[c][0] += points[i][0]
    sums[c][1] += points[i][1]
    counts[c] += 1
centroids = []
for c in range(k):
    cx = round(sums[c][0] / counts[c], 4)
    cy = round(sums[c][1] / counts[c], 4)
    centroids.append([cx, cy])
print("RESULT:", centroids)
