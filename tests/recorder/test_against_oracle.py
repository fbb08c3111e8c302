import ast
import re
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, reject
from hypothesis import strategies as st

from tests.agreement.recording import record_by
from tests.recorder import oracle
from tests.recorder.programs import EXTRAS, PRELUDE, SETUP, branching_programs, mutating_programs
from tracer.recorder.protocol import CHECKED, SHORTCUTS


def recorded(source, method):
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "script.py")
        script.write_text(source)
        return record_by(method, script)


def check_states(source, method):
    """With SHORTCUTS, no full comparison corrects them."""
    try:
        expected = oracle.states(source)
    except oracle.TooLarge:
        reject()
    trace, work = recorded(source, method)
    assert (work["refused_lines"], work["late_changes"]) == ([], 0)
    assert trace.end.reason == "finished"
    lines = {node.lineno for node in ast.walk(ast.parse(source)) if isinstance(node, oracle.SIMPLE)}
    steps = [
        (number, step.line)
        for number, step in enumerate(trace.steps, 1)
        if step.line in lines and step.event in ("run", "raise")
    ]
    # A generator that is closed while paused has no step for its `yield`, and a finalizer runs
    # whenever the collector does.
    yields = {number for number, line in enumerate(source.split("\n"), 1) if "yield" in line}
    steps = [step for step in steps if step[1] not in yields]
    expected = [each for each in expected if each[0] not in yields]
    assert [line for _, line in steps] == [line for line, _ in expected]
    for (number, line), (_, variables) in zip(steps, expected, strict=True):
        found = trace.variables_at(number)
        assert {name: found.get(name) for name in variables} == variables, f"line {line}"
        extra = [text for name, text in found.items() if name not in variables and name[0] != "_"]
        assert all(text.startswith("<") for text in extra)


@pytest.mark.parametrize("kind", EXTRAS)
def test_every_variable_after_every_step(kind):
    given(mutating_programs((kind,)), st.just(SHORTCUTS))(check_states)()


@given(mutating_programs())
def test_every_variable_by_the_method_that_users_get(source):
    check_states(source, CHECKED)


@given(branching_programs(), st.sampled_from([CHECKED, SHORTCUTS]))
def test_the_steps_are_the_statements_that_ran(source, method):
    history = recorded(source, method).history
    skipped = ("import", "def", "with", "except")
    steps = [
        (history.statement(step), history.action(step).event) for step in range(1, len(history) + 1)
    ]
    found = [(each.line, each.column) for each, _ in steps if each.kind not in skipped]
    expected = oracle.path(source)
    # The oracle marks `main(start)` as it begins; a trace has it as it ends.
    call = (source.count("\n") - 2, 8)
    # docs/limits.md: a keyword that shares its line may leave no sign, if both ways of a test
    # lead to the same place or a `finally` is near.
    undecided = [each for each, event in steps if each.kind in ("if", "except") and event == "run"]
    unsure = {line for each in undecided for line in range(each.line, each.body_end + 1)}
    if "finally" in source:
        shared = re.compile(r"[:;] (pass|break|continue)|(pass|break|continue);|(True|if 0): ")
        unsure |= {at for at, line in enumerate(source.split("\n"), 1) if shared.search(line)}

    def sure(places):
        return [place for place in places if place != call and place[0] not in unsure]

    assert sure(found) == sure(expected)


@pytest.mark.parametrize(
    "statement",
    [
        "d[[0][0]], d[turn + 10] = turn, 1",
        "same(0); a[::2] = [turn, -turn]",
        "a[0 : same(1)] = [turn, turn]",
        "x = a[same(turn % 2)] = grow(a)",
        "k.insert(0, turn)",
        "d[9] = 1; d.setdefault(turn + 10, d.pop(9))",
        "d[9] = turn; x = d.pop(9), d.setdefault(9, -1)",
        "d[9] = turn; x = d.popitem(), d.setdefault(9, -1)",
        "d[9] = turn; x = d.popitem(), d.setdefault(9, -1), d.setdefault(turn + 10)",
        "g = defaultdict(list, {0: 0, turn: 1}); x = g.popitem(), g[turn]",
        "e.setdefault(turn % 3, e.pop(turn % 3))",
        "x = e.popitem(last=False), e.setdefault(turn % 3, -1)",
        "e[9] = turn; x = e.popitem(), e.setdefault(9, -1)",
        "e[9] = 1; x = e.pop(9), e.setdefault(turn + 10), e.setdefault(turn + 30)",
        "h[0] = 999 + turn; heapq._siftup(h, 0)",
    ],
)
def test_writes_that_a_shortcut_could_mistake(statement):
    body = "".join(f"    {each}\n" for each in statement.split("; "))
    check_states(
        f"{PRELUDE.format(imports='', finalizer='')}{SETUP}for turn in range(15):\n{body}",
        SHORTCUTS,
    )
