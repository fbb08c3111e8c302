"""A set and a deque of tuples."""

import sys
from collections import deque


def main(cells):
    side = int(cells**0.5)
    seen = {(0, 0)}
    queue = deque([(0, 0, 0)])
    while queue:
        row, column, steps = queue.popleft()
        for down, right in ((0, 1), (1, 0), (0, -1), (-1, 0)):
            r, c = row + down, column + right
            if 0 <= r < side and 0 <= c < side and (r * c) % 7 != 3 and (r, c) not in seen:
                seen.add((r, c))
                queue.append((r, c, steps + 1))
    print("RESULT:", len(seen))


main(int(sys.argv[1]) if len(sys.argv) > 1 else 6800)
