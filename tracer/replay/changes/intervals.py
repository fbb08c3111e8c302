"""Some steps in a row, and the objects that their edits can have affected."""

from functools import cached_property
from typing import NamedTuple

from tracer.replay.values.containers import Container, view_object
from tracer.replay.values.holders import MAX_SEARCH, holders_of
from tracer.trace.contents import Place
from tracer.trace.history import History


class _Affected(NamedTuple):
    """The edited objects, and all that ever held one of them, directly or not."""

    inside: dict[int, dict[int, list[Place]]]
    """For each of those: the others that it has held, and where."""
    is_complete: bool


class Interval:
    """The steps after `before` and up to `last`.

    It works upwards from the edits, so that no search for a change enters untouched data.
    """

    def __init__(
        self, history: History, before: int, last: int, whole: "Interval | None" = None
    ) -> None:
        self.history, self.before, self.last, self._whole = history, before, last, whole
        self.has_edits = history.has_edits_between(before, last)

    def part(self, before: int, last: int) -> "Interval":
        """A shorter one within it, which shares its search."""
        if (before, last) == (self.before, self.last):
            return self
        return Interval(self.history, before, last, self._whole or self)

    @cached_property
    def _affected(self) -> _Affected:
        if self._whole:
            return self._whole._affected
        frontier = list(self.history.edited_between(self.before, self.last))
        inside: dict[int, dict[int, list[Place]]] = {identity: {} for identity in frontier}
        most, is_complete = 4 * len(frontier) + MAX_SEARCH, True
        for identity in frontier:
            if len(inside) > most:
                return _Affected(inside, False)
            holders = holders_of(self.history, identity, self.last)
            is_complete = is_complete and holders.is_complete
            for holder, places in holders.found.items():
                if holder not in inside:
                    inside[holder] = {}
                    frontier.append(holder)
                inside[holder][identity] = places
        return _Affected(inside, is_complete)

    @property
    def is_fully_searched(self) -> bool:
        """False if some object that holds an edited one may have been missed."""
        return not self.has_edits or self._affected.is_complete

    def affects(self, identity: int | None) -> bool:
        """Whether the search from the edits came upon this object."""
        return self.has_edits and identity is not None and identity in self._affected.inside

    def affected_inside(self, holder: Container) -> dict[int, list[Place]]:
        """The affected objects that one has ever held, each with the places where it did."""
        return self._affected.inside.get(holder.identity, {})

    def next_edit_within(self, value: Container) -> int | None:
        """The first step after the value's own that edits it, or an object that it leads to."""
        found, seen, earliest = [value], {value.identity}, self.last + 1
        for each in found:
            step = self.history.objects[each.identity].next_edit(value.step)
            earliest = min(earliest, step or earliest)
            for identity, hints in self.affected_inside(each).items():
                if identity not in seen and next(each.find(identity, hints), None):
                    seen.add(identity)
                    inner = view_object(self.history, identity, value.step)
                    if isinstance(inner, Container):
                        found.append(inner)
        return earliest if earliest <= self.last else None
