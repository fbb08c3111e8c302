"""Calls, generators and exceptions on cards, and the call stack."""

import pytest

from tracer.replay.cards.folding import children
from tracer.replay.cards.state import stack_at

WALK = """
    def walk(n):
        if n:
            yield from walk(n - 1)
            yield n
    keys = list(walk(5))
"""
AVERAGE = """
    def average(values):
        try:
            return sum(values) / len(values)
        finally:
            done = True
    def report(groups):
        try:
            return [average(values) for values in groups]
        except ArithmeticError:
            raise
    for size in range({passes}, -1, -1):
        report([[1] * size])
"""


def test_a_generator_is_one_call(record):
    card = record(WALK).cards("always")[1]
    assert card.title == "walk(5) yields 1, 2, 3, 4, 5"
    assert card.tree(80)[:2] == [card.title, "└─ walk(4) yields 1, 2, 3, 4"]
    assert [each.title for each in children(card)][-2:] == ["walk(5) yields 5", "walk(5) ends"]


def test_a_pass_counts_a_generator_once(record):
    trace = record(WALK + "    for n in range(4):\n        total = sum(walk(3))\n")
    table = next(card.table for card in trace.cards() if card.table)
    assert list(map(str, table[0].notes())) == ["walk(3) yields 1, 2, 3"]


@pytest.mark.parametrize("passes", [0, 20])
def test_the_last_card_is_on_the_line_that_raised(passes, record):
    card = record(AVERAGE.format(passes=passes)).cards()[-1]
    assert (card.line, card.place) == (3, "in average")
    assert card.caption == "an exception, which ends the run"
    assert card.tree(80) == [
        "the calls that led there",
        "  line 12 called report([[]])",
        "  line 8 called average([])",
    ]


def test_a_caught_exception_shows_its_origin_where_it_stops(record):
    trace = record("def f():\n    return {}[0]\ntry:\n    f()\nexcept KeyError:\n    pass\n")
    inner, outer = (card for card in trace.cards() if card.is_failure)
    assert (inner.line, inner.caption) == (2, "an exception, which leaves this call")
    assert (outer.line, outer.caption, len(outer.tree(80))) == (2, "an exception", 2)


def test_another_exception_is_not_traced_to_an_earlier_one(record):
    trace = record("""
        class Box:
            def __getattr__(self, name):
                raise AttributeError(name)
        share = 1 / hasattr(Box(), "lid")
    """)
    assert (trace.cards()[-1].line, trace.cards()[-1].tree(80)) == (4, [])


def test_endless_recursion_lists_the_calls_at_each_end(record):
    lines = record("def down(n):\n    return down(n + 1)\ndown(0)\n").cards()[-1].tree(80)
    assert len(lines) == 10
    assert "more calls" in lines[5]


def test_the_stack_shows_parameters_as_they_are_now(record):
    trace = record("""
        def inner():
            return 0
        def outer(n, seen):
            n += 1
            seen.append(n)
            return inner()
        outer(1, [])
    """)
    card = next(card for card in trace.cards() if card.title == "call inner()")
    assert stack_at(card, 60) == [("inner()", 1), ("outer(n=2, seen=[2])", 6), ("script.py", 7)]


BACKTRACKING = """
    def arrange(pool, chosen):
        for item in pool:
            if item not in chosen:
                chosen.append(item)
                arrange(pool, chosen)
                chosen.pop()
    chosen = []
    arrange("ABC", chosen)
"""


def test_a_tree_writes_a_constant_argument_once(record):
    assert record(BACKTRACKING).cards()[2].tree(80)[:3] == [
        "arrange('ABC', [])",
        "├─ arrange(…, ['A'])",
        "│  ├─ arrange(…, ['A', 'B'])",
    ]


def test_backtracking_shows_its_deepest_state(record):
    trace = record(BACKTRACKING)
    [(name, lines)] = trace._replay.show(trace.cards()[2], 76).values
    assert (name, lines) == ("chosen", ["[] → … → ['A', 'B', 'C'] → … → []"])


def test_siblings_are_told_apart_however_long_their_arguments(record):
    trace = record("""
        def visit(path, depth):
            for n in range(3 if depth else 0):
                visit([*path, n], depth - 1)
        visit([0] * 50, 1)
    """)
    _, *siblings = trace.cards("always")[1].tree(60)
    assert len({line[3:] for line in siblings}) == 3


def test_a_call_reads_as_it_could_be_written(record):
    trace = record(
        "def f(a, *rest, k=3, **more):\n    pass\nfor i in range(4):\n    f(i, 2, k=5)\n"
    )
    assert str(trace.cards("always")[1].table[0].notes()[0]) == "f(0, *(2,), k=5)"


def test_a_return_from_an_inner_loop_shows_in_the_outer_table(record):
    trace = record("""
        def find():
            for i in range(9):
                for j in range(9):
                    if i * j == 20:
                        return i, j
        find()
    """)
    table = next(card.table for card in trace.cards() if card.table)
    assert str(table[4].notes()[-1]) == "returns (4, 5)"
