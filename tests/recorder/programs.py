"""Hypothesis strategies for programs: some full of aliasing and mutation, some of control flow."""

import re
import textwrap

from hypothesis import strategies as st

PRELUDE = """\
import bisect, heapq, random, operator
from collections import Counter, OrderedDict, defaultdict, deque
from functools import partial
{imports}
class Node:
    shared = []
    def __init__(self, key, next=None):
        self.key = key
        self.next = next
        self.items = []
    def add(self, item):
        self.items.append(item)
        return len(self.items)
    def swap(self):
        self.items = list(self.items)
        return 1
{finalizer}
class Pair:
    __slots__ = ("left", "right")
class Stack(list):
    def push(self, item):
        self.append(item)
    def insert(self, index, item):
        super().insert(index, item)
    @property
    def top(self):
        return self[-1]
    @top.setter
    def top(self, item):
        self[-1] = item
def grow(target):
    target.append(7)
    return len(target) % 2
def shrink(target):
    del target[:1]
    return 0
def rebind():
    global outer
    outer = list(outer)
    return 1
def branch():
    return defaultdict(branch)
def same(value):
    return value
def drain(target):
    for _turn in range(min(len(target), 3)):
        item = target.pop()
        yield item
outer = [1, 2]
"""
SETUP = """\
a, b = [3, 1, 2, 1.0], [[0, 1], [2, 3], [4, 5]]
c = b[0]
d, e = {0: a, 1: 5, "k": [1]}, OrderedDict({0: 1, 1: 2, 2: [3]})
s, q, w = {1, 2, 9}, deque([1, 2, a]), deque([1, 2], maxlen=3)
h, t, n = [1, 1, 2, 300, 300, 4], (a, 1, [2]), Node(1, Node(2))
m, p, k = n.next, Pair(), Stack([1])
p.left = p.right = c
by, tally, text = bytearray(b"abc"), Counter([1, 1, 2]), "x" * 39
i, j, x = 0, 1, 2.5
"""
EXTRAS = {
    "plain": ("", "", "g = {0: [], 1: []}\n", ()),
    "defaultdict": (
        "", "", "g = defaultdict(list)\nmany = [defaultdict(int) for _ in range(6)]\ndeep = defaultdict(branch)\n",
        ("x = g[<I>]", "x = g.pop(<I>, []) + g[<I>]", "x = g.popitem(), g[<I>]", "del g[h[<I>]]", "x = [g[z] for z in (4, i)]", "many[<I>][<I>] += 1", "x = many[<I>][<I>]", "x = deep[<I>][<I>][<I>]",
         "x = '{0[7]}'.format(g)", "x = max([5, 6], key=g.__getitem__)", "x = same(g)[8]"),
    ),
    "finalizer": ("", "    def __del__(self):\n        return\n", "g = {0: [], 1: []}\n", ()),
    "namespace": ("", "", "g = {0: [], 1: []}\nv = vars(n)\n", ("v['key'] = <V>", "n.__dict__.pop('key')")),
    "numpy": (
        "import numpy as np", "",
        "g = {0: []}\nz = np.arange(6).reshape(2, 3)\nv = z[1]\nu = np.zeros(3)\n",
        ("z[<I>, <I>] = <I>", "z[<I>][<I>] += 2", "v += 1", "v[<I>] = 9", "u[<I>] = -0.0", "z[:, 1] *= 2",
         "np.negative(v, out=v)", "np.add(u, 1, u)", "v.sort()", "z.T[0] = 4", "v = z[<I>]", "u.fill(i)",
         "z.sum(0, None, v)", "u = u * 2", "z.flat[<I>] = 3", "u[u > 0] = 5", "np.copyto(u, v)"),
    ),
}  # fmt: skip
PARTS = {
    "I": ["0", "1", "-1", "i", "j", "i + 1", "turn % 3", "len(a) - 1", "h[0]", "same(j)", "grow(<L>)",
          "shrink(<L>)", "n.key", "(j := 1 - j)", "[i][0]", "turn"],
    "L": ["a", "c", "b", "b[<I>]", "d[0]", "d['k']", "n.items", "m.items", "n.next.items", "t[0]", "t[2]",
          "p.left", "k", "outer", "g[<I>]", "same(a)", "d.setdefault(<I>, [])", "d.get(0)", "n.shared"],
    "D": ["d", "e", "g"],
    "N": ["n", "m", "n.next", "same(m)"],
    "V": ["<I>", "<L>", "<N>", "<D>", "1.0", "True", "-0.0", "None", "float('nan')", "(i, j)", "[<I>]",
          "(<L>, 0)", "text", "2 ** 60", "<L>.pop()", "n.swap()", "rebind()", "q.popleft()", "Node(i)"],
}  # fmt: skip
STATEMENTS = """\
x = <V>;c = <L>;a = <L>;m = <N>;i = <I>;del x;c = <L>[:];i, j = j, i
<L>[<I>] = <V>;<L>[<I>] += <V>;del <L>[<I>];<L>[<I>:<I>] = [<V>];<L>[::2] = <L>[::2][::-1];del <L>[<I>:]
<L>[<I>], <L>[<I>] = <V>, <V>;i, <L>[i] = <I>, <V>;c, c[0] = <L>, <V>;x = <L>[<I>] = <V>
<L>.append(<V>);<L>.pop();<L>.pop(<I>);<L>.insert(<I>, <V>);<L>.extend([<V>, 1]);<L>.reverse();<L>.clear()
<L>.append(<L>.pop() or <L>.pop(0));c += [<V>];c *= i;b[<I>] += [<V>];t[2] += [1];<L>.remove(1)
x = [<L>.append(z) for z in (1, 2)];x = [z.pop() for z in b];c.extend(drain(<L>));x = sum(drain(h))
<D>[<I>] = <V>;<D>[<I>] += 1;del <D>[<I>];<D>.pop(<I>, 0);<D>.popitem();<D>.update({<I>: <V>});<D>[1.0] = 3
<D>[i, j] = <V>;<D>.setdefault(<I>, <V>);e.move_to_end(<I>);e.move_to_end(<I>, False);e.popitem(last=False)
<D>[<I>], <D>[<I>] = <V>, <V>;d[<N>] = <V>;d |= {<I>: 1};s.update([<I>, <I>]);x = s.pop();tally[<I>] += 1;tally.update([<I>]);tally -= tally
s.add(<I>);s.discard(<I>);s.remove(<I>);s.pop();s |= {<I>};s ^= {1, <I>};s.add(s.pop() + 1);s.add(1.0)
q.append(<V>);q.appendleft(<V>);q.pop();q.rotate(<I>);q.extend([<V>]);q[<I>] = <V>;w.append(<I>);w.appendleft(i)
heapq.heappush(h, <I>);heapq.heappop(h);heapq.heapreplace(h, <I>);heapq.heappushpop(h, <I>);bisect.insort(h, <I>)
random.Random(turn).shuffle(<L>);h.sort(reverse=True);operator.setitem(<L>, 0, <V>);list.append(<L>, <V>)
<N>.key = <V>;<N>.next = <N>;<N>.key += 1;del <N>.key;<N>.add(<V>);<N>.items += [<V>];setattr(<N>, 'extra', <V>)
m.next, m, n = n, m.next, m;n.next, n.next.key = <N>, <V>;p.right = <V>;del p.right;k.push(<V>);k.note = <V>
k.top = <V>;k.top += [1];heapq._siftup(h, 0);<D>.setdefault(<I>, <D>.pop(<I>));x = [<D>.pop(<I>), <D>[<I>]];del <D>[a[1]]
by[<I>] = 65;by.append(66);by += b'z';text += 'yz';text = text[1:];text = 'w' + text;<N>.key = text
f = <L>.append;f(<V>);f = partial(<L>.insert, 0);f = heapq.heappop;f(h);n.hook = <L>.append;n.hook(<V>)
it = map(<L>.append, [1, 2, 3]);it = (<L>.pop() for _ in range(3));x = next(it);exec('outer.append(1)')\
"""


