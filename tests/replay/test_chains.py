"""Deep nesting and long chains of objects cost no more than their length."""

import tracemalloc

import pytest

from tracer.render.formats import render
from tracer.replay.changes import likeness

NODE = "class Node:\n    def __init__(self, next):\n        self.next = next\n"
GROWTHS = [
    "path = [path, step]",
    "path = (path,)",
    "path = {'parent': path}",
    "path = Node(path)",
    "path, other = [other, step], [path, step]",
]


def chain(growth, length):
    return f"{NODE}path = other = None\nfor step in range({length}):\n    {growth}\n"


def test_memory_grows_linearly(record):
    def peak(length):
        trace = record(chain(GROWTHS[0], length))
        tracemalloc.start()
        try:
            render(trace._replay, "md")
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(50)  # This loads the templates.
    assert peak(8000) < 5 * peak(2000)


@pytest.mark.parametrize("growth", GROWTHS)
def test_a_late_pass_looks_at_no_more_than_an_early_one(growth, record, monkeypatch):
    trace, opened, paired = record(chain(growth, 600)), [], likeness._shallow_likeness
    table = next(card.table for card in trace.cards() if card.table)
    monkeypatch.setattr(
        likeness, "_shallow_likeness", lambda *given: opened.append(1) or paired(*given)
    )
    costs = []
    for index in (200, 598):
        opened.clear()
        cells = table.cells(table[index])
        costs.append((len(opened), len(cells[2]) - 20))
        assert cells[2] != "—"
    assert costs[1][0] <= costs[0][0]
    assert costs[1][1] <= costs[0][1] + 20


@pytest.mark.parametrize(("bottom", "changes"), [("0", 0), ("1", 1), ("0.0", 1)])
def test_a_difference_at_the_bottom_is_still_found(bottom, changes, record):
    trace = record(f"""
        one, other = 0, {bottom}
        for _ in range(300):
            one, other = [one], [other]
        one = other
    """)
    found = trace.steps[-1].changes
    assert len(found) == changes
    assert all(change.old != change.new for change in found)
