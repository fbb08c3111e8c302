"""Naming the place of a change: which variables reach an object, and by what path."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import Any

from tracer.replay.text import Writer, visible
from tracer.trace.format import ObjectType
from tracer.trace.history import History
from tracer.trace.objects import MAPPINGS, SETS, Contents, Value, number_of, step_of

KEY_WIDTH = 24
_MAX_SEARCH = 400
_RECENT_HOLDERS = 24


def index_label(kind: ObjectType, index: int) -> str:
    """`[3]`, `[1][2]` in a 2-D array, or `.x` in a named tuple."""
    if index < len(kind.labels):
        return f".{visible(kind.labels[index])}"
    label = ""
    for length in reversed(kind.shape[1:]):
        index, within = divmod(index, length or 1)
        label = f"[{within}]{label}"
    return f"[{index}]{label}"


def key_label(history: History, key: Value, step: int) -> str:
    return f"[{Writer(history, step).text(key, KEY_WIDTH)}]"


def members(history: History, contents: Contents, step: int) -> Iterator[tuple[str, Value]]:
    """Every item and field of an object, each with its label."""
    base = contents.type.base
    if base in MAPPINGS:
        yield from (
            (key_label(history, key, step), value) for key, value in contents.items.values()
        )
    elif base in SETS:
        yield from (("{…}", member) for member in contents.items.values())
    elif base != "str":
        yield from (
            (index_label(contents.type, at), item) for at, item in enumerate(contents.items)
        )
    yield from ((f".{visible(name)}", value) for name, value in contents.fields.items())


def _label_within(history: History, holder: int, place: Any, number: int, step: int) -> str | None:
    """Where an object is in one that held it at some time; None if it no longer does."""
    contents, reference = history.contents(holder, step), [number]
    items = contents.items
    if type(place) is str:
        return f".{visible(place)}" if contents.fields.get(place) == reference else None
    if type(items) is dict:
        held = items.get(place)
        if type(held) is tuple and held[1] == reference:
            return key_label(history, held[0], step)
        return (
            "{…}" if held == reference or (type(held) is tuple and held[0] == reference) else None
        )
    if not (place < len(items) and items[place] == reference):
        try:
            place = items.index(reference)  # It has shifted.
        except ValueError:
            return None
    return index_label(contents.type, place)


def holders_of(history: History, number: int, step: int) -> Iterator[tuple[int, str]]:
    """The objects that hold this one after a step, latest first, with its label in each."""
    links = history.objects[number].holders
    stop = bisect_right(links, step, key=step_of)
    seen = set()
    # A much-shared object is looked for where it was put last, and where it was put first.
    recent = range(stop - 1, max(stop - _RECENT_HOLDERS, 0) - 1, -1)
    for index in (*recent, *range(min(_RECENT_HOLDERS, max(stop - _RECENT_HOLDERS, 0)))):
        _, holder, place = links[index]
        if (holder, place) not in seen:
            seen.add((holder, place))
            if label := _label_within(history, holder, place, number, step):
                yield holder, label


def names_by_object(variables: dict[str, Value]) -> dict[int, list[str]]:
    names: dict[int, list[str]] = {}
    for name, value in variables.items():
        if (number := number_of(value)) is not None:
            names.setdefault(number, []).append(name)
    return names


def paths_to(
    history: History, number: int, step: int, names: dict[int, list[str]]
) -> Iterator[tuple[str, str]]:
    """Yield each variable that reaches an object, nearest first, with the path from it."""
    frontier, seen = [(number, "")], {number}
    for current, path in frontier:
        yield from ((name, path) for name in names.get(current, ()))
        if len(seen) < _MAX_SEARCH:
            for holder, label in holders_of(history, current, step):
                if holder not in seen:
                    seen.add(holder)
                    frontier.append((holder, label + path))


def sharing(
    history: History, step: int, variables: dict[str, Value], budget: int = 300
) -> list[str]:
    """Sentences such as `sums[0] is sums[1]`, for mutable objects reached by two paths."""
    frontier: list[tuple[str, Value]] = list(variables.items())
    paths: dict[int, list[str]] = {}
    for path, value in frontier:
        number = number_of(value)
        if number is None:
            continue
        contents = history.contents(number, step)
        items = contents.items
        is_flat = (
            type(items) is list and list not in map(type, items[:budget]) and not contents.fields
        )
        is_view = contents.type.labels == ("mapping",) and contents.type.base == "scalar"
        if number not in paths and len(frontier) < budget and not (is_flat or is_view):
            inside: Iterable[tuple[str, Value]] = members(history, contents, step)
            for _, (label, item) in zip(range(budget // 4), inside, strict=False):
                if number_of(item) is not None:
                    frontier.append((path + label, item))
        paths.setdefault(number, [])
        if contents.type.base not in ("str", "tuple", "frozenset", "scalar", "class"):
            paths[number].append(path)
    return [
        " is ".join(found[:4]) + (" is …" if len(found) > 4 else "")
        for found in paths.values()
        if len(found) > 1
    ]


def variables_in(sentence: str) -> set[str]:
    """The variables that a sentence of `sharing` starts its paths from."""
    return {re.split(r"[.\[{]", path)[0] for path in sentence.split(" is ")}
