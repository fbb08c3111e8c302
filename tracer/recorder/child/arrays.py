"""Entries for NumPy arrays. NumPy is never imported here: the arrays bring their own methods."""

from __future__ import annotations

from tracer.recorder.child import classes
from tracer.recorder.child.conditions import NoShortcut
from tracer.recorder.child.entries import Entry
from tracer.recorder.child.leaves import StandIn
from tracer.recorder.child.sizes import FEW_ITEMS, sample_of
from tracer.trace.records import SET, SPLICE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from tracer.recorder.child.journal import Encoded

_IN_PLACE_METHODS = ("fill", "sort", "put", "partition")
_MASKED = StandIn(None, ["value", "--"])
_WORK_OF_AN_ARRAY = 250
_ITEMS_IN_A_RECORD = 4


def _items_of(flat: Any) -> list[Any]:
    """The elements as NumPy prints them. `tolist` would widen a float32, and count a date."""
    dtype = flat.dtype
    if dtype.names:
        columns = (flat[name] for name in dtype.names)
        parts = [_items_of(each) if each.ndim == 1 else each.tolist() for each in columns]
        return list(zip(*parts, strict=True))
    if dtype.kind == "M":
        return flat.astype(str).tolist()  # type: ignore[no-any-return]
    if dtype.kind == "m":
        counts = zip(flat.astype("int64").tolist(), (flat != flat).tolist(), strict=True)
        return ["NaT" if is_missing else count for count, is_missing in counts]
    if dtype.char in "ef":
        return list(map(float, map(str, flat)))
    if dtype.char == "F":
        return list(map(complex, map(str, flat)))
    if dtype.char in "gG":
        return [StandIn(None, ["value", str(each)]) for each in flat]
    return flat.tolist()  # type: ignore[no-any-return]


