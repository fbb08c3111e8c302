"""A heap, and a graph in a dict."""

import heapq
import random
import sys


def main(n):
    rng = random.Random(5)
    graph = {}
    for node in range(n):
        graph[node] = [(rng.randrange(n), rng.randint(1, 9)) for _ in range(4)]
    best = {0: 0}
    heap = [(0, 0)]
    while heap:
        cost, node = heapq.heappop(heap)
        if cost > best[node]:
            continue
        for neighbour, weight in graph[node]:
            total = cost + weight
            if neighbour not in best or total < best[neighbour]:
                best[neighbour] = total
                heapq.heappush(heap, (total, neighbour))
    print("RESULT:", max(best.values()))


main(int(sys.argv[1]) if len(sys.argv) > 1 else 4500)
