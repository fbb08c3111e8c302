"""What an object holds, in the log's own encoding, and the edits that change it."""

from collections import deque
from enum import Enum
from typing import Any, TypeAlias

from msgspec import Struct

from tracer.trace.format import ObjectType
from tracer.trace.records import APPEND, PUT, REMOVE, REMOVE_FIELD, SET, SET_FIELD, SPLICE


class Absent(Enum):
    """The lack of a value. None will not do, as it is a value."""

    ABSENT = "absent"


ABSENT = Absent.ABSENT
MAPPINGS = frozenset({"dict", "defaultdict", "Counter", "OrderedDict"})
SETS = frozenset({"set", "frozenset"})

Stored: TypeAlias = int | float | str | bool | list[Any] | None
"""A value as the log writes it. Outside this package, only `replay.values` looks into one."""
Place: TypeAlias = int | str
"""Where something is in an object: an index, the slot of a member or a key, or a field's name."""

_NO_FIELDS: dict[str, Stored] = {}
"""Shared by the many objects that have none; an object is copied before its first edit."""


class Edit(Struct, gc=False):
    """One record that changed an object, or gave an item the value that it had.

    `old` and `new` are stored values, or ABSENT. In a dict they are pairs of key and value, in a
    splice lists of items, and a reset's `new` is the Contents.
    """

    step: int
    number: int
    code: int
    place: Any
    old: Any
    new: Any


class Contents:
    """`items` is a sequence, or a dict from slots to members or to pairs of key and value."""

    __slots__ = ("fields", "items", "type")

    def __init__(self, kind: ObjectType, items: Any, fields: dict[str, Stored]) -> None:
        self.type, self.items, self.fields = kind, items, fields

    def copy(self) -> "Contents":
        return Contents(self.type, self.items.copy(), self.fields.copy())

    def apply(self, edit: Edit) -> None:
        code, place, new, items = edit.code, edit.place, edit.new, self.items
        if code in (SET, PUT):
            items[place] = new
        elif code == APPEND:
            if type(items) is dict:
                items[place] = new
            else:
                items.append(new)
        elif code == REMOVE:
            del items[place]
        elif code == SPLICE:
            self._splice(place, len(edit.old), new)
        elif code == SET_FIELD:
            self.fields[place] = new
        elif code == REMOVE_FIELD:
            del self.fields[place]
        else:
            self.type, self.items, self.fields = new.type, new.items.copy(), new.fields.copy()

    def undo(self, edit: Edit) -> bool:
        """Take back the latest edit; or say False, where that would lose the order of things."""
        code, place, old, items = edit.code, edit.place, edit.old, self.items
        if code == SET:
            items[place] = old
        elif code in (APPEND, PUT):
            del items[place]
        elif code == SPLICE:
            self._splice(place, len(edit.new), old)
        elif code == REMOVE and type(items) is not dict:
            items.insert(place, old)
        elif code == SET_FIELD and old is ABSENT:
            del self.fields[place]
        elif code == SET_FIELD:
            self.fields[place] = old
        else:
            return False
        return True

    def _splice(self, start: int, count: int, new: list[Stored]) -> None:
        items = self.items
        if type(items) is list:
            items[start : start + count] = new
            return
        items.rotate(-start)
        for _ in range(count):
            items.popleft()
        items.extendleft(reversed(new))
        items.rotate(start)


def make_contents(kind: ObjectType, items: list[Stored], fields: list[Any]) -> Contents:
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
