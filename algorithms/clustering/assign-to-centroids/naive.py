points = [[1, 2], [2, 1], [1, 3], [7, 6], [8, 7], [6, 8]]
c0 = [1, 1]
c1 = [7, 7]
assignments = []
for point in points:
    d0 = (point[0] - c0[0]) ** 2 + (point[1] - c0[1]) ** 2
    d1 = (point[0] - c1[0]) ** 2 + (point[1] - c1[1]) ** 2
    assignments.append(1 if d1 < d0 else 0)
print("RESULT:", assignments)
