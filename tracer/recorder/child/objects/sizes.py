"""Deciding whether a value is too large to keep, from a sample and before it is copied."""

from __future__ import annotations

from itertools import islice

from tracer.recorder.child.objects import classes
from tracer.recorder.child.objects.conditions import NoShortcut
from tracer.recorder.child.objects.values import NOT_INLINE, inline

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container
    from typing import Any

FEW_ITEMS = 64
"""So many are kept without a look at their size."""
LONG_BYTES = 2000
"""A longer `bytes` value is an object, so that it is written once however often it is met."""

# Sizes are roughly in bytes of the log, with more for what takes more memory to replay.
_ROOM = 40_000_000
_ALWAYS_KEPT = 2000
_LEAST_ITEM, _BOXED_ITEM, _REFERENCE, _OBJECT = 3, 16, 8, 40
_ESCAPED_CHARACTER = 6
_SAMPLE, _DEPTH = 8, 3
_EDIT = 13
"""What a `set` record takes beside its value: a code, an object's number and an index."""
_FEW_EDITS, _ITEMS_WORTH_AN_EDIT = 8, 3


class NoRoom(NoShortcut):
    """The value is to be recorded as its type and size."""


class Room:
    """What is left of the share of a recording that long texts and containers may take."""

    def __init__(self, recorded: Container[int]) -> None:
        self._left, self._recorded = _ROOM, recorded

    def _check(self, size: int) -> None:
        """No one value gets all that is left, so that smaller ones can follow it."""
        if size > max(self._left * 3 // 4, _ALWAYS_KEPT):
            raise NoRoom

    def check_count(self, count: int) -> None:
        self._check(count * _LEAST_ITEM)

    def take_text(self, text: str | bytes) -> None:
        self._check(size := _text_size(text))
        self._left -= size

    def take_edits(self, items: list[object], count: int) -> None:
        """As `take_items`, for items that are written by a `set` record each."""
        self.take_items(items, count, surcharge=_EDIT)

    def take_items(self, items: list[object], count: int, surcharge: int = 0) -> None:
        """`items` are all `count` of them, or a sample. New objects pay for their own contents."""
        sample = sample_of(items)
        own = count * surcharge + count * sum(map(_own_size, sample)) // len(sample)
        self._check(own + self._contents_size(sample, count, _DEPTH))
        self._left -= own

    def _contents_size(self, sample: list[object], count: int, depth: int) -> int:
        identities, total = list(map(id, sample)), 0
        for identity, item in dict(zip(identities, sample, strict=True)).items():
            if identity not in self._recorded and inline(item) is NOT_INLINE:
                # One that turns up twice in a sample is shared, as in `[row] * 1000`.
                like_it = count // len(sample) if identities.count(identity) == 1 else 1
                total += like_it * self._object_size(item, depth)
        return total

    def _object_size(self, value: Any, depth: int) -> int:
        kind = type(value)
        if kind is str or kind is bytes:
            return _text_size(value)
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


def are_scattered(changed: int, span: int) -> bool:
    """Whether changed items get a `set` record each, and not one `splice` of their whole span."""
    return changed < _FEW_EDITS or _ITEMS_WORTH_AN_EDIT * changed < span


def sample_of(items: Any) -> Any:
    """A few, evenly spread."""
    return items[:: len(items) // _SAMPLE + 1]


def _text_size(text: str | bytes) -> int:
    return len(text) * (1 if type(text) is str and text.isascii() else _ESCAPED_CHARACTER)


def _own_size(value: object) -> int:
    encoded = inline(value)
    if encoded is NOT_INLINE:
        return _REFERENCE
    size = len(str(encoded)) + 1
    return max(size, _LEAST_ITEM if encoded is value else _BOXED_ITEM)
