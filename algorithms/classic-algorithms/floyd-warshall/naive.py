inf = float("inf")
distance = [
    [0, 3, inf, 7],
    [8, 0, 2, inf],
    [5, inf, 0, 1],
    [2, inf, inf, 0],
]
n = len(distance)
for via in range(n):  # note: Routes may now stop at this node too.
    for start in range(n):
        for end in range(n):
            detour = distance[start][via] + distance[via][end]
            if detour < distance[start][end]:
                distance[start][end] = detour
print("RESULT:", distance)
