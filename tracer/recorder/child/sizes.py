"""Deciding whether a value is too large to keep, from a sample and before it is copied."""

from __future__ import annotations

from itertools import islice

from tracer.recorder.child import classes
from tracer.recorder.child.conditions import NoShortcut
from tracer.recorder.child.values import NOT_INLINE, inline

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container
    from typing import Any

FEW_ITEMS = 64
"""So many are kept without a look at their size."""
MAX_BYTES = 5_000_000
"""In one `bytes` value, which is written out again wherever it is met."""

# Sizes are roughly in bytes of the log, with more for what takes more memory to replay.
_ROOM = 40_000_000
_ALWAYS_KEPT = 100_000
_LEAST_ITEM, _BOXED_ITEM, _REFERENCE, _OBJECT = 2, 16, 8, 40
_SAMPLE, _DEPTH = 8, 3


class TooLarge(NoShortcut):
    """The value is to be recorded as its type and size."""


class Room:
    """What is left of the share of a recording that large values may take."""

    def __init__(self, recorded: Container[int]) -> None:
        self._left, self._recorded = _ROOM, recorded

    def check_count(self, count: int) -> None:
        if count * _LEAST_ITEM > max(self._left, _ALWAYS_KEPT):
            raise TooLarge

    def take(self, size: int, size_with_contents: int = 0) -> None:
        if max(size, size_with_contents) > max(self._left, _ALWAYS_KEPT):
            raise TooLarge
        self._left -= size if size > _ALWAYS_KEPT else 0

    def take_items(self, items: list[Any], count: int) -> None:
        """`items` are all `count` of them, or a sample. New objects pay for their own contents."""
        sample = sample_of(items)
        own = count * sum(map(_own_size, sample)) // len(sample)
        self.take(own, own + self._contents_size(sample, count, _DEPTH))

    def _contents_size(self, sample: list[Any], count: int, depth: int) -> int:
        identities, total = list(map(id, sample)), 0
        for identity, item in dict(zip(identities, sample, strict=True)).items():
            if identity not in self._recorded and inline(item) is NOT_INLINE:
                # One that turns up twice in a sample is shared, as in `[row] * 1000`.
                like_it = count // len(sample) if identities.count(identity) == 1 else 1
                total += like_it * self._object_size(item, depth)
        return total

    def _object_size(self, value: Any, depth: int) -> int:
        kind = type(value)
        if kind is str:
            return len(value)
        if kind is list or kind is tuple:
            sample, count = sample_of(value), len(value)
        elif kind is dict:
            sample, count = list(islice(value.values(), _SAMPLE)), 2 * len(value)
        else:
            is_array = classes.full_name(kind) == "numpy.ndarray"
            return _OBJECT + (_BOXED_ITEM * value.size if is_array else 0)
        if not (sample and depth):
            return _OBJECT + _LEAST_ITEM * count
        own = count * sum(map(_own_size, sample)) // len(sample)
        return _OBJECT + own + self._contents_size(sample, count, depth - 1)


def sample_of(items: Any) -> Any:
    """A few, evenly spread."""
    return items[:: len(items) // _SAMPLE + 1]


def _own_size(value: Any) -> int:
    encoded = inline(value)
    if encoded is NOT_INLINE:
        return _REFERENCE
    size = len(str(encoded)) + 1
    return size if encoded is value else max(size, _BOXED_ITEM)
