"""The elements in which values differ: from the edits made, or by comparing two values."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import Any, NamedTuple

from tracer.replay.places import index_label, key_label, members
from tracer.replay.text import MORE, Writer, is_cut, visible
from tracer.trace.history import History
from tracer.trace.objects import ABSENT, SETS, Edit, Value, number_of
from tracer.trace.records import RESET, SPLICE

_SEARCHED_TEXT = 5000
_PART_WIDTH = 40
_MAX_PATH_DEPTH = 8
"""A longer path is unreadable, and the paths along a chain take quadratic room."""

_Pair = tuple[int | None, int | None]


class Moment(NamedTuple):
    """A value as it was after a step."""

    value: Value
    step: int


class Element(NamedTuple):
    """One changed place. Its label is a path such as `[3][4]`, and is empty for a set's member."""

    label: str
    old: Moment
    new: Moment


class _DeepElement(Element):
    """Two objects that differ somewhere further in than a path goes."""

    __slots__ = ()


def moment_text(
    history: History, moment: Moment, limit: int | None, digits: int | None = None
) -> str | None:
    value = moment.value
    if type(value) is int:
        return str(value)
    return None if value is ABSENT else Writer(history, moment.step, digits).text(value, limit)


def elements_of(history: History, edit: Edit, path: str = "") -> Iterator[Element]:
    step, number, code, place, old, new = edit
    kind = history.objects[number].first.type
    if kind.base == "array":
        kind = history.contents(number, step).type

    def element(label: str, before: Value, after: Value) -> Element:
        return Element(path + label, Moment(before, step - 1), Moment(after, step))

    if code == RESET:
        yield element("", [number], [number])
    elif code == SPLICE:
        for offset, (before, after) in enumerate(zip_longest(old, new, fillvalue=ABSENT)):
            if len(old) != len(new) or not identical(before, after):
                yield element(index_label(kind, place + offset), before, after)
    elif type(place) is str:
        yield element(f".{visible(place)}", old, new)
    elif type(old) is tuple or type(new) is tuple:
        key = (old if type(old) is tuple else new)[0]
        before, after = (pair[1] if type(pair) is tuple else ABSENT for pair in (old, new))
        yield element(key_label(history, key, step), before, after)
    else:
        yield element("" if kind.base in SETS else index_label(kind, place), old, new)


def identical(one: Value, other: Value) -> bool:
    """The same as written: `1`, `1.0` and `True` are three values."""
    return (
        type(one) is type(other)
        and one == other
        and (type(one) is not list or repr(one) == repr(other))
    )


def compare(history: History, old: Moment, new: Moment) -> Iterator[Element]:
    """The places at which two values read differently, in order."""
    return _compare(history, Element("", old, new), 0, set())


def _compare(history: History, place: Element, depth: int, seen: set[_Pair]) -> Iterator[Element]:
    label, old, new = place
    numbers = number_of(old.value), number_of(new.value)
    if None in numbers:
        if not identical(old.value, new.value):
            yield place
    elif depth == _MAX_PATH_DEPTH:
        if _nearest_difference(history, old, new, seen):
            yield _DeepElement(*place)
    elif numbers not in seen:
        seen.add(numbers)
        inside = _paired(history, label, old, new)
        if inside is None:
            yield place
        for path, before, after in inside or ():
            if number_of(before) is not None or not identical(before, after):
                member = Element(path, Moment(before, old.step), Moment(after, new.step))
                yield from _compare(history, member, depth + 1, seen)


def _nearest_difference(
    history: History, old: Moment, new: Moment, seen: set[_Pair]
) -> tuple[Value, Value] | None:
    """Two parts that differ, found without walking to the end of a chain where that can be helped.

    An object's plain members are compared before the objects inside it. And if one value leads to
    an object that the other has already passed, it is the same chain grown or shortened.
    """
    is_unedited = not history.edits_between(*sorted((old.step, new.step)))
    pending = [iter([(old.value, new.value)])]
    route: list[_Pair] = []
    old_route: set[int | None] = set()
    new_route: set[int | None] = set()
    while pending:
        for before, after in pending[-1]:
            numbers = before[0], after[0]
            if numbers in seen or (is_unedited and before == after):
                continue
            if before != after and (before[0] in new_route or after[0] in old_route):
                return before, after
            seen.add(numbers)
            inside = _paired(history, "", Moment(before, old.step), Moment(after, new.step))
            if inside is None:
                return before, after
            objects = []
            for _, one, other in inside:
                if number_of(one) is not None and number_of(other) is not None:
                    objects.append((one, other))
                elif not identical(one, other):
                    return one, other
            pending.append(iter(objects))
            route.append(numbers)
            old_route.add(before[0])
            new_route.add(after[0])
            break
        else:
            pending.pop()
            if route:
                left = route.pop()
                old_route.discard(left[0])
                new_route.discard(left[1])
    return None


