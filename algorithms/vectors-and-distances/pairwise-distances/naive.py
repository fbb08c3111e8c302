points = [[0, 0], [3, 4], [6, 8], [6, 0]]
n = len(points)
distances = [[0.0] * n for _ in range(n)]
for i in range(n):
    for j in range(n):
        dx = points[i][0] - points[j][0]
        dy = points[i][1] - points[j][1]
        distances[i][j] = (dx**2 + dy**2) ** 0.5
print("RESULT:", distances)
