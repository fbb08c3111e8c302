"""Entries for NumPy arrays. NumPy is never imported here: the arrays bring their own methods."""

from __future__ import annotations

from tracer.recorder.child.objects import memory
from tracer.recorder.child.objects.conditions import NoShortcut
from tracer.recorder.child.objects.elements import differences, either, items_of, under_mask
from tracer.recorder.child.objects.entries import Entry
from tracer.recorder.child.objects.sizes import FEW_ITEMS, are_scattered, sample_of
from tracer.trace.records import SET, SPLICE, WRAPPER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from tracer.recorder.child.journal import Encoded
    from tracer.recorder.child.objects.elements import NumpyArray

IN_PLACE_METHODS = ("fill", "sort", "put", "partition")
"""An array's methods that write to it, and to nothing else."""
_WORK_OF_AN_ARRAY = 250


class ArrayEntry(Entry):
    """The shadow is a flat copy. An array whose memory has gone is recorded as its type alone."""

    __slots__ = ("dtype", "is_readable", "shape")
    dtype: Any
    shape: tuple[int, ...]
    is_readable: bool

    def snapshot_items(self, target: object) -> list[Encoded]:
        array, table = self.layout.plain_array(target), self.table
        is_readable = memory.is_readable(array)
        if is_readable and array.size > FEW_ITEMS:
            table.room.check_count(array.size)
            table.room.take_items(items_of(sample_of(array.flat)), array.size)
        table.families.join(self, array, isinstance(self, MaskedArrayEntry), is_compared=True)
        self.dtype, self.shape, self.is_readable = array.dtype, array.shape, is_readable
        if not is_readable:
            self.shadow = []
            return [["opaque", f"<{self.layout.name}>"]]
        self.shadow = array.flatten()
        items = self._items(self.shadow, 0, array.size)
        if array.dtype.hasobject:
            table.conditions.set("writes_may_spread")  # Its operators call those of its items.
            self.shadow = items if table.holding else table.stand_ins(items)
        return table.encode_with_room(items)

    def _items(self, flat: NumpyArray, start: int, stop: int) -> list[object]:
        return items_of(flat[start:stop])

    def type_index(self, target: object) -> int:
        layouts, name = self.table.layouts, self.layout.name
        if not self.is_readable:
            return layouts.type_index(name, "scalar", WRAPPER)
        return layouts.type_index(name, "array", str(self.dtype), self.shape)

    def work(self) -> int:
        return _WORK_OF_AN_ARRAY + len(self.shadow) // 4

    def sync_items(self, target: object) -> None:
        self._compare(target, None)

    def _compare(self, target: object, known_changes: NumpyArray | None) -> None:
        array, table = self.layout.plain_array(target), self.table
        is_readable = memory.is_readable(array)
        if (array.dtype, array.shape, is_readable) != (self.dtype, self.shape, self.is_readable):
            self.reset(target)
        elif not is_readable:
            return
        elif array.dtype.hasobject:
            items = self._items(array.ravel(), 0, array.size)
            if table.count_same(self.shadow, items) < array.size:
                self.reset(target)
        else:
            flat = array.ravel()
            differs = either(differences(flat, self.shadow), known_changes)
            if differs is not None and len(changed := differs.nonzero()[0]):
                self._record(flat, changed)

    def _record(self, flat: NumpyArray, changed: NumpyArray) -> None:
        table, start, stop = self.table, int(changed[0]), int(changed[-1]) + 1
        scattered = are_scattered(len(changed), stop - start)
        if len(changed) > FEW_ITEMS:
            sample = items_of(flat[sample_of(changed)])
            if scattered:
                table.room.take_edits(sample, len(changed))
            else:
                table.room.take_items(sample, stop - start)
        self.shadow[start:stop] = flat[start:stop]
        if scattered:
            for index in changed.tolist():
                self._write_item(index)
        else:
            items = table.encode_with_room(self._items(self.shadow, start, stop))
            table.write((SPLICE, self.number, start, stop - start, items))

    def _write_item(self, index: int) -> None:
        [item] = self._items(self.shadow, index, index + 1)
        self.table.write((SET, self.number, index, self.table.encode_item(item)))

    def held(self) -> list[object]:
        return self.shadow if self.dtype.hasobject else []

    def release(self) -> None:
        super().release()
        if self.dtype.hasobject:
            self.shadow = self.table.stand_ins(self.shadow)

    def _flat_index(self, key: object) -> int | None:
        """The place of one element, for a key that has an integer for every axis."""
        indexes = key if type(key) is tuple else (key,)
        if len(indexes) != len(self.shape) or self.layout.overrides_items or not self.is_readable:
            return None
        place = 0
        for index, length in zip(indexes, self.shape, strict=True):
            if type(index) is not int or not -length <= index < length:
                return None
            place = place * length + index % length
        return place

    def item(self, key: object) -> object:
        place = self._flat_index(key)
        if place is None or self.dtype.kind not in "iu":
            raise NoShortcut
        return self.shadow[place]

    def stored(self, key: object) -> object:
        place = self._flat_index(key)
        # In an array that is not contiguous, one element may stand at several places.
        if place is not None and self.table.families.is_alone(self) and self.target.flags.forc:
            self.shadow[place] = self.target[key]
            self._write_item(place)
        else:
            self.touched()
        return None

    def attribute(self, name: str) -> object:
        raise NoShortcut

    def called(self, method: str, key: object) -> None:
        if method not in IN_PLACE_METHODS:
            raise NoShortcut  # It may have been given another array to write to.
        self.touched()

    def touched(self) -> None:
        self.table.families.sync_with_relatives(self)


class MaskedArrayEntry(ArrayEntry):
    """Masked elements read as `--`. A write has no shortcut, as the mask may be another array."""

    __slots__ = ("mask",)
    mask: NumpyArray
    """A flat copy. A record has a mask for each field."""

    def _read_mask(self, target: object) -> NumpyArray:
        array = self.layout.plain_array(target)
        ndarray, mask = type(array), object.__getattribute__(target, "__dict__").get("_mask")
        if issubclass(type(mask), ndarray):
            mask = ndarray.view(mask, type=ndarray)
            if mask.size == array.size and memory.is_readable(mask):
                return mask.flatten()
        nothing_masked = ndarray(array.size, bool)
        nothing_masked.fill(False)
        return nothing_masked

    def snapshot_items(self, target: object) -> list[Encoded]:
        self.mask = self._read_mask(target)
        return super().snapshot_items(target)

    def _items(self, flat: NumpyArray, start: int, stop: int) -> list[object]:
        items, mask = items_of(flat[start:stop]), items_of(self.mask[start:stop])
        return list(map(under_mask, items, mask))

    def sync_items(self, target: object) -> None:
        old, self.mask = self.mask, self._read_mask(target)
        if (old.dtype, old.shape) != (self.mask.dtype, self.mask.shape):
            self.reset(target)
        else:
            self._compare(target, differences(self.mask, old))

    def item(self, key: object) -> object:
        raise NoShortcut

    def stored_attribute(self, name: str) -> object:
        raise NoShortcut

    def touched(self) -> None:
        raise NoShortcut
