"""Shortcuts must be right with nothing to check them, and the checks must catch any that is not."""

import json
import re
import textwrap

import pytest

from tests.agreement.recording import first_difference, record_by
from tests.recorder.hazards import HAZARDS
from tracer.recorder.protocol import CHECKED, FULL_COMPARISON, SHORTCUTS
from tracer.recorder.run import RunOptions, run_script
from tracer.trace.records import BIND

SHOW = re.compile(r"\bshow\((\w+)\)")
# Enough steps and data to spend the budget for comparing everything.
LONG_RUN = "ballast = [[n] for n in range(2000)]\nfor n in range(2000):\n    ballast[n][0] = -n\n"
# The script plants a fault in its own recorder: shortcuts for a list's methods do the wrong thing.
SABOTAGE = """\
import sys
log = [0]
def sabotage():
    type(sys.gettrace().__self__.observer.table.entries[id(log)]).called = eval({fault!r})
"""
MISSES = SABOTAGE.format(fault="lambda *_: None")
INVENTS = SABOTAGE.format(fault="lambda entry, *_: entry.deleted(0)")


def printing_claims(source):
    text = "(f'array({{{0}.tolist()}})' if type({0}).__name__ == 'ndarray' else repr({0}))"
    return SHOW.sub(lambda found: f"print('@{found[1]}', {text.format(found[1])})", source)


def assert_claims_hold(trace):
    assert trace.end.reason == "finished", trace.end
    for number, step in enumerate(trace.steps, 1):
        if claim := re.fullmatch(r"@(\w+) (.*)\n", step.output):
            assert trace.variables_at(number)[claim[1]] == claim[2], f"line {step.line}"


@pytest.mark.parametrize("name", HAZARDS)
def test_shortcuts_alone_agree_with_full_comparison(name, write):
    script = write(
        "for again in range(14):\n" + textwrap.indent(printing_claims(HAZARDS[name]), "    ")
    )
    full, quick = record_by(FULL_COMPARISON, script), record_by(SHORTCUTS, script)
    assert_claims_hold(full.trace)
    assert first_difference(full.history, quick.history) is None


def test_the_comparison_of_two_recordings_finds_the_first_step(write):
    script = write(MISSES + "sabotage()\nlog.append(1)\nlog.append(2)\n")
    full, quick = record_by(FULL_COMPARISON, script), record_by(SHORTCUTS, script)
    assert first_difference(full.history, quick.history) == (
        "step 7, script.py:6:0 (run): log is [0, 1] against [0]"
    )


def appended_after_each(recorded, line):
    history = recorded.history
    steps = [at for at in range(1, len(history) + 1) if history.statement(at).line == line]
    return [recorded.trace.variables_at(at)["log"].count("1") for at in steps]


@pytest.mark.parametrize("before", ["pass\npass\npass\n", LONG_RUN])
def test_a_shortcut_that_disagrees_is_never_used(before, write):
    loop = "sabotage()\nfor turn in range(40):\n    log.append(1)\n"
    recorded = record_by(CHECKED, write(before + MISSES + loop))
    assert recorded.work["within_budget"] == (before != LONG_RUN)
    assert (recorded.work["refused_lines"], recorded.work["late_changes"]) == ([10], 0)
    assert appended_after_each(recorded, 10) == list(range(1, 41))


def test_a_short_run_is_checked_even_after_a_shortcut_has_agreed(write):
    loop = "for turn in range(40):\n    if turn == 30: sabotage()\n    log.append(1)\n"
    recorded = record_by(CHECKED, write(MISSES + loop))
    assert appended_after_each(recorded, 7) == list(range(1, 41))


def test_a_spot_check_that_finds_a_change_ends_all_shortcuts(write):
    loop = """\
for turn in range(21_000):
    if turn == 2000:
        sabotage()
    if turn < 9 or turn % 10_000 == 99:
        log.append(1)
"""
    recorded = record_by(CHECKED, write(MISSES + loop))
    assert recorded.work["late_changes"] == 1
    assert appended_after_each(recorded, 9)[-3:] == [10, 10, 12]  # The 11th was found late.


def test_a_failed_shortcut_leaves_no_edit_of_its_own(write):
    trace = record_by(CHECKED, write(INVENTS + "log += [1, 2]\nsabotage()\nlog.pop()\n")).trace
    changes = [(each.target, each.old, each.new) for each in trace.steps[-1].changes]
    assert changes == [("log", "[0, 1, 2]", "[0, 1]")]


