"""NumPy's arrays. Their elements are stored flat, in row order."""

import re
from collections.abc import Hashable
from math import prod
from typing import Any

from tracer.printable import printable
from tracer.replay.values.containers import Container, reads
from tracer.replay.values.notation import Group, Notation, Part
from tracer.replay.values.value import Index, Selector, Value
from tracer.trace.contents import Place

_PLAIN_DTYPES = re.compile(r"int64|float64|complex128|bool|object|<U\d+")


@reads("array")
class ArrayValue(Container):
    __slots__ = ()
    kind = "sequence"

    @property
    def shape(self) -> tuple[int, ...]:
        return self.type.shape

    @property
    def elements(self) -> "ArrayValue":
        """The same array, written as nested lists with no name or dtype."""
        return _BareArray(self.history, self.identity, self.step, self.type)

    def item(self, key: Hashable) -> Value | None:
        """One element: there must be an index for each axis."""
        indexes, flat = key if isinstance(key, tuple) else (key,), 0
        if len(indexes) != len(self.shape):
            return None
        for index, length in zip(indexes, self.shape, strict=True):
            if type(index) is not int or not -length <= index < length:
                return None
            flat = flat * length + index % length
        child = self.children_at([flat])[0]
        return child and child.value

    def _selector(self, place: Place, stored: Any) -> Selector:
        if isinstance(place, str):
            return super()._selector(place, stored)
        position = []
        for length in reversed(self.shape[1:]):
            place, within = divmod(place, length or 1)
            position.append(within)
        return Index((place, *reversed(position)) if self.shape else ())

    def layout(self, notation: Notation) -> str | Group:
        dtype = printable(self.type.detail)
        if not (dtype.isidentifier() or dtype.startswith(("[", "{")) or dtype.endswith(")")):
            dtype = repr(dtype)
        if len(self.shape) > 1 and not self.size:
            return f"{self.name}([], shape={self.shape}, dtype={dtype})"
        closer = ")" if _PLAIN_DTYPES.fullmatch(self.type.detail) else f", dtype={dtype})"
        return Group(f"{self.name}(", [self._block(0, self.shape, notation)], closer)

    def _block(self, start: int, shape: tuple[int, ...], notation: Notation) -> Part:
        """The elements from a flat index on, nested as the last axes have them."""
        if len(shape) > 1:
            starts = range(start, start + prod(shape), prod(shape[1:]))
            return Group("[", (self._block(at, shape[1:], notation) for at in starts), "]")
        places = range(start, start + prod(shape))
        elements = (self._value(*self._past.items_at(self.step, at, at + 1)) for at in places)
        # A shortened text can leave out the first items only of an array that is one row.
        arrange = notation.arranged if len(self.shape) == 1 else notation.picked_out
        parts = arrange(self.identity, places, elements)
        if not shape:
            return next(iter(parts))
        return Group("[", parts, "]", whole=self._flat_list(places.start, places.stop, notation))


class _BareArray(ArrayValue):
    __slots__ = ()

    def layout(self, notation: Notation) -> str | Group:
        return Group("", [self._block(0, self.shape, notation)], "") if self.size else "[]"
