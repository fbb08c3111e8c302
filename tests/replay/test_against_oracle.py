"""Every claim in a card or a cell holds; and the oracle notices the faults that it is there for."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import Phase, example, given, settings

import tracer
from tests.replay.oracle import Oracle
from tests.replay.programs import program, programs
from tracer.replay.cards import kinds
from tracer.replay.changes import variables
from tracer.replay.changes.elements import ElementChange, element_changes
from tracer.replay.values.containers import Container
from tracer.replay.values.holders import objects_inside
from tracer.replay.values.writing import text_of


def check(source):
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "script.py")
        script.write_text(source, encoding="utf-8")
        return Oracle(tracer.record(script)).check()


@settings(phases=[Phase.explicit, Phase.generate])  # A program is too short to need shrinking.
@example(program(["for i in range(90): fill(row, found)", "table[50 + turn] = row"]))
@given(programs())
def test_generated_programs(source):
    assert check(source)["values"]


def comparing_two_objects(change):
    """As if a name that moved to another object had edited the one that it was on."""
    pending = [((), change.values[0], change.last)]
    for path, old, new in pending:
        if isinstance(old, Container) and isinstance(new, Container) and len(pending) < 200:
            pairs = zip(old.children(), new.children(), strict=False)
            pending += [((*path, a.selector), a.value, b.value) for a, b in pairs]
        elif path and old and new and text_of(old) != text_of(new):
            yield ElementChange(path, old, new)


def stopping_early(change):
    """As if only the first steps of a long pass were read."""
    interval = change.interval
    early = interval.part(interval.before, min(interval.before + 20, interval.last))
    return element_changes(early, change.last.at(early.last)) if change.how == "edited" else ()


def naming_from_the_end(change):
    """As if an edit were named by a path that only came to be afterwards."""
    for selector, item in change.last.children() if change.how == "edited" else ():
        for inner in objects_inside(item).objects[:1]:
            for each in element_changes(change.interval, inner):
                yield ElementChange((selector, *each.path), each.old, each.new)


FAULTS = {
    "rebinding": (comparing_two_objects, ["at = at.next"]),
    "long pass": (stopping_early, ["for i in range(600): counts[i % 2] += 1"]),
    "later path": (naming_from_the_end, ["fill(row, found)"]),
}


@pytest.mark.parametrize(("fault", "statements"), FAULTS.values(), ids=FAULTS)
def test_the_oracle_notices_a_false_change(fault, statements, monkeypatch):
    assert check(program(statements)).total() > 100
    elements = property(lambda change: list(fault(change)))
    monkeypatch.setattr(variables.VariableChange, "elements", elements)
    with pytest.raises(AssertionError):
        check(program(statements))


def test_the_oracle_notices_a_generator_counted_as_many_calls(monkeypatch):
    source = program(["x = max(walk(2)) + max(walk(3))"])
    assert check(source)["calls"]
    monkeypatch.setattr(kinds, "by_call", lambda stints: [[stint] for stint in stints])
    with pytest.raises(AssertionError):
        check(source)