IDIOMS = [
    "items[i] = i", "items[i] += 1", "items[i], items[0] = items[0], items[i]", "items.append(i)",
    "items.pop()", "items.insert(i, i)", "del items[0]", "items += [i]", "items[i : i + 2] = [1]",
    "grid[i][0] = i", "grid[i].append(same(i))", "table[i] = i", "table[i, 0] = [i]",
    "table[same(i)] = i", "table.pop(i, None)", "table.setdefault(-i, []).append(i) if i else 0",
    "table.update({i: 1})", "lists[i].append(i)", "members.add(i)", "members.add(same(i))",
    "members.add((i, node))", "members.discard(i)", "line.append(i)", "line.popleft()",
    "heapq.heappush(items, i)", "heapq.heappop(items)", "bisect.insort(items, i)",
    "node.key = i", "node.items.append(i)", "node.add(i)", "tally.update([i])", "tally[i] += 1",
    "x = Pair(i, i)", "random.shuffle(items)", "x = random.choice(items)", "x = json.dumps(table)",
    "x = sorted(items, key=abs)", "x = re.sub('a', str(i), 'cat')", "x = copy.deepcopy(grid[i])",
    "x = sum(each for each in items)", "cells[i] = i", "cells[codes[i] + 1] += 1",
    "items[codes[i]] = i", "x = np.sum(cells) + cells.mean()", "typed[i] = i / 3",
    "typed.insert(i, 0.5)", "wrapped.append(wrapped[0])", "scopes[i] = i in scopes",
]  # fmt: skip
DATA = """\
import array, bisect, collections, copy, dataclasses, heapq, json, random, re
{numpy}
class Node:
    def __init__(self):
        self.items = []
    def add(self, item):
        self.items.append(item)
@dataclasses.dataclass
class Pair:
    left: int
    right: int
def same(value):
    return value
items, grid, table, members = list(range(500)), [[0] for _ in range(200)], {{}}, set()
lists, line, tally = collections.defaultdict(list), collections.deque(items), collections.Counter()
node, typed = Node(), array.array("d", items)
wrapped, scopes = collections.UserList([0]), collections.ChainMap()
for i in range({passes}):
    {idiom}
"""


@pytest.mark.parametrize("idiom", IDIOMS)
def test_ordinary_statements_run_by_compiled_shortcuts(idiom, write):
    numpy = "import numpy as np; cells, codes = np.zeros(300), np.arange(200)"
    if "cells" not in idiom and "codes" not in idiom:
        numpy = ""
    scripts = (
        write(DATA.format(numpy=numpy, passes=passes, idiom=idiom), f"{passes}.py")
        for passes in (40, 140)
    )
    few, many = (record_by(SHORTCUTS, script).work for script in scripts)
    assert many["fallbacks"] == few["fallbacks"]
    assert many["compiled_steps"] >= few["compiled_steps"] + 100


@pytest.mark.parametrize(
    ("value", "statement"),
    [
        ("np.ma.array([1, 2], mask=[0, 1])", "row[0] = cells[0] = i"),
        ("np.lib.stride_tricks.sliding_window_view(cells, 2)", "row[0] = cells[0] = i"),
        ("pickle.loads(pickle.dumps(cells, 5))", "value[0] = i"),
        ("np.frombuffer(bytearray(8))", "value[0] = i"),
        ("np.zeros(10**7)", "value[i] += 1"),
        ("bytearray(10**8)", "value[i] = 1"),
        ("[0] * 30_000_000", "value.append(i)"),
    ],
)
def test_an_unusual_value_leaves_shortcuts_in_use(value, statement, write):
    start = f"import pickle, numpy as np\nrow, cells = [0], np.zeros(3)\nvalue = {value}\n"
    few, many = (
        record_by(SHORTCUTS, write(f"{start}for i in range({passes}):\n    {statement}\n")).work
        for passes in (20, 60)
    )
    assert many["fallbacks"] == few["fallbacks"]


def test_a_variable_that_callees_share_is_bound_once_in_each_call(write):
    script = write("""
        def count():
            n = 0
            def advance():
                nonlocal n
                n += 1
            for turn in range(30):
                advance()
        count()
    """)
    log = json.loads(run_script(script, RunOptions(stdin=b"", method=SHORTCUTS)).recording)["log"]
    assert log.count(BIND) == 30  # For `count`. In `advance` the step itself binds it.


def test_a_long_run_is_mostly_compiled_and_still_spot_checked(write):
    short, long = (
        record_by(CHECKED, write(f"row = [0]\nfor n in range({size}):\n    row[0] = n\n")).work
        for size in (5000, 50_000)
    )
    assert long["fallbacks"] == short["fallbacks"] == 0
    assert long["compiled_steps"] > 0.98 * long["steps"]
    assert long["checks"] > short["checks"] + 50


def test_full_comparison_takes_no_shortcut(write):
    work = record_by(
        FULL_COMPARISON, write("row = [0]\nfor n in range(99):\n    row[0] = n\n")
    ).work
    assert (work["compiled_steps"], work["code"]) == (0, {})
    assert work["fallbacks"] >= work["steps"]


def test_the_generated_code_can_be_read(write):
    code = record_by(SHORTCUTS, write("row = [0]\nfor n in range(99):\n    row[0] = n\n")).work[
        "code"
    ]
    hook = next(source for place, source in code.items() if "line 3" in place and "hook" in place)
    assert ".stored(" in hook
    compile(hook, "hook", "exec")
