"""Entries for values that are too large to keep: only the type and the size are recorded."""

from __future__ import annotations

from tracer.recorder.child.objects import classes
from tracer.recorder.child.objects.arrays import IN_PLACE_METHODS, MaskedArrayEntry
from tracer.recorder.child.objects.conditions import NoShortcut
from tracer.recorder.child.objects.entries import UNKNOWN, Entry
from tracer.recorder.child.objects.sizes import FEW_ITEMS, LONG_BYTES
from tracer.recorder.child.objects.texts import BytesEntry
from tracer.recorder.child.objects.values import MAX_INTEGER_BITS, valid_text
from tracer.trace.records import LARGE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from tracer.recorder.child.journal import Encoded

_UNITS = {id(str): "characters", id(bytes): "bytes", id(bytearray): "bytes"}


def entry_for_long_leaf(value: object) -> type[Entry] | None:
    """For a value that is usually written as text, with no entry."""
    if type(value) is int and value.bit_length() > MAX_INTEGER_BITS:
        return LargeEntry
    return BytesEntry if type(value) is bytes and len(value) > LONG_BYTES else None


class LargeEntry(Entry):
    """A write changes at most its size, and any smaller arrays that share its memory."""

    __slots__ = ("text",)
    text: str

    def _measure(self, target: object) -> tuple[int, str]:
        """How many items it has, and that in words."""
        if type(target) is int:
            return target.bit_length(), f"{target.bit_length():,} bits"
        if self.layout.base == "array":
            array = self.layout.plain_array(target)
            return array.size, f"{array.size:,} items, shape {array.shape}, {array.dtype}"
        builtin: Any = bytes if type(target) is bytes else self.layout.builtin
        count = builtin.__len__(target)
        return count, f"{count:,} {_UNITS.get(id(builtin), 'items')}"

    def snapshot(self, target: object) -> tuple[int, list[Encoded], list[Encoded]]:
        count, self.text = self._measure(target)
        self.shadow, self.table.new_weight = (), self.table.new_weight + count
        if self.layout.base == "array":
            array = self.layout.plain_array(target)
            self.table.families.join(self, array, is_masked=False, is_compared=False)
        if self.layout.base == "defaultdict":
            self.table.conditions.set("has_unseen_writers")  # Reading it may change its size.
        name = valid_text(classes.name_of(type(target)).replace("ndarray", "array"))
        kind = self.table.layouts.type_index(name, "scalar", LARGE)
        return kind, [["opaque", f"<{name}: {self.text}>"]], []

    def sync(self, target: object) -> None:
        count, text = self._measure(target)
        if text == self.text:
            return
        if count <= FEW_ITEMS:
            self.table.replace(self, self.layout.entry_class, target).reset(target)
        else:
            weight = self.table.new_weight
            self.reset(target)
            self.table.new_weight = weight  # It is the same memory.

    def attribute(self, name: str) -> object:
        raise NoShortcut

    def stored_attribute(self, name: str) -> object:
        raise NoShortcut

    def stored(self, key: object) -> object:
        self.touched()
        if self.layout.base in ("array", "bytearray"):
            return None  # Its items are numbers, which no operator changes in place.
        if type(self.target) is list and type(key) is int:
            return self.target[key]
        return UNKNOWN

    def called(self, method: str, key: object) -> None:
        if self.layout.base == "array" and method not in IN_PLACE_METHODS:
            raise NoShortcut  # It may have been given another array to write to.
        self.touched()

    def touched(self) -> None:
        if self.layout.overrides_items:
            raise NoShortcut
        if self.layout.base != "array":
            self.sync(self.target)
        elif self.target.dtype.hasobject or self.layout.entry_class is MaskedArrayEntry:
            raise NoShortcut  # A write may reach its items, or its mask.
        else:
            self.table.families.sync_with_relatives(self)