def _paired(
    history: History, path: str, old: Moment, new: Moment
) -> Iterator[tuple[str, Value, Value]] | None:
    """The two objects' members side by side; None if they cannot be lined up."""
    before = history.contents(old.value[0], old.step)
    if old.value == new.value:
        before = before.copy()
    after = history.contents(new.value[0], new.step)
    if before.type != after.type:
        return None
    if before.type.base == "str":
        sizes_agree = history.size(*old) == history.size(*new)
        same = sizes_agree and history.string(old.value[0]) == history.string(new.value[0])
        return iter(()) if same else None
    if before.type.base in SETS:
        texts = (
            {Writer(history, step).text(member, 500): member for member in contents.items.values()}
            for contents, step in ((before, old.step), (after, new.step))
        )
        had, has = texts
        gone = ((path, member, ABSENT) for text, member in had.items() if text not in has)
        return iter([*gone, *((path, ABSENT, has[text]) for text in has if text not in had)])
    return _side_by_side(
        path, members(history, before, old.step), members(history, after, new.step)
    )


def _side_by_side(
    path: str, before: Iterator[tuple[str, Value]], after: Iterator[tuple[str, Value]]
) -> Iterator[tuple[str, Value, Value]]:
    missing: Any = "", ABSENT
    for (old_label, old), (new_label, new) in zip_longest(before, after, fillvalue=missing):
        if old_label == new_label:
            yield path + old_label, old, new
        else:
            yield path + old_label, old, ABSENT
            yield path + new_label, ABSENT, new


def differ(history: History, old: Moment, new: Moment) -> bool:
    if type(old.value) is not list or type(new.value) is not list:
        return not identical(old.value, new.value)
    if history.size(*old) != history.size(*new):
        return True
    return next(compare(history, old, new), None) is not None


def contrast(
    history: History, old: Moment, new: Moment, limit: int, digits: int | None
) -> list[str]:
    """Two different values, each within a limit, and shortened so that they still differ."""
    for places in (digits, 8, 12, None) if digits else (None,):
        texts = [moment_text(history, each, limit, places) or "" for each in (old, new)]
        if texts[0] != texts[1]:
            return texts
        if is_cut(texts[0]):
            break
    if isinstance(next(compare(history, old, new), None), _DeepElement):
        return _contrast_within(history, old, new, limit)
    strings = all(number_of(each.value) in history.text_lengths for each in (old, new))
    whole = [
        history.string(each.value[0])
        if strings
        else moment_text(history, each, _SEARCHED_TEXT) or ""
        for each in (old, new)
    ]
    start = max(common_length(*whole) - limit // 3, 0)
    stop = start + max(limit - 4, 4)
    windows = (MORE * bool(start) + text[start:stop] + MORE * (len(text) > stop) for text in whole)
    return [repr(window) if strings else window for window in windows]


def _contrast_within(history: History, old: Moment, new: Moment, limit: int) -> list[str]:
    """Deeply nested values begin with the same brackets, so a part that differs stands for them."""
    parts = _nearest_difference(history, old, new, set()) or (old.value, new.value)
    texts = (
        moment_text(history, Moment(part, whole.step), min(max(limit - 2, 4), _PART_WIDTH))
        for part, whole in zip(parts, (old, new), strict=True)
    )
    return [f"{MORE}{text or ''}{MORE}" for text in texts]


def common_length(one: str, other: str) -> int:
    low, high = 0, min(len(one), len(other))
    if one.startswith(other) or other.startswith(one):
        return high
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if one[low:middle] == other[low:middle] else (low, middle - 1)
    return low
