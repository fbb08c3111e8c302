"""Whether two values are the same: one from the start of an interval, and one from its end."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from tracer.replay.changes.intervals import Interval
from tracer.replay.values.containers import Container
from tracer.replay.values.holders import holds_large_value
from tracer.replay.values.value import Value

Likeness = Literal["same", "different", "unknown"]


class _Descent(NamedTuple):
    """Two objects that are being compared, and the pairs inside them that are still to be."""

    old: int | None
    new: int | None
    pending: Iterator[tuple[Container, Container]]


def likeness(interval: Interval, old: Value, new: Value) -> Likeness:
    """Built-in data is the same if it reads the same. Instances must be one object, too.

    An object's plain parts are compared before the objects inside it. And if one side leads to an
    object that the other has already passed, it is one chain, grown or shortened.
    """
    if not (isinstance(old, Container) and isinstance(new, Container)):
        return _plain_likeness(old, new)
    found: Likeness = "same"
    seen: set[tuple[int, int]] = set()
    old_route, new_route = set[int | None](), set[int | None]()
    levels = [_Descent(None, None, iter([(old, new)]))]
    while levels:
        for one, other in levels[-1].pending:
            if (one.identity, other.identity) in seen:
                continue
            seen.add((one.identity, other.identity))
            if one.identity != other.identity:
                if one.is_individual or one.identity in new_route or other.identity in old_route:
                    return "different"
            elif interval.is_fully_searched and not interval.affects(one.identity):
                found = "unknown" if holds_large_value(other) else found
                continue
            own, objects = _shallow_likeness(one, other)
            if own == "different":
                return own
            found = own if own == "unknown" else found
            levels.append(_Descent(one.identity, other.identity, iter(objects)))
            old_route.add(one.identity)
            new_route.add(other.identity)
            break
        else:
            left = levels.pop()
            old_route.discard(left.old)
            new_route.discard(left.new)
    return found


def _plain_likeness(old: Value, new: Value) -> Likeness:
    is_other_text = old.kind == "text" and old.size != new.size  # Cheaper than reading both.
    if old.kind != new.kind or is_other_text or old.fingerprint() != new.fingerprint():
        return "different"
    return "same" if new.is_recorded else "unknown"


def _shallow_likeness(
    old: Container, new: Container
) -> tuple[Likeness, list[tuple[Container, Container]]]:
    """That of their plain parts; and the objects in them, which remain to be compared."""
    parts = old.counterparts(new) if (old.type, old.size) == (new.type, new.size) else None
    if parts is None:
        return "different", []
    found: Likeness = "same" if new.is_recorded else "unknown"
    objects = []
    for _, one, other in parts:
        if isinstance(one, Container) and isinstance(other, Container):
            objects.append((one, other))
        elif (plain := _plain_likeness(one, other)) == "different":
            return plain, []
        elif plain == "unknown":
            found = plain
    return found, objects
