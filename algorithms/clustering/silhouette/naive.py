xs = [0, 2, 5, 7, 9]
labels = [0, 0, 1, 1, 1]
scores = []
for x, label in zip(xs, labels):
    own = [abs(x - y) for y, c in zip(xs, labels) if c == label]
    other = [abs(x - y) for y, c in zip(xs, labels) if c != label]
    a = sum(own) / (len(own) - 1)  # note: A point is not its own neighbour.
    b = sum(other) / len(other)
    score = (b - a) / max(a, b)
    scores.append(score)
silhouette = sum(scores) / len(scores)
print("RESULT:", round(silhouette, 4))
