"""The view of a value, and its text."""

import gc
from itertools import islice

import pytest

import tracer
from tracer.replay.text.phrases import clip, width_of
from tracer.replay.values.scopes import visible_variables
from tracer.replay.values.writing import text_of

GROWING = {
    "list": ("[]", "xs.insert(0, n)"),
    "deque": ("deque()", "xs.appendleft(n)"),
    "dict": ("{}", "xs[n] = n; xs.pop(n // 2 - 1, 0)"),
    "set": ("set()", "xs.add(n)"),
}


def value_at(trace, step, name="xs"):
    return visible_variables(trace._replay.history, step)[name]


@pytest.mark.parametrize(("start", "statement"), GROWING.values(), ids=GROWING)
def test_reading_one_step_leaves_another_as_it_was(start, statement, record):
    source = f"from collections import deque\nxs = {start}\nfor n in range(300):\n    {statement}\n"
    trace = record(source)
    held = value_at(trace, 500)
    expected, items, found = [item.data for item in held.items()], held.items(), []
    for step in (600, 3, 499, 501, 20, 500):
        found += [item.data for item in islice(items, 10)]
        assert text_of(value_at(trace, step)) == record(source).variables_at(step)["xs"]
    assert found + [item.data for item in items] == expected


def test_a_value_offers_its_kind_identity_and_children(record):
    trace = record("row = [1]\nxs = {'a': row, 'b': row, 'c': 2.0}\n")
    value = value_at(trace, 2)
    assert (value.kind, value.size) == ("mapping", 3)
    assert [(str(selector), each.kind) for selector, each in value.children()] == [
        ("['a']", "sequence"),
        ("['b']", "sequence"),
        ("['c']", "number"),
    ]
    assert (
        value.item("a").identity == value.item("b").identity == value_at(trace, 1, "row").identity
    )


def test_dots_mean_only_that_something_is_left_out(record):
    trace = record("xs = [0]\nxs.insert(0, xs)\nxs += range(50)\n")
    assert text_of(value_at(trace, 3), 24) == "[<cycle>, 0, 0, 1, 2, …]"
    assert trace.variables_at(2)["xs"] == "[[...], 0]"


@pytest.mark.parametrize("limit", range(8, 40))
def test_a_limit_is_in_columns(limit, record):
    value = value_at(record("xs = [['🙂', '表'], {'ab': (1, '👩‍👩‍👧')}] * 9\n"), 1)
    assert width_of(text_of(value, limit)) <= limit
    assert width_of(clip(text_of(value), limit)) <= limit


def test_loading_leaves_the_garbage_collector_alone(record, tmp_path, monkeypatch):
    record("xs = [1]\n").save(tmp_path / "trace.json")
    for name in ("disable", "enable", "freeze", "unfreeze", "set_threshold", "collect"):
        monkeypatch.delattr(gc, name)
    trace = tracer.load(tmp_path / "trace.json")
    trace.export(tmp_path / "all.csv")
    trace.export(tmp_path / "all.json")
    monkeypatch.undo()
    assert trace.variables_at(1) == {"xs": "[1]"}
