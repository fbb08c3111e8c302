points = [[1, 1], [2, 3], [3, 2], [5, 4], [6, 6], [7, 5]]
labels = [0, 0, 0, 1, 1, 1]
query, k = [4, 4], 3
distances = []
for i in range(len(points)):
    dx = points[i][0] - query[0]
    dy = points[i][1] - query[1]
    distance = dx**2 + dy**2
    distances.append(distance)
ranking = [i for _, i in sorted(zip(distances, range(len(points))))]
votes = [0, 0]
for neighbour in ranking[:k]:
    votes[labels[neighbour]] += 1
winner = votes.index(max(votes))
print("RESULT:", winner)