class ArrayEntry(Entry):
    """The shadow is a flat copy. Arrays that share memory form a family, and change together."""

    __slots__ = ("family", "form")
    family: int
    form: tuple[Any, tuple[int, ...]]

    def snapshot_items(self, target: Any) -> list[Encoded]:
        array, table = self.layout.plain_array(target), self.table
        if array.size > FEW_ITEMS:
            table.room.check_count(array.size)
            table.room.take_items(_items_of(sample_of(array.flat)), array.size)
        self._join_family(array)
        self.form = array.dtype, array.shape
        self.shadow = array.flatten()
        items = self._items(0, array.size)
        if array.dtype.hasobject:
            self.shadow = items if table.holding else table.stand_ins(items)
        return table.encode_admitted(items)

    def _items(self, start: int, stop: int) -> list[Any]:
        return _items_of(self.shadow[start:stop])

    def _join_family(self, array: Any) -> None:
        owner, ndarray, conditions = array, type(array), self.table.conditions
        while classes.inherits(type(owner), ndarray):
            family, owner = id(owner), vars(ndarray)["base"].__get__(owner)
        self.family = getattr(self, "family", family)
        self.table.families.setdefault(self.family, {})[self.number] = self
        if array.dtype.hasobject:
            conditions.set("entangled")  # Its operators are those of its items.
        if owner is not None and type(owner) is not bytes:
            conditions.set("blind")  # Whatever lends it its memory may write there,
            conditions.set("mortal")  # and cannot be resized or closed while the array lives.

    def type_index(self, target: Any) -> int:
        dtype, shape = self.form
        return self.table.layouts.type_index(self.layout.name, "array", str(dtype), shape)

    def work(self) -> int:
        return _WORK_OF_AN_ARRAY + len(self.shadow) // 4

    def sync_items(self, target: Any) -> None:
        array, table = self.layout.plain_array(target), self.table
        if (array.dtype, array.shape) != self.form:
            self.reset(target)
        elif array.dtype.hasobject:
            if table.count_same(self.shadow, self._objects_in(array)) < array.size:
                self.reset(target)
        elif array.size and array.itemsize:
            # Bytes, not values: NaN has not changed from NaN, and 0.0 has from -0.0.
            flat = array.ravel()
            differs = flat.view("u1") != self.shadow.view("u1")
            if differs.any():
                self._record(flat, differs.reshape(array.size, -1).any(axis=1).nonzero()[0])

    def _objects_in(self, array: Any) -> list[Any]:
        return _items_of(array.ravel())

    def _record(self, flat: Any, changed: Any) -> None:
        table, start, stop = self.table, int(changed[0]), int(changed[-1]) + 1
        scattered = len(changed) < 8 or 3 * len(changed) < stop - start
        if len(changed) > FEW_ITEMS:
            count = _ITEMS_IN_A_RECORD * len(changed) if scattered else stop - start
            table.room.take_items(_items_of(flat[sample_of(changed)]), count)
        self.shadow[start:stop] = flat[start:stop]
        if scattered:
            for index in changed.tolist():
                self._write_item(index)
        else:
            items = table.encode_admitted(self._items(start, stop))
            table.write((SPLICE, self.number, start, stop - start, items))

    def _write_item(self, index: int) -> None:
        [item] = self._items(index, index + 1)
        self.table.write((SET, self.number, index, self.table.encode_item(item)))

    def held(self) -> list[Any]:
        return self.shadow if self.form[0].hasobject else []

    def release(self) -> None:
        super().release()
        if self.form[0].hasobject:
            self.shadow = self.table.stand_ins(self.shadow)

    def _flat_index(self, key: Any) -> int | None:
        """The place of one element, for a key that has an integer for every axis."""
        indexes = key if type(key) is tuple else (key,)
        shape = self.form[1]
        if len(indexes) != len(shape) or self.layout.overrides_items:
            return None
        place = 0
        for index, length in zip(indexes, shape, strict=True):
            if type(index) is not int or not -length <= index < length:
                return None
            place = place * length + index % length
        return place

    def item(self, key: Any) -> Any:
        place = self._flat_index(key)
        if place is None or self.form[0].kind not in "iu":
            raise NoShortcut
        return self.shadow[place]

    def stored(self, key: Any) -> Any:
        place = self._flat_index(key)
        if place is None or len(self.table.families[self.family]) > 1:
            self.touched()
        elif 0 in self.target.strides:
            self.touched()  # One element stands at several places.
        else:
            self.shadow[place] = self.target[key]
            self._write_item(place)
        return None

    def attribute(self, name: str) -> Any:
        raise NoShortcut

    def called(self, method: str, key: Any) -> None:
        if method not in _IN_PLACE_METHODS:
            raise NoShortcut  # It may have been given another array to write to.
        self.touched()

    def touched(self) -> None:
        for relative in list(self.table.families[self.family].values()):
            relative.sync(relative.target)


class MaskedArrayEntry(ArrayEntry):
    """Masked elements read as `--`. It has no shortcuts, as its mask may be another array too."""

    __slots__ = ("mask",)
    mask: Any

    def _read_mask(self, target: Any) -> Any:
        """Flat. Of records, only those with every field masked count as masked."""
        array = self.layout.plain_array(target)
        flat = type(array)(array.size, bool)
        mask = object.__getattribute__(target, "__dict__").get("_mask", False)
        has_mask = array.size and getattr(mask, "size", 0) == array.size
        flat[:] = has_mask and mask.flatten().view(bool).reshape(array.size, -1).all(axis=1)
        return flat

    def snapshot_items(self, target: Any) -> list[Encoded]:
        self.table.conditions.set("entangled")
        self.mask = self._read_mask(target)
        return super().snapshot_items(target)

    def _items(self, start: int, stop: int) -> list[Any]:
        return _under_mask(super()._items(start, stop), self.mask[start:stop])

    def _objects_in(self, array: Any) -> list[Any]:
        return _under_mask(super()._objects_in(array), self.mask)

    def sync_items(self, target: Any) -> None:
        old, self.mask = self.mask, self._read_mask(target)
        array = self.layout.plain_array(target)
        is_alike = (array.dtype, array.shape) == self.form and not array.dtype.hasobject
        super().sync_items(target)
        if is_alike and (changed := (old != self.mask).nonzero()[0]).size:
            self._record(array.ravel(), changed)


def _under_mask(items: list[Any], mask: Any) -> list[Any]:
    return [_MASKED if hidden else item for item, hidden in zip(items, mask.tolist(), strict=True)]
