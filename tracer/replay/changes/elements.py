"""The places at which one object, or those inside it, changed over an interval.

Each is found by holding the state before to the state after, so it is true of the interval as a
whole, however many edits came between. The edits only say where to look.
"""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from msgspec import Struct

from tracer.replay.changes.intervals import Interval
from tracer.replay.changes.likeness import Likeness, likeness
from tracer.replay.values.containers import Container, Location, view_object
from tracer.replay.values.holders import holds_large_value, objects_inside
from tracer.replay.values.value import DictKey, Index, Value, ValuePath
from tracer.trace.alignment import Alignment
from tracer.trace.contents import Place


class ElementChange(Struct):
    """One changed place. `old` is None for what came, and `new` for what went."""

    path: ValuePath
    """It leads to `new` in the state after. For what went, its last part is from before."""
    old: Value | None
    new: Value | None
    owner: int | None = None
    place: Place | None = None
    """Where `new` is in the object `owner`."""
    is_shifted: bool = False
    """Items came or went ahead of it, so the path led somewhere else before."""
    is_put_back: bool = False
    """A key was taken out and put in again with the same value, which moves it to the end."""


class _Visit(NamedTuple):
    """An object, and the way to it from the value at which the search began."""

    value: Container
    holder: "_Visit | None" = None
    location: Location | None = None
    is_shifted: bool = False

    def path(self) -> ValuePath:
        selectors, visit = [], self
        while visit.holder and visit.location:
            selectors.append(visit.location.selector)
            visit = visit.holder
        return tuple(reversed(selectors))


def element_changes(
    interval: Interval, value: Container, within: bool = True
) -> Iterator[ElementChange]:
    """Nearest first. The value is the object at the end; unless `within`, only its own count."""
    visits, seen = [_Visit(value)], {value.identity}
    for visit in visits:
        new = visit.value
        old = new.at(interval.before)
        # Within an object that has shifted, no path would hold both before and after.
        alignment = new.align(old) if isinstance(old, Container) and not visit.is_shifted else None
        if alignment is None or not isinstance(old, Container):
            if likeness(interval, old, new) == "different":
                owner = visit.holder.value.identity if visit.holder else None
                place = visit.location.place if visit.location else None
                yield ElementChange(visit.path(), old, new, owner, place, visit.is_shifted)
            continue
        if alignment.may_cancel and likeness(interval, old, new) != "different":
            continue
        yield from _own_changes(interval, visit, old, alignment)
        affected = interval.affected_inside(new).items() if within else ()
        held = [(each, at) for each, hints in affected for at in new.find(each, hints)]
        for identity, location in held:
            place = None if identity in seen else alignment.earlier_place(location.place)
            if place is not None and old.holds_at(identity, place):
                seen.add(identity)
                inner = view_object(interval.history, identity, new.step)
                if isinstance(inner, Container):
                    visits.append(_Visit(inner, visit, location, place != location.place))


def _own_changes(
    interval: Interval, visit: _Visit, old: Container, alignment: Alignment
) -> Iterator[ElementChange]:
    new, pairs, count = visit.value, iter(alignment.pairs), 16
    # In batches, as each turn from one state to the other may replay the edits between them.
    while batch := list(islice(pairs, count)):
        count *= 8
        had = old.children_at([place for place, _ in batch])
        has = new.children_at([place for _, place in batch])
        for (old_place, place), before, after in zip(batch, had, has, strict=True):
            if (child := after or before) is None:
                continue
            is_put_back, has_moved = False, bool(before and after and old_place != place)
            if before and after and place is not None:
                is_in_line = alignment.earlier_place(place) == old_place
                if _is_unchanged(interval, before.value, after.value, is_in_line):
                    is_put_back = has_moved and isinstance(child.selector, DictKey)
                    if not is_put_back:
                        continue
            yield ElementChange(
                (*visit.path(), child.selector),
                before.value if before else None,
                after.value if after else None,
                new.identity,
                place if after else None,
                has_moved and isinstance(child.selector, Index),
                is_put_back,
            )


def _is_unchanged(interval: Interval, old: Value, new: Value, is_in_line: bool) -> bool:
    """An object that kept its place is searched in its turn, and so counts as unchanged here."""
    is_one_object = old.identity == new.identity
    if is_one_object and is_in_line and new.identity is not None:
        return True
    found = likeness(interval, old, new)
    return found == "same" or (found == "unknown" and is_one_object)


def compare(interval: Interval, old: Value | None, new: Value | None) -> Likeness:
    """What a variable held before, against what it holds after. None is for unbound."""
    if old is None or new is None:
        return "same" if old is new else "different"
    if not (isinstance(new, Container) and old.identity == new.identity):
        return likeness(interval, old, new)
    if interval.affects(new.identity) and next(element_changes(interval, new), None):
        return "different"
    if holds_large_value(new):
        return "unknown"
    if interval.is_fully_searched:
        return "same"
    return likeness(interval, old, new) if objects_inside(new).is_complete else "unknown"
