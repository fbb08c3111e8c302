"""Choosing the names under which changes are shown."""

from operator import attrgetter

from tracer.replay.changes.variables import VariableChange, follow
from tracer.replay.values.instances import Instance
from tracer.trace.history import Call


def under_nearest_names(changes: list[VariableChange], call: Call) -> list[VariableChange]:
    """Each edited object once, and an instance attribute by attribute.

    At a single step, two names of one call are both kept, since that is how aliasing shows.
    """
    spare = _spare_owners(changes, call)
    split = [
        each for change in changes if change.name not in spare for each in _by_attribute(change)
    ]
    nearest: dict[int | None, VariableChange] = {}
    for change in split:
        if change.last and _keeps_its_object(change):
            rival = nearest.setdefault(change.last.identity, change)
            if _distance(change, call) < _distance(rival, call):
                nearest[change.last.identity] = change

    def is_shown(change: VariableChange) -> bool:
        best = nearest.get(change.last.identity) if change.last else None
        if best is None or best is change or not _keeps_its_object(change):
            return True
        is_step = change.interval.last - change.interval.before == 1
        return is_step and _distance(change, call) == _distance(best, call)

    return sorted(filter(is_shown, split), key=attrgetter("first_step"))


def _spare_owners(changes: list[VariableChange], call: Call) -> set[str]:
    """The variables whose instance a nearer one holds too."""
    owners = [
        each for each in changes if isinstance(each.last, Instance) and _keeps_its_object(each)
    ]
    seen, spare = set[int | None](), set[str]()
    for change in sorted(owners, key=lambda each: _distance(each, call)):
        assert change.last
        if change.last.identity in seen:
            spare.add(change.name)
        seen.add(change.last.identity)
    return spare


def _distance(change: VariableChange, call: Call) -> tuple[bool, bool]:
    """A call's own variables are nearer than globals, and a variable nearer than an attribute."""
    return change.subject.scope is not call, bool(change.subject.attribute)


def _keeps_its_object(change: VariableChange) -> bool:
    interval = change.interval
    binds = change.subject.binds(interval.history, interval.before, interval.last)
    return change.how == "edited" and not binds


def _by_attribute(change: VariableChange) -> list[VariableChange]:
    first, last = change.values[0], change.last
    if not (isinstance(first, Instance) and isinstance(last, Instance)):
        return [change]
    if first.type != last.type or not _keeps_its_object(change):
        return [change]
    subjects = (change.subject.of_attribute(name, last) for name in first.fields() | last.fields())
    followed = (follow(change.interval, subject) for subject in subjects)
    return [each for each in followed if each and not each.stays] or [change]
