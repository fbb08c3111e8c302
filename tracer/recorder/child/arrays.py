"""Entries for NumPy arrays. NumPy is never imported here: the arrays bring their own methods."""

from __future__ import annotations

from tracer.recorder.child import classes
from tracer.recorder.child.conditions import NoShortcut
from tracer.recorder.child.entries import Entry
from tracer.trace.records import SET, SPLICE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from tracer.recorder.child.journal import Encoded

_IN_PLACE_METHODS = ("fill", "sort", "put", "partition")


class ArrayEntry(Entry):
    """The shadow is a flat copy. Arrays that share memory form a family, and change together."""

    __slots__ = ("family", "form")
    family: int
    form: tuple[Any, tuple[int, ...]]

    def _plain(self, target: Any) -> Any:
        ndarray = self.layout.builtin
        return target if type(target) is ndarray else ndarray.view(target, type=ndarray)  # type: ignore[attr-defined]

    def snapshot_items(self, target: Any) -> list[Encoded]:
        array = owner = self._plain(target)
        self.table.check_size(array.size)
        while classes.inherits(type(owner), self.layout.builtin):
            self.family, owner = id(owner), self._base(owner)
        if owner is not None or array.dtype.hasobject:
            self.table.conditions.set("entangled")  # Its data is another object's too.
        self.table.families.setdefault(self.family, {})[self.number] = self
        self.form = array.dtype, array.shape
        items = array.ravel().tolist()
        self.shadow = self.table.stand_ins(items) if array.dtype.hasobject else array.flatten()
        return self.table.encode_items(items)

    def _base(self, array: Any) -> Any:
        return vars(self.layout.builtin)["base"].__get__(array)

    def type_index(self, target: Any) -> int:
        dtype, shape = self.form
        name = "array" if type(target) is self.layout.builtin else classes.name_of(type(target))
        return self.table.layouts.type_index(name, "array", str(dtype), shape)

    def sync_items(self, target: Any) -> None:
        array, table = self._plain(target), self.table
        if (array.dtype, array.shape) != self.form:
            self.reset(target)
        elif array.dtype.hasobject:
            if table.count_same(self.shadow, array.ravel().tolist()) < array.size:
                self.reset(target)
        elif array.size and array.itemsize:
            # Bytes, not values: NaN has not changed from NaN, and 0.0 has from -0.0.
            flat = array.ravel()
            differs = flat.view("u1") != self.shadow.view("u1")
            if differs.any():
                changed = differs.reshape(array.size, -1).any(axis=1).nonzero()[0]
                self._record(flat, changed.tolist())

    def _record(self, flat: Any, changed: list[int]) -> None:
        table, start, stop = self.table, changed[0], changed[-1] + 1
        if len(changed) < 8 or 3 * len(changed) < stop - start:
            for index in changed:
                table.write((SET, self.number, index, table.encode_item(flat.item(index))))
        else:
            items = table.encode_items(flat[start:stop].tolist())
            table.write((SPLICE, self.number, start, stop - start, items))
        self.shadow[start:stop] = flat[start:stop]

    def held(self) -> list[Any]:
        return []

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
        return self.shadow.item(place)

    def stored(self, key: Any) -> Any:
        place = self._flat_index(key)
        if place is None or len(self.table.families[self.family]) > 1:
            self.touched()
        elif 0 in self.target.strides:
            self.touched()  # One element stands at several places.
        else:
            self.shadow[place] = self.target[key]
            value = self.table.encode_item(self.shadow.item(place))
            self.table.write((SET, self.number, place, value))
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
