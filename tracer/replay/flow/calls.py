"""Calls as text: one on a line, or many as a tree."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from operator import attrgetter

from tracer.printable import printable
from tracer.replay.flow.run import Run
from tracer.replay.text.phrases import MORE, clip, width_of
from tracer.replay.text.words import counted
from tracer.replay.values.scopes import named_variables, returned
from tracer.replay.values.writing import text_of
from tracer.trace.history import Call, Stint
from tracer.trace.records import AWAIT, RETURN, UNWIND, YIELD

TREE_LINES = 40
_CHILDREN_IN_TREE = 8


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


def call_text(
    run: Run,
    call: Call,
    width: int,
    named: bool = False,
    digits: int | None = None,
    step: int | None = None,
) -> str:
    """Such as `fib(3)`: with its parameters as they are after a step, or else when it began."""
    function = call.function
    name = printable(function.name if named else function.name.removesuffix(".__init__"))
    if function.kind in ("module", "class"):
        return f"{'import' if function.kind == 'module' else 'class'} {name}"
    shown = [each for each in function.parameters if each not in run.settings.hide]
    if not named and shown[:1] == ["self"]:
        del shown[0]
    step = step or (call.runs[0] if call.runs else 0)
    own = [each for each in shown if run.history.is_bound(call, each, step)]
    values = named_variables(run.history, call, own, step)
    room, texts = max(width - width_of(name) - 2, 8), dict[str, str]()
    # The short ones first, so that the long ones get what room is left.
    for parameter in sorted(values, key=lambda each: len(text_of(values[each], room, digits))):
        label = f"{printable(parameter)}=" if named else ""
        share = max(room // (len(values) - len(texts)) - len(label) - 2, 6)
        texts[parameter] = label + text_of(values[parameter], share, digits)
        room -= width_of(texts[parameter]) + 2
    return f"{name}({', '.join(texts[parameter] for parameter in values)})"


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


def call_line(run: Run, stints: list[Stint], width: int, digits: int | None = None) -> str:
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
    text = call_text(run, call, width - width_of(outcome) - bool(outcome), digits=digits)
    return f"{text} {outcome}" if outcome else text


def _yielded(run: Run, stints: list[Stint], width: int, digits: int | None) -> str:
    texts: list[str] = []
    for stint in stints:
        text = text_of(returned(run.history, stint), width, digits)
        if texts and width_of(", ".join([*texts, text])) > width:
            return f"{', '.join(texts)}, {MORE} ({len(stints):,} in all)"
        texts.append(text)
    return ", ".join(texts)


def call_tree(run: Run, calls: list[list[Stint]], width: int) -> list[str]:
    """As many whole levels as fit in the lines, and in the width."""
    level, lines, depth = calls[:_CHILDREN_IN_TREE], 0, 0
    while level and (lines := lines + len(level)) <= TREE_LINES and 3 * depth < width // 2:
        level = [child for call in level for child in _made_by(call)[:_CHILDREN_IN_TREE]]
        depth += 1
    return list(_branches(run, calls, None, max(depth, 1), width))


def _made_by(stints: list[Stint]) -> list[list[Stint]]:
    return by_call(chain.from_iterable(stint.children for stint in stints))


def _branches(
    run: Run, calls: list[list[Stint]], indent: str | None, depth: int, width: int
) -> Iterator[str]:
    """`indent` is None at the top, where a single call needs no branch."""
    is_root, indent = indent is None and len(calls) == 1, indent or ""
    for index, stints in enumerate(islice(calls, _CHILDREN_IN_TREE)):
        is_last = index == len(calls) - 1
        branch, beneath = ("", "") if is_root else ("└─ ", "   ") if is_last else ("├─ ", "│  ")
        has_more = depth == 1 and any(stint.children for stint in stints)
        more = "  (makes more calls)" if has_more else ""
        room = width - len(indent + branch + more)
        yield indent + branch + call_line(run, stints, room, digits=4) + more
        if depth > 1:
            yield from _branches(run, _made_by(stints), indent + beneath, depth - 1, width)
    if len(calls) > _CHILDREN_IN_TREE:
        yield f"{indent}└─ {MORE} {counted(len(calls) - _CHILDREN_IN_TREE, 'more call')}"
