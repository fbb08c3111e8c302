"""Calls into math and random beside large data, at module level."""

import math
import random
import sys

size = int(sys.argv[1]) if len(sys.argv) > 1 else 17000
random.seed(7)
table = list(range(size))
inside = 0
for _ in range(size):
    x = random.random()
    y = random.uniform(0, 1)
    radius = math.hypot(x, y)
    if math.floor(radius) == 0:
        inside += 1
print("RESULT:", 4 * inside / size, len(table))
