points = [[1, 2], [3, 1], [2, 3], [7, 6], [8, 7], [6, 8]]
labels = [0, 0, 0, 1, 1, 1]
centroids = [[2, 2], [7, 7]]
inertia = 0
for i in range(len(points)):
    c = labels[i]
    dx = points[i][0] - centroids[c][0]
    dy = points[i][1] - centroids[c][1]
    squared = dx**2 + dy**2
    inertia += squared
print("RESULT:", inertia)
