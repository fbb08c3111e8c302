"""The history of one object: its contents at any step."""

from bisect import bisect_right
from collections import deque
from operator import itemgetter
from typing import Any

from tracer.trace.format import ObjectType
from tracer.trace.records import APPEND, PUT, REMOVE, REMOVE_FIELD, SET, SET_FIELD, SPLICE

Value = Any
"""A value as the log writes it."""
Edit = tuple[int, int, int, Any, Any, Any]
"""Its step, the object's number, the record's code, the index, slot or field, the old and the new.
A dict's old and new are pairs of key and value, a splice's lists, and a reset's Contents."""

ABSENT: Any = type("Absent", (), {"__repr__": lambda _: "ABSENT"})()
MAPPINGS = frozenset({"dict", "defaultdict", "Counter", "OrderedDict"})
SETS = frozenset({"set", "frozenset"})
step_of = itemgetter(0)

_NEARBY_EDITS = 64
_NONE_YET: list[Any] = []
_NO_FIELDS: dict[str, Value] = {}
"""Shared by the many objects that have none; an object is copied before its first edit."""


def number_of(value: Value) -> int | None:
    """The object that a value refers to, if it does."""
    return value[0] if type(value) is list and type(value[0]) is int else None


class Contents:
    """`items` is a sequence, or a dict from slots to members or to pairs of key and value."""

    __slots__ = ("fields", "items", "type")

    def __init__(self, kind: ObjectType, items: Any, fields: dict[str, Value]) -> None:
        self.type, self.items, self.fields = kind, items, fields

    def copy(self) -> "Contents":
        return Contents(self.type, self.items.copy(), self.fields.copy())

    def apply(self, edit: Edit) -> None:
        _, _, code, key, old, new = edit
        items = self.items
        if code in (SET, PUT):
            items[key] = new
        elif code == APPEND:
            if type(items) is dict:
                items[key] = new
            else:
                items.append(new)
        elif code == REMOVE:
            del items[key]
        elif code == SPLICE:
            self._splice(key, len(old), new)
        elif code == SET_FIELD:
            self.fields[key] = new
        elif code == REMOVE_FIELD:
            del self.fields[key]
        else:
            self.type, self.items, self.fields = new.type, new.items.copy(), new.fields.copy()

    def _splice(self, start: int, count: int, new: list[Value]) -> None:
        items = self.items
        if type(items) is list:
            items[start : start + count] = new
            return
        items.rotate(-start)
        for _ in range(count):
            items.popleft()
        items.extendleft(reversed(new))
        items.rotate(start)


def make_contents(kind: ObjectType, items: list[Value], fields: list[Value]) -> Contents:
    held: Any = items
    if kind.base in MAPPINGS:
        held = dict(enumerate(zip(items[::2], items[1::2], strict=True)))
    elif kind.base in SETS:
        held = dict(enumerate(items))
    elif kind.base == "deque":
        held = deque(items)
    return Contents(
        kind, held, dict(zip(fields[::2], fields[1::2], strict=True)) if fields else _NO_FIELDS
    )


class ObjectHistory:
    __slots__ = (
        "checkpoints", "cursor", "cursor_edits", "edits", "first", "holders", "nearby",
        "next_slot", "until_checkpoint",
    )  # fmt: skip

    def __init__(self, first: Contents) -> None:
        self.first = self.cursor = first
        self.edits: list[Edit] = _NONE_YET
        self.holders: list[tuple[int, int, Any]] = []
        """Each time that it was put in an object: the step, that object, and the place there."""
        self.checkpoints: list[tuple[int, Contents]] = _NONE_YET
        """Copies of the contents after so many edits."""
        self.nearby: tuple[int, Contents] | None = None
        self.cursor_edits = self.until_checkpoint = 0
        self.next_slot = len(first.items)

    def checkpoint(self) -> None:
        """While indexing, before an edit: spaced so that copying costs four words an edit."""
        if not self.edits:
            self.edits, self.checkpoints = [], []
        self.checkpoints.append((len(self.edits), self.cursor))
        self.cursor = self.cursor.copy()
        self.until_checkpoint = 32 + (len(self.cursor.items) + len(self.cursor.fields)) // 4

    def at(self, step: int) -> Contents:
        """The contents after a step. They are lent, until this object is asked about another."""
        edits = self.edits
        if not edits or step < edits[0][0]:
            return self.first
        wanted = bisect_right(edits, step, key=step_of)
        if not 0 <= wanted - self.cursor_edits <= _NEARBY_EDITS:
            self._seek(wanted)
        self._advance(wanted)
        return self.cursor

    def _seek(self, wanted: int) -> None:
        done, contents = self.checkpoints[bisect_right(self.checkpoints, wanted, key=step_of) - 1]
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
            if edit[2] == SET:
                cursor.items[edit[3]] = edit[5]
            else:
                cursor.apply(edit)
        self.cursor_edits = wanted

    def edits_between(self, before: int, last: int) -> range:
        """The indexes of the edits made after one step and up to another."""
        return range(*(bisect_right(self.edits, step, key=step_of) for step in (before, last)))