@st.composite
def _filled(draw, template, depth=0):
    def part(found):
        choices = [each for each in PARTS[found[1]] if depth < 2 or "<" not in each]
        return draw(_filled(draw(st.sampled_from(choices)), depth + 1))

    return re.sub("<([A-Z])>", part, template)


@st.composite
def mutating_programs(draw, kinds=tuple(EXTRAS)):
    """The statements run 15 times, which is often enough for their hooks to be compiled."""
    imports, finalizer, setup, special = EXTRAS[draw(st.sampled_from(kinds))]
    templates = st.sampled_from(re.split("[;\n]", STATEMENTS))
    if special:
        templates |= st.sampled_from(special)
    chosen = draw(st.lists(templates.flatmap(_filled), min_size=3, max_size=10))
    body = "if turn % 2 == 0:\n" + textwrap.indent(SETUP + setup, "    ")
    body += "".join(f"try:\n    {each}\nexcept Exception:\n    pass\n" for each in chosen)
    loop = "for turn in range(15):\n" + textwrap.indent(body, "    ")
    if draw(st.booleans()):
        loop = f"def main():\n{textwrap.indent(loop, '    ')}main()\n"
    return PRELUDE.format(imports=imports, finalizer=finalizer) + loop


@st.composite
def _block(draw, depth, in_loop):
    simple = [
        "n += 1",
        "n += (2 +\n  n % 3)",
        "pass",
        "m = [v for v in range(n % 3)]",
        "m = 1 // (n % 4)",
    ]
    simple += ["break", "continue"] * in_loop + ["return n + 1", "raise KeyError"] * (depth > 1)
    test = st.sampled_from(["n % 2", "n % 3 == 0 or\\\n  n > 9", "1 < n % 5 < 4", "True", "0"])

    def suite(header, loop=in_loop, lead=()):
        if depth >= 3 or draw(st.booleans()):
            line = "; ".join(
                [*lead, *draw(st.lists(st.sampled_from(simple), min_size=1, max_size=2))]
            )
            return (
                f"{header}: {line}\n"
                if draw(st.booleans())
                else f"{header}:\n{textwrap.indent(line, '    ')}\n"
            )
        body = "".join(f"{each}\n" for each in lead) + draw(_block(depth + 1, loop))
        return f"{header}:\n{textwrap.indent(body, '    ')}"

    def optional(header):
        return suite(header) if draw(st.booleans()) else ""

    def cleanup():
        return draw(st.sampled_from(["", "finally: n += 1\n", "finally:\n    pass\n"]))

    makers = [
        lambda: draw(st.sampled_from(simple)) + "\n",
        lambda: suite(f"if {draw(test)}") + optional(f"elif {draw(test)}") + optional("else"),
        lambda: suite("for i in range(n % 3)", True) + optional("else"),
        lambda: suite("while n < 40", True, ["n += 7"]) + optional("else"),
        lambda: suite("while True", True, ["n += 5", "assert n < 60"]),
        lambda: suite("try") + suite("except Exception") + optional("else") + cleanup(),
        lambda: suite("with suppress(KeyError)"),
    ]
    return "".join(draw(st.sampled_from(makers))() for _ in range(draw(st.integers(1, 3))))


@st.composite
def branching_programs(draw):
    body = textwrap.indent(draw(_block(1, False)), "    ")
    caller = "for start in range(16):\n    try:\n        main(start)\n    except Exception:\n        continue\n"
    return f"from contextlib import suppress\ndef main(n):\n{body}{caller}"
