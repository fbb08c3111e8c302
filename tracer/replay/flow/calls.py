"""A call on one line: its arguments, and how it ended."""

import ast
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from operator import attrgetter
from typing import NamedTuple

from tracer.printable import printable
from tracer.replay.changes.contrast import contrast
from tracer.replay.changes.intervals import Interval
from tracer.replay.changes.likeness import likeness
from tracer.replay.flow.run import Run
from tracer.replay.text.phrases import MORE, clip, width_of
from tracer.replay.values.containers import Container
from tracer.replay.values.scopes import returned, variable
from tracer.replay.values.value import Value
from tracer.replay.values.writing import text_of
from tracer.trace.format import Function
from tracer.trace.history import Call, Stint
from tracer.trace.records import AWAIT, RETURN, UNWIND, YIELD


def stints_between(stint: Stint, first: int, last: int) -> list[Stint]:
    """Those that `stint` started or resumed between two steps."""
    start, children = attrgetter("first"), stint.children
    return children[
        bisect_left(children, first, key=start) : bisect_right(children, last, key=start)
    ]


def by_call(stints: Iterable[Stint]) -> list[list[Stint]]:
    """A generator runs in many stints, and is one call all the same."""
    groups: dict[Call, list[Stint]] = {}
    for stint in stints:
        groups.setdefault(stint.call, []).append(stint)
    return list(groups.values())


def arguments_of(run: Run, call: Call, step: int | None = None) -> dict[str, Value]:
    """Its parameters after a step, or else when it began."""
    step = step or (call.runs[0] if call.runs else 0)
    shown = (each for each in call.function.parameters if each not in run.settings.hide)
    values = {name: variable(run.history, call, name, step) for name in shown}
    return {name: value for name, value in values.items() if value}


class Setting(NamedTuple):
    """What surrounds a call in a tree or a stack."""

    left_out: frozenset[str] = frozenset()
    """The parameters that `…` stands for."""
    sibling: Call | None = None
    """Another call of its function, from which it must be told apart."""


def call_text(
    run: Run,
    call: Call,
    width: int,
    named: bool = False,
    digits: int | None = None,
    step: int | None = None,
    setting: Setting | None = None,
) -> str:
    """Such as `fib(3)`: with its parameters as they are after a step, or else when it began."""
    function, (left_out, sibling) = call.function, setting or Setting()
    name = printable(function.name if named else function.name.removesuffix(".__init__"))
    if function.kind in ("module", "class"):
        return f"{'import' if function.kind == 'module' else 'class'} {name}"
    values = arguments_of(run, call, step)
    is_method = function.parameters[:1] == ("self",) or function.name.endswith(".__init__")
    if is_method and function.parameters and not named:
        values.pop(function.parameters[0], None)
    labels = {each: f"{printable(each)}=" for each in values} if named else _labels(run, function)
    values = {
        each: value
        for each, value in values.items()
        if value.size or "*" not in labels.get(each, "")
    }
    others = arguments_of(run, sibling) if sibling else {}
    texts: dict[str, str] = {each: MORE for each in values if each in left_out}
    room = max(width - width_of(name) - 2 - 3 * len(texts), 8)
    # The short ones first, so that the long ones get what room is left.
    varying = (each for each in values if each not in left_out)
    for parameter in sorted(varying, key=lambda each: len(text_of(values[each], room, digits))):
        label = labels.get(parameter, "")
        share = max(room // (len(values) - len(texts)) - len(label) - 2, 6)
        text = _told_apart(run, values[parameter], others.get(parameter), share, digits)
        texts[parameter] = label + text
        room -= width_of(texts[parameter]) + 2
    shown = [texts[parameter] for parameter in values]
    shown = [text for at, text in enumerate(shown) if not at or not text == shown[at - 1] == MORE]
    return f"{name}({', '.join(shown)})"


def _labels(run: Run, function: Function) -> dict[str, str]:
    """What a call must write before the parameters that cannot be given by position."""
    statement = run.history.recording.statements[function.statement]
    own = function.name.rpartition(".")[2]
    around = run.source(statement).around(statement.end_line)
    node = next((each for each in around if each.name == own), None)
    if node is None or isinstance(node, ast.ClassDef):
        return {}
    labels = {each.arg: f"{printable(each.arg)}=" for each in node.args.kwonlyargs}
    starred = zip((node.args.vararg, node.args.kwarg), ("*", "**"), strict=True)
    return labels | {each.arg: stars for each, stars in starred if each}


def _told_apart(run: Run, value: Value, other: Value | None, width: int, digits: int | None) -> str:
    text = text_of(value, width, digits)
    if other is None or not text.is_cut or text != text_of(other, width, digits):
        return text
    steps = [each.step for each in (value, other) if isinstance(each, Container)] or [0]
    interval = Interval(run.history, min(steps), max(steps))
    if likeness(interval, other, value) != "different":
        return text
    return contrast(interval, other, value, width, digits)[1]


def ending_text(run: Run, stint: Stint, width: int, digits: int | None = None) -> str:
    """How a stint ended, such as `returns 5`."""
    history = run.history
    if stint.exit in (RETURN, YIELD):
        value = text_of(returned(history, stint), width, digits)
        return f"{'returns' if stint.exit == RETURN else 'yields'} {value}"
    if stint.exit == UNWIND:
        raised = history.action(stint.last).event == "raise"
        cause = history.exception_name(stint.last) if raised else "an exception"
        return f"raises {clip(printable(cause), width)}"
    return "waits" if stint.exit == AWAIT else "does not finish"


def call_line(
    run: Run,
    stints: list[Stint],
    width: int,
    digits: int | None = None,
    setting: Setting | None = None,
) -> str:
    """Some stints of one call on a line: `fib(3) → 2`, or `letters('ab') yields 'a', 'b'`."""
    call, last, room = stints[0].call, stints[-1], max(width // 2 - 4, 12)
    outcomes = []
    if yielding := [stint for stint in stints if stint.exit == YIELD]:
        outcomes.append(f"yields {_yielded(run, yielding, room, digits)}")
    if last.exit == RETURN and last.result is not None:
        outcomes.append(f"→ {text_of(returned(run.history, last), room, digits)}")
    elif last.exit == RETURN and call.function.kind == "generator" and not yielding:
        outcomes.append("ends" if stints[0].first > call.runs[0] else "yields nothing")
    elif last.exit not in (RETURN, YIELD) and call.function.kind not in ("module", "class"):
        outcomes.append(ending_text(run, last, room, digits))
    outcome = " and ".join(outcomes)
    text = call_text(
        run, call, width - width_of(outcome) - bool(outcome), digits=digits, setting=setting
    )
    return f"{text} {outcome}" if outcome else text


def _yielded(run: Run, stints: list[Stint], width: int, digits: int | None) -> str:
    texts: list[str] = []
    for stint in stints:
        text = text_of(returned(run.history, stint), width, digits)
        if texts and width_of(", ".join([*texts, text])) > width:
            return f"{', '.join(texts)}, {MORE} ({len(stints):,} in all)"
        texts.append(text)
    return ", ".join(texts)
