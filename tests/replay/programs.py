"""Generated programs with aliases, rebinding, inserts, generators and long passes."""

import re
import textwrap

from hypothesis import strategies as st

PRELUDE = """\
from collections import deque
class Node:
    def __init__(self, serial, key, next):
        self.serial, self.key, self.next = serial, key, next
serials = iter(range(10**6))
def node(key, after=None):
    return Node(next(serials), key, after)
def walk(depth):
    if depth:
        yield from walk(depth - 1)
        yield depth
def fill(row, kept):
    for index in range(3):
        row[index] += 1
        kept.append(row)
"""
SETUP = """\
short, wide, counts = [3, 1, 2], list(range(70)), [0] * 70
grid = [[0] * 30, [0] * 30, [1] * 30]
row, found = grid[0], []
table = {key: [key] for key in range(20)}
seen, queue = set(range(40)), deque(range(40))
head = None
for key in [0] * 8 + [1, 0, 0]:
    head = node(key, head)
at, x = head, 0
"""
PARTS = {
    "I": ["0", "1", "2", "-1", "turn", "turn + 5", "x % 7"],
    "L": ["short", "wide", "counts", "row", "found", "grid[<I>]", "table[<I>]", "queue"],
    "V": ["<I>", "<I>", "100 + turn", "[<I>]", "row", "short", "at", "node(<I>)", "'ab'"],
    "N": ["at", "head", "at.next", "head.next.next"],
}
STATEMENTS = """\
x = <I>;x += 1;row = grid[<I>];row = <L>;wide = wide[:];wide = [*wide[:60], <I>, *wide[61:]]
at = at.next;at = head;at = at.next;head = node(<I>, head);<N>.key = <V>;<N>.next = <N>
<L>[<I>] = <V>;<L>[<I>] = <V>;<L>[<I>] += 1;del <L>[<I>];<L>[<I>], <L>[<I>] = <L>[<I>], <V>
<L>.insert(<I>, <V>);<L>.insert(0, <V>);<L>.append(<V>);<L>.pop();<L>.reverse();<L>[1:3] = [<V>]
queue.append(queue.popleft());grid.insert(0, [<I>] * 30);grid[0], grid[1] = grid[1], grid[0]
table[<I>] = <V>;table[<I>] = table.pop(<I>);del table[<I>];table[50 + turn] = <V>;found.clear()
seen.add(<I>);seen.discard(<I>);seen.add(100 + turn);fill(row, found);fill(<L>, found)
x = sum(walk(4));found = list(walk(3));x = max(walk(2)) + max(walk(3))
for i in range(600): counts[i % 2] += 1;for i in range(250): wide.insert(i % 9, i)
for i in range(60): grid[i % 3][i % 30] += 1;for i in range(40): fill(row, found)\
"""


@st.composite
def _filled(draw, template):
    return re.sub(
        "<([A-Z])>",
        lambda found: draw(st.sampled_from(PARTS[found[1]]).flatmap(_filled)),
        template,
    )


def program(statements, passes=4, in_function=False):
    body = "".join(f"try:\n    {each}\nexcept Exception:\n    pass\n" for each in statements)
    code = f"{SETUP}for turn in range({passes}):\n{textwrap.indent(body, '    ')}"
    return PRELUDE + (
        f"def main():\n{textwrap.indent(code, '    ')}main()\n" if in_function else code
    )


def programs():
    statements = st.sampled_from(re.split("[;\n]", STATEMENTS)).flatmap(_filled)
    chosen = st.lists(statements, min_size=2, max_size=7)
    return st.builds(program, chosen, st.integers(2, 5), st.booleans())
