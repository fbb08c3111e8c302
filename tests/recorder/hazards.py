"""Scripts in which a shortcut could miss or invent a change, by kind of mistake.

A line `show(name)` prints `@name` and the `repr` of that variable, which is what must be recorded.
"""

POINT = """
class Point:
    def __init__(self, x): self.x = x
    def __hash__(self): return self.x + 1000
    def __eq__(self, other): return self.x == other.x
    def __lt__(self, other): return self.x < other.x
    def __repr__(self): return f"Point(x={self.x})"
"""
NUMPY = "import numpy as np\n"

HAZARDS = {
    # A key or a member is guessed, or worked out again.
    "a member whose __hash__ runs after the call that made it": POINT + """
def make(x): return Point(x)
seen = set()
seen.add(make(7))
show(seen)
""",
    "a member that a function returns, and that is no plain value": """
from datetime import date
def parse(text): return date.fromisoformat(text)
def wrap(x): return frozenset([(x, print)])
days, others = set(), set()
days.add(parse("2020-01-01"))
show(days)
others.add(wrap(1))
""",
    "a member that is an element of an array": NUMPY + """
codes, seen = np.array([3, 4], dtype=np.uint8), set()
seen.add(codes[0])
show(seen)
seen |= {codes[1]}
show(seen)
""",
    "a member that is a long tuple": """
board, seen = list(range(12)), set()
seen.add(tuple(board))
show(seen)
board.reverse()
seen.add(tuple(board))
show(seen)
""",
    "an index that overflows": NUMPY + """
import warnings
warnings.simplefilter("ignore")
small, big, counts = np.array([200, 100], dtype=np.uint8), np.array([2**62, 5]), [0] * 301
counts[small[0] + small[1]] = 1
show(counts)
counts[big[0] * big[1] % 7] = 2
show(counts)
""",
    "an index made of NumPy's booleans": NUMPY + """
levels, counts = np.array([3, 4]), [0, 0, 0]
counts[int((levels[0] > 1) + (levels[1] > 1))] = 1
show(counts)
""",
    "a boolean index, which is a mask to an array": NUMPY + """
row, parts, flag = np.zeros(3), [[], []], True
row[flag] = 5
show(row)
parts[flag].append(1)
show(parts)
""",
    "a key with a boolean written into it": NUMPY + """
flag, table = True, {"True": 0, "1": 0}
table[f"{flag}"] = 5
show(table)
""",
    "a key whose method is missing": """
table, word = {}, None
try:
    table[word.lower()] = 1
except AttributeError:
    show(table)
""",
    "a call that replaces the container after it was found": """
rows = [[0, 0]]
old = rows[0]
def replace():
    rows[0] = [7, 7]
    return 1
rows[0][replace()] = 5
show(old)
""",
    "a new key whose value is shared": """
from collections import defaultdict
shared = []
lists = defaultdict(lambda: shared)
lists[[1].pop()] += [1]
show(shared)
""",
    # A write is seen while it is half done.
    "a heap whose items compare in Python": POINT + """
import heapq
heap = []
for x in (5, 3, 8, 1, 9, 2, 7, 4, 6, 0, 11, 10, 13, 12, 15, 14):
    heapq.heappush(heap, Point(x))
    show(heap)
while heap:
    heapq.heappop(heap)
    show(heap)
""",
    "a name that is bound before the statement's last call": """
class Pair:
    def __iter__(self):
        show(first)
        return iter((1, 2))
for turn in range(14):
    first, (second, third) = turn, Pair()
""",
    "a variable that is rebound while its generator is paused": """
def outer():
    limit = 1
    def limits():
        yield limit
        show(limit)
        yield limit
    running = limits()
    next(running)
    limit = 2
    next(running)
outer()
""",
    # A library goes on with an object that the script has seen.
    "a copy of a subclass": """
import copy
from collections import deque
class Line(deque):
    def __init__(self, *people): super().__init__(*people)
first = Line([1, 2])
second = copy.deepcopy(first)
show(second)
third = copy.copy(first)
show(third)
""",
    "a dataclass that calls a setter as it fills its fields": """
from dataclasses import dataclass
class Checked:
    def __set__(self, owner, value): pass
    def __get__(self, owner, kind): return 0
@dataclass
class Crate:
    width: int = Checked()
    depth: int = 0
crate = Crate(1, 2)
print("@crate Crate(depth=2)")
""",
    "a generic alias, which marks the instance afterwards": """
from typing import Generic, TypeVar
class Box(Generic[TypeVar("T")]):
    def __init__(self): self.items = []
box = Box[int]()
done = True
""",
    "a __new__ that shows the list before it is filled": """
class Row(list):
    def __new__(cls, items):
        row = super().__new__(cls)
        return row
    def __repr__(self): return f"Row({list(self)})"
row = Row([1, 2])
show(row)
""",
    "a Counter with a method of the script's": """
from collections import Counter
class Tally(Counter):
    def __setitem__(self, key, value): dict.__setitem__(self, key, value)
tally, plain = Tally("aab"), Counter()
plain.update("a", b=2)
show(plain)
""",
    # A C function that writes is handed to someone else.
    "a hook of a parser": """
import json
seen = []
json.loads('{"a": 1}', object_pairs_hook=seen.append)
show(seen)
decoder = json.JSONDecoder(parse_int=seen.append)
decoder.decode("7")
show(seen)
""",
    "a vectorized method": NUMPY + """
stock = {1: 5, 2: 6, 3: 7}
take = np.vectorize(stock.pop, otypes=[int])
take([1, 2])
show(stock)
""",
    "a replacement of a pattern": """
import re
found, pattern = [], re.compile("a")
pattern.sub(found.append, "a")
show(found)
re.sub("b", found.append, "b")
show(found)
replace = pattern.sub
replace(found.append, "ca")
show(found)
""",
    "a cached method": """
from functools import lru_cache
log = []
once = lru_cache(log.append)
once(1)
show(log)
""",
    "a key among keyword arguments": """
log = []
options = {"key": log.append}
sorted([1], **options)
show(log)
""",
    "a method taken from a container": """
import json
log = []
hooks = [log.append]
json.loads("1.5", parse_float=hooks[0])
show(log)
""",
    "a method of the object that is written to": """
import contextlib, json, sys, types
log = []
sink = types.SimpleNamespace(write=log.append)
json.dump(1, sink)
show(log)
with contextlib.redirect_stdout(sink):
    print("x")
show(log)
sys.stdout = types.SimpleNamespace(write=log.append)
print("y")
size = len(log)
sys.stdout = sys.__stdout__
""",
    "a field's factory": """
from dataclasses import dataclass, field
free = [1, 2, 3]
@dataclass
class Ticket:
    number: int = field(default_factory=free.pop)
ticket = Ticket()
show(free)
""",
    "a lazy map": """
log = []
for result in map(log.append, "ab"):
    show(log)
""",
    # An argument is written to.
    "an output given by position": NUMPY + """
draws, source, total = np.zeros(2), np.random.default_rng(1), np.zeros(2)
source.random(2, np.float64, draws)
show(draws)
source.standard_normal(2, np.float64, draws)
show(draws)
draws.conjugate(total)
show(total)
""",
    "a method with the name of one of the script's": NUMPY + """
class Shelf:
    def clip(self): pass
    def take(self): pass
levels, out = np.array([1.0, 9.0]), np.zeros(2)
levels.clip(2, 5, out)
show(out)
levels.take([1, 0], 0, out)
show(out)
""",
    "a function with the name of one of the list's methods": """
import heapq
class Heap(list):
    def heappush(self, item): heapq.heappush(self, item)
    def __repr__(self): return f"Heap({list(self)})"
heap = Heap()
heap.heappush(3)
show(heap)
""",
    "a method inherited from a C class": """
import io
class Source(io.BytesIO): pass
source, buffer = Source(b"ab"), bytearray(2)
source.readinto(buffer)
show(buffer)
""",
    "a masked function with an output": NUMPY + """
out = np.zeros(2)
np.ma.add(np.ones(2), 1, out)
show(out)
""",
    # The write goes through something that shares the memory.
    "a view that is shuffled": NUMPY + """
import random
route, cells = np.arange(8), bytearray(b"abcdefgh")
random.Random(1).shuffle(route[1:])
show(route)
random.Random(1).shuffle(memoryview(cells))
show(cells)
""",
    "an array over a buffer": NUMPY + """
buffer = bytearray(2)
view = np.frombuffer(buffer, dtype=np.uint8)
view[0] = 65
show(buffer)
del view
buffer.extend(b"x")
show(buffer)
""",
    "a mask that is another array": NUMPY + """
mask = np.array([False, False])
marks = np.ma.array([1, 2], mask=mask)
mask[1] = True
print("@marks masked_array([1, --])")
marks[1] = 5
print("@marks masked_array([1, 5])")
""",
    "a view of a dict": """
stock = {"nut": 2}
names, pairs = stock.keys(), stock.items()
stock["pin"] = [1]
show(names)
stock["pin"].append(2)
show(pairs)
""",
    "a typed array, whose items are made anew": """
from array import array
from bisect import insort
sizes = array("d", [1.5, 2.5, 3.5])
sizes.remove(3.5)
show(sizes)
insort(sizes, 2.0)
show(sizes)
sizes[0] += 1
show(sizes)
""",
    "a wrapper of a list": """
from collections import ChainMap, UserList
items, near = UserList([1]), {}
items.append(2)
items[0] = 7
show(items)
scopes = ChainMap(near, {"a": 1})
scopes["b"] = 2
show(scopes)
""",
    # Reading a defaultdict adds a key.
    "a key that is read in other words": """
import operator, string, types
from collections import defaultdict
many = [defaultdict(int) for _ in range(6)]
counts, text = many[0], "%(a)s"
text %= counts
show(many)
proxy = types.MappingProxyType(counts)
value = proxy["b"]
show(many)
operator.mod("%(c)s", counts)
show(many)
string.Formatter().vformat("{d}", (), counts)
show(many)
""",
    "a key that is read lazily": """
from collections import defaultdict
counts = defaultdict(int)
look_up = counts.__getitem__
values = map(look_up, "ab")
next(values)
show(counts)
""",
    "a key that is read as an attribute": """
from collections import defaultdict
class Counts(defaultdict):
    __getattr__ = defaultdict.__getitem__
counts = Counts(int)
value = counts.pears
show(counts)
""",
    # A call rebinds a variable that the statement's target uses.
    "a key that a callee rebinds": """
def fill():
    n, table, row, rows = 0, {}, [0] * 9, [[], []]
    def advance():
        nonlocal n, row
        n, row = n + 1, row[:]
        return n
    table[n] = advance()
    show(table)
    row[n] = advance()
    show(row)
    table[1] += advance()
    table[n], n = advance(), 0
    show(table)
    rows[n].append(advance())
    show(rows)
    rows[advance() * 0 + n - 1].append(7)
    show(rows)
fill()
""",
    # A C function writes under a name that seems harmless.
    "a C method named like one of the script's": """
import io, sqlite3
from xml.etree.ElementTree import Element
class Own:
    def set(self): pass
    def execute(self): pass
    def readinto1(self): pass
node = Element("a", {"x": "1"})
attributes = node.attrib
node.set("y", "2")
show(attributes)
log, database = [], sqlite3.connect(":memory:")
database.set_trace_callback(log.append)
database.execute("select 1")
show(log)
database.close()
block = bytearray(2)
io.BytesIO(b"ab").readinto1(block)
show(block)
""",
    "a property or a named field that gives a C method": """
from collections import namedtuple
log = []
class Sink:
    @property
    def push(self): return log.append
    def __getattr__(self, name): return log.append
sink, named = Sink(), namedtuple("Named", "put write")(log.append, log.append)
sink.push(1)
show(log)
sink.write(2)
show(log)
named.put(3)
show(log)
named.write(4)
show(log)
""",
    "an operator that is a C method": """
class Stream(list):
    __lshift__ = list.append
    def __repr__(self): return f"Stream({list(self)})"
stream = Stream()
stream << 1
show(stream)
""",
    # A library writes to the script's objects.
    "an inherited method that sets an attribute": """
import random
class Dice(random.Random):
    pass
dice = Dice(1)
x = dice.gauss(0, 1)
x = dice.gauss(0, 1)
""",
    "the table of a Flag's members": """
from enum import Flag
Side = Flag("Side", "LEFT RIGHT")
known = Side._value2member_map_
both = Side.LEFT | Side.RIGHT
show(known)
""",
    "what a UserList, a UserDict and a ChainMap wrap": """
from collections import ChainMap, UserDict, UserList, defaultdict
row, table, near = UserList([1]), UserDict(), {}
row.append(2)
row[0] += 5
row.insert(0, row.pop())
show(row)
table["a"] = row[0]
del table["a"]
show(table)
scopes = ChainMap(near, defaultdict(int))
scopes["b"] = scopes["c"]
show(scopes)
""",
    # Two objects share their contents.
    "a dict that is its own __dict__": """
class Bunch(dict):
    def __init__(self): self.__dict__ = self
bunch = Bunch()
bunch.a = 1
bunch["b"] = 2
""",
    "a ctypes array over a bytearray": """
import ctypes
class Pair(ctypes.c_ubyte * 2):
    pass
block = bytearray(2)
pair = Pair.from_buffer(block)
pair[0] = 7
show(block)
del pair
block.append(1)
show(block)
""",
    "an array and a mask that others share": NUMPY + """
data, hidden = np.arange(3), np.zeros(3, bool)
masked = np.ma.array(data, mask=hidden)
hidden[0] = True
data[1] = 7
masked[2] = np.ma.masked
show(hidden)
masked[0] = 9
show(data)
masked.mask = False
show(hidden)
""",
    "windows on an array": NUMPY + """
from numpy.lib.stride_tricks import sliding_window_view
row = np.arange(4)
windows, only = sliding_window_view(row, 2), sliding_window_view(np.arange(4), 2, writeable=True)
row[1] = 9
show(windows)
only[0, 1] = 5
show(only)
""",
    "an array over a buffer that the script gets later": NUMPY + """
row = np.frombuffer(bytearray(2), "uint8")
row[0] = 1
block = row.base.obj
block[1] = 2
row[0] = 3
show(block)
""",
    "a typed array that changes in the middle": """
import array
row = array.array("i", [1, 1, 2, 257])
row.insert(1, 1)
row.remove(2)
show(row)
row.reverse()
row.insert(-1, 256)
show(row)
""",
    # A value's text changes.
    "an exception whose arguments are replaced": """
error = ValueError("old")
errors, by_name = [error], {"first": (error, [])}
error.args = ("new",)
show(errors)
errors[0].args += (2,)
show(by_name)
""",
}  # fmt: skip
