"""The history of one object: its contents at any step."""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import islice
from operator import attrgetter, itemgetter
from typing import Any, TypeAlias

from tracer.trace.contents import ABSENT, Contents, Edit, Place, Stored
from tracer.trace.format import ObjectType
from tracer.trace.records import SET

step_of = attrgetter("step")
Holding: TypeAlias = tuple[int, int, Place]
"""The step at which an object was put in another, the other's number, and the place there."""

_NEARBY_EDITS = 64
_NONE_YET: list[Any] = []


def edits_between(edits: list[Edit], before: int, last: int) -> range:
    """The indexes of those that were made after one step and up to another."""
    return range(bisect_right(edits, before, key=step_of), bisect_right(edits, last, key=step_of))


class ObjectHistory:
    """An object's first contents and its edits.

    One cursor moves back and forth over the edits, so that reading near the last step read costs
    the same however large the object is. The cursor is never handed out: readers get copies.
    """

    __slots__ = (
        "checkpoints", "cursor", "cursor_edits", "edits", "first", "holders", "nearby",
        "next_slot", "until_checkpoint", "was_reset",
    )  # fmt: skip

    def __init__(self, first: Contents) -> None:
        self.first = self.cursor = first
        self.edits: list[Edit] = _NONE_YET
        self.holders: list[Holding] = []
        self.checkpoints: list[tuple[int, Contents]] = _NONE_YET
        """Copies of the contents after so many edits."""
        self.nearby: tuple[int, Contents] | None = None
        self.cursor_edits = self.until_checkpoint = 0
        self.next_slot = len(first.items)
        self.was_reset = False

    def checkpoint(self) -> None:
        """While indexing, before an edit: spaced so that copying costs four words an edit."""
        if not self.edits:
            self.edits, self.checkpoints = [], []
        self.checkpoints.append((len(self.edits), self.cursor))
        self.cursor = self.cursor.copy()
        self.until_checkpoint = 32 + (len(self.cursor.items) + len(self.cursor.fields)) // 4

    def type_at(self, step: int) -> ObjectType:
        return self._at(step).type if self.was_reset else self.first.type

    def size_at(self, step: int) -> int:
        return len(self._at(step).items)

    def items_at(self, step: int, start: int, stop: int) -> list[Any]:
        """Some of its items, in order. A dict's are pairs of key and value."""
        items = self._at(step).items
        if type(items) is list:
            return items[start:stop]
        return list(islice(items.values() if type(items) is dict else items, start, stop))

    def slots_at(self, step: int, start: int, stop: int) -> list[int]:
        """The places of those items."""
        items = self._at(step).items
        return list(islice(items, start, stop) if type(items) is dict else range(start, stop))

    def fields_at(self, step: int) -> dict[str, Stored]:
        return self._at(step).fields.copy()

    def held_at(self, step: int, places: Iterable[Place | None]) -> list[Any]:
        """What is at each place, or ABSENT."""
        contents, found = self._at(step), list[Any]()
        items = contents.items
        for place in places:
            if isinstance(place, str):
                found.append(contents.fields.get(place, ABSENT))
            elif type(items) is dict:
                found.append(items.get(place, ABSENT))
            else:
                found.append(items[place] if place is not None and place < len(items) else ABSENT)
        return found

    def index_at(self, step: int, item: Stored) -> int | None:
        """Where a sequence has an item, if it does."""
        items = self._at(step).items
        try:
            return None if type(items) is dict else int(items.index(item))
        except ValueError:
            return None

    def edits_between(self, before: int, last: int) -> list[Edit]:
        span = edits_between(self.edits, before, last)
        return self.edits[span.start : span.stop]

    def next_edit(self, after: int) -> int | None:
        """The first later step that edits it."""
        index = bisect_right(self.edits, after, key=step_of)
        return self.edits[index].step if index < len(self.edits) else None

    def previous_edit(self, before: int) -> int | None:
        index = bisect_right(self.edits, before - 1, key=step_of)
        return self.edits[index - 1].step if index else None

    def _at(self, step: int) -> Contents:
        edits = self.edits
        if not edits or step < edits[0].step:
            return self.first
        done = self.cursor_edits
        is_behind = done < len(edits) and edits[done].step <= step
        if not is_behind and done and edits[done - 1].step <= step:
            return self.cursor
        wanted = bisect_right(edits, step, key=step_of)
        if 0 < done - wanted <= _NEARBY_EDITS:
            while self.cursor_edits > wanted and self.cursor.undo(edits[self.cursor_edits - 1]):
                self.cursor_edits -= 1
        if not 0 <= wanted - self.cursor_edits <= _NEARBY_EDITS:
            self._seek(wanted)
        self._advance(wanted)
        return self.cursor

    def _seek(self, wanted: int) -> None:
        latest = bisect_right(self.checkpoints, wanted, key=itemgetter(0)) - 1
        done, contents = self.checkpoints[latest]
        if self.nearby and done <= self.nearby[0] <= wanted:
            done, contents = self.nearby
        if not done <= self.cursor_edits <= wanted:
            self.cursor, self.cursor_edits = contents.copy(), done
        if wanted - self.cursor_edits > 16 * _NEARBY_EDITS:
            # Stepping back from here should not start at the checkpoint every time.
            self._advance(wanted - 8 * _NEARBY_EDITS)
            self.nearby = self.cursor_edits, self.cursor.copy()

    def _advance(self, wanted: int) -> None:
        cursor = self.cursor
        for edit in self.edits[self.cursor_edits : wanted]:
            if edit.code == SET:
                cursor.items[edit.place] = edit.new
            else:
                cursor.apply(edit)
        self.cursor_edits = wanted
