"""Entries for `array.array`."""

from __future__ import annotations

from _operator import ne
from itertools import compress, count

from tracer.recorder.child.objects import classes
from tracer.recorder.child.objects.elements import unreadable
from tracer.recorder.child.objects.sequences import ListEntry

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class TypedArrayEntry(ListEntry):
    """An `array.array`. It makes its items anew each time, so their identity says nothing."""

    __slots__ = ()

    def type_index(self, target: Any) -> int:
        return self.table.layouts.type_index("array", "list", target.typecode)

    def sync_items(self, target: Any) -> None:
        """The bytes tell which stretch has changed, far sooner than the items would."""
        self.table.room.check_count(len(target) - len(self.shadow))
        recorded = target[:0]  # The constructor warns of some type codes.
        try:
            recorded.fromlist(self.shadow)
        except TypeError:  # An item could not be read.
            super().sync_items(target)
            return
        old, new, width = recorded.tobytes(), target.tobytes(), target.itemsize
        if old != new:
            head = _common_length(old, new) // width
            tail = _common_length(old[head * width :][::-1], new[head * width :][::-1]) // width
            changed = typed_array_items(target[head : len(target) - tail])
            self.replace(head, len(recorded) - tail, changed)

    def called(self, method: str, key: object) -> None:
        if method in ("append", "extend", "pop") or (method == "insert" and type(key) is int):
            super().called(method, key)
        else:
            self.touched()

    def given_to(self, function: str) -> None:
        self.touched()


def _common_length(one: bytes, other: bytes) -> int:
    return next(compress(count(), map(ne, one, other)), min(len(one), len(other)))


def typed_array_items(target: object) -> list[object]:
    """The items of an `array.array`, with its bytes for any that is beyond Unicode."""
    builtin: Any = next(filter(_is_typed_array, classes.mro_of(type(target))))
    try:
        return list(builtin.__iter__(target))
    except (ValueError, SystemError):
        whole = builtin.__getitem__(target, slice(None))
        if len(whole) == 1:
            return [unreadable(whole.tobytes())]
        middle = len(whole) // 2
        return typed_array_items(whole[:middle]) + typed_array_items(whole[middle:])


def _is_typed_array(kind: type) -> bool:
    return classes.full_name(kind) == "array.array"
