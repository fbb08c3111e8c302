"""Which objects hold which: upwards to the variables that reach one, and downwards from a value."""

from bisect import bisect_right
from collections.abc import Iterator
from operator import itemgetter
from typing import NamedTuple

from tracer.replay.values.containers import Container, view_object
from tracer.replay.values.value import NamedPath, Value, ValuePath
from tracer.trace.contents import Place
from tracer.trace.history import History

MAX_SEARCH = 400
"""How many objects a search follows, so that a step costs the same beside any structure."""
_FEW = 24
_SEARCHED_ITEMS = 5000


class Holders(NamedTuple):
    """The objects that one was put in, latest first, each with the places there."""

    found: dict[int, list[Place]]
    is_complete: bool


def holders_of(history: History, identity: int, step: int) -> Holders:
    """Up to a step. A much-shared object is looked for where it was put last, and put first."""
    every = history.objects[identity].holders
    stop = bisect_right(every, step, key=itemgetter(0))
    is_complete = stop <= _SEARCHED_ITEMS
    holdings = every[:stop] if is_complete else every[:_FEW] + every[stop - _FEW : stop]
    found: dict[int, list[Place]] = {}
    for holder, place in dict.fromkeys(map(itemgetter(1, 2), reversed(holdings))):
        found.setdefault(holder, []).append(place)
    if len(found) > MAX_SEARCH:
        holders = list(found.items())
        return Holders(dict(holders[:_FEW] + holders[-_FEW:]), False)
    return Holders(found, is_complete)


def names_by_identity(variables: dict[str, Value]) -> dict[int, list[str]]:
    names: dict[int, list[str]] = {}
    for name, value in variables.items():
        if value.identity is not None:
            names.setdefault(value.identity, []).append(name)
    return names


def paths_to(
    history: History, identity: int, step: int, names: dict[int, list[str]]
) -> Iterator[NamedPath]:
    """Each of these variables that reaches an object after a step, nearest first."""
    frontier: list[tuple[int, ValuePath]] = [(identity, ())]
    seen = {identity}
    for current, path in frontier:
        yield from (NamedPath(name, path) for name in names.get(current, ()))
        if len(seen) >= MAX_SEARCH:
            continue
        for number, hints in holders_of(history, current, step).found.items():
            holder = None if number in seen else view_object(history, number, step)
            if not isinstance(holder, Container):
                continue
            if found := next(holder.find(current, hints), None):
                seen.add(number)
                frontier.append((number, (found.selector, *path)))


class Inside(NamedTuple):
    """A value's own object, and those that it leads to."""

    objects: list[Container]
    is_complete: bool


def objects_inside(value: Value, most: int = MAX_SEARCH) -> Inside:
    found = [value] if isinstance(value, Container) else []
    seen, is_complete = {value.identity}, True
    for each in found:
        is_complete = is_complete and each.size <= _SEARCHED_ITEMS
        for identity in each.held_objects(_SEARCHED_ITEMS):
            if identity not in seen:
                if len(seen) >= most:
                    return Inside(found, False)
                seen.add(identity)
                if isinstance(inner := view_object(each.history, identity, each.step), Container):
                    found.append(inner)
    return Inside(found, is_complete)


def holds_large_value(value: Value) -> bool:
    """Whether it was too large to keep, or holds such a value."""
    if not (isinstance(value, Container) and value.history.has_large_values):
        return False
    return any(each.kind == "large" for each in objects_inside(value).objects)
