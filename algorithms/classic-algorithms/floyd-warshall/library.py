import numpy as np

distance = np.array(
    [
        [0, 3, np.inf, 7],
        [8, 0, 2, np.inf],
        [5, np.inf, 0, 1],
        [2, np.inf, np.inf, 0],
    ]
)
for via in range(len(distance)):
    detour = distance[:, via, None] + distance[via]
    distance = np.minimum(distance, detour)
print("RESULT:", distance.astype(int).tolist())
