"""Calls as a tree."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from tracer.replay.flow.calls import Setting, arguments_of, by_call, call_line
from tracer.replay.flow.run import Run
from tracer.replay.text.phrases import MORE
from tracer.replay.text.words import counted
from tracer.replay.values.notation import BRIEF_DIGITS
from tracer.replay.values.writing import text_of
from tracer.trace.history import Call, Stint

TREE_LINES = 40
_CHILDREN_SHOWN = 8
_COMPARED_TEXT = 2000
_NO_DEEPER = f" {MORE}"


class _Branch(NamedTuple):
    """A line of the tree: a call, or the number of those that are left out."""

    prefix: str
    stints: list[Stint]
    sibling: Call | None = None
    ending: str = ""


def call_tree(run: Run, calls: list[list[Stint]], width: int) -> list[str]:
    """As many whole levels as fit in the lines, and in the width.

    Arguments that are the same in every call of a function are written in its first line only.
    """
    level, count, depth = calls[:_CHILDREN_SHOWN], 0, 0
    while level and (count := count + len(level)) <= TREE_LINES and 3 * depth < width // 2:
        level = [child for call in level for child in _made_by(call)[:_CHILDREN_SHOWN]]
        depth += 1
    branches = list(_branches(calls, None, max(depth, 1)))
    constant = _constant_parameters(run, [each.stints[0].call for each in branches if each.stints])
    lines, written = [], set[int]()
    for prefix, stints, sibling, ending in branches:
        text = ""
        if stints:
            function = id(stints[0].call.function)
            setting = Setting(constant[function] if function in written else frozenset(), sibling)
            written.add(function)
            text = call_line(run, stints, width - len(prefix + ending), BRIEF_DIGITS, setting)
        lines.append(prefix + text + ending)
    if any(each.ending == _NO_DEEPER for each in branches):
        lines.append(f"A call with {MORE} after it makes more calls.")
    return lines


def _made_by(stints: list[Stint]) -> list[list[Stint]]:
    return by_call(chain.from_iterable(stint.children for stint in stints))


def _branches(calls: list[list[Stint]], indent: str | None, depth: int) -> Iterator[_Branch]:
    """`indent` is None at the top, where a single call needs no branch."""
    is_root, indent = indent is None and len(calls) == 1, indent or ""
    for index, stints in enumerate(calls[:_CHILDREN_SHOWN]):
        is_last = index == len(calls) - 1
        branch, beneath = ("", "") if is_root else ("└─ ", "   ") if is_last else ("├─ ", "│  ")
        beside = calls[index - 1 if index else min(1, len(calls) - 1)][0].call
        is_sibling = beside is not stints[0].call and beside.function is stints[0].call.function
        has_more = depth == 1 and any(stint.children for stint in stints)
        ending = _NO_DEEPER if has_more else ""
        yield _Branch(indent + branch, stints, beside if is_sibling else None, ending)
        if depth > 1:
            yield from _branches(_made_by(stints), indent + beneath, depth - 1)
    if len(calls) > _CHILDREN_SHOWN:
        left_out = counted(len(calls) - _CHILDREN_SHOWN, "more call")
        yield _Branch(f"{indent}└─ ", [], ending=f"{MORE} {left_out}")


def _constant_parameters(run: Run, calls: list[Call]) -> dict[int, frozenset[str]]:
    """By function: those that read the same in all of its calls, if there are at least three."""
    texts: dict[int, list[dict[str, str]]] = {}
    for call in calls:
        arguments = arguments_of(run, call).items()
        whole = {name: text_of(value, _COMPARED_TEXT) for name, value in arguments}
        known: dict[str, str] = {name: text for name, text in whole.items() if not text.is_cut}
        texts.setdefault(id(call.function), []).append(known)
    return {
        function: frozenset(
            name
            for name, text in first.items()
            if len(others) > 1 and len(text) > 2 and all(each.get(name) == text for each in others)
        )
        for function, (first, *others) in texts.items()
    }
