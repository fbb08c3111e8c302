"""Dicts and strings, at module level."""

import random
import sys
from collections import Counter, defaultdict

size = int(sys.argv[1]) if len(sys.argv) > 1 else 16000
rng = random.Random(4)
counts = {}
by_letter = defaultdict(list)
lengths = Counter()
for _ in range(size):
    word = "w" + str(rng.randrange(size // 8))
    if word not in counts:
        by_letter[word[-1]].append(word)
    counts[word] = counts.get(word, 0) + 1
    length = len(word)
    lengths[length] += 1
print("RESULT:", len(counts), max(counts.values()), len(by_letter))
