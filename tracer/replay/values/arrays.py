"""NumPy's arrays. Their elements are stored flat, in row order."""

import re
from collections.abc import Hashable, Iterator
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
        if len(self.shape) == 1:
            return Group(f"{self.name}([", self._item_parts(notation), f"]{closer}")
        elements = iter(notation.picked_out(self.identity, self._places(), self.items()))
        return Group(f"{self.name}(", [_nested(elements, self.shape)], closer)


def _nested(elements: Iterator[Part], shape: tuple[int, ...]) -> Part:
    if not shape:
        return next(elements)
    rows = (_nested(elements, shape[1:]) for _ in range(shape[0] if prod(shape) else 0))
    return Group("[", rows, "]")
