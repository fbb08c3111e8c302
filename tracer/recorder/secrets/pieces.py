"""Masking what a log holds in pieces: output, strings that are edits of others, and bytearrays.

A secret may lie across two pieces, and a mask moves every offset that comes after it.
"""

from bisect import bisect_right
from collections import Counter
from itertools import accumulate
from typing import Any

from tracer.recorder.child.objects.values import text_edit
from tracer.recorder.protocol import MASK
from tracer.recorder.secrets.finding import Finder, merged
from tracer.trace.records import SPLICE


def mask_stream(pieces: list[str], finder: Finder) -> list[str]:
    """As many pieces. Each mask goes into the piece in which its secret began."""
    text, starts = "".join(pieces), [0, *accumulate(map(len, pieces))]
    alone = [
        (starts[at], starts[at + 1]) for at, each in enumerate(pieces) if finder.is_secret(each)
    ]
    masked = pieces[:]
    for start, stop in reversed(merged(finder.spans(text) + alone)):
        first = bisect_right(starts, start) - 1
        for at in range(first, bisect_right(starts, stop - 1)):
            before = masked[at][: start - starts[at]] + MASK if at == first else ""
            masked[at] = before + masked[at][stop - starts[at] :]
    return masked


class Texts:
    """The strings that `text` records edit, each as it is and as it is shown."""

    def __init__(self, finder: Finder, uses: Counter[int]) -> None:
        self._finder, self._uses = finder, uses
        self._texts: dict[int, tuple[str, str]] = {}

    def add(self, number: int, real: str, shown: str) -> None:
        if self._uses[number]:
            self._texts[number] = real, shown

    def edit(
        self, number: int, source: int, start: int, stop: int, before: str, after: str
    ) -> tuple[int, int, str, str]:
        """The edit that makes the masked string out of its masked source."""
        self._uses[source] -= 1
        old, old_shown = self._texts[source] if self._uses[source] else self._texts.pop(source)
        new, finder = before + old[start:stop] + after, self._finder
        reach = finder.reach
        seams: list[str] = []
        if start or before:
            seams += old[: start + reach], new[: len(before) + reach]
        if stop < len(old) or after:
            seams += old[max(stop - reach, 0) :], new[-len(after) - reach :]
        # Searching the whole at each edit would take quadratic time.
        if any(map(finder.spans, seams)):
            shown = finder.mask(new)
            edit = text_edit(old_shown, shown) or (0, 0, shown, "")
        else:
            stop += len(old_shown) - len(old)
            edit = start, stop, before, after
            shown = new if old_shown is old else before + old_shown[start:stop] + after
        self.add(number, new, shown)
        return edit


class Letters:
    """A sequence with a byte or a character an item, such as a bytearray.

    While it holds a secret, each edit is written as a change of the whole.
    """

    def __init__(self, number: int, items: list[Any], finder: Finder) -> None:
        self._number, self._finder = number, finder
        self.real = items[:]
        self._masked = self._mask(self.real)

    def shown(self) -> list[Any]:
        return self._masked or self.real[:]

    def _mask(self, items: list[Any]) -> list[Any] | None:
        """None if there is no secret in them."""
        are_bytes = bool(items) and type(items[0]) is int
        letters = map(chr, items) if are_bytes else (x if type(x) is str else "?" for x in items)
        text = "".join(letters)
        masked = self._finder.mask(text)
        if masked is text:
            return None
        return list(map(ord, masked) if are_bytes else masked)

    def splice(self, start: int, count: int, items: list[Any]) -> list[Any] | None:
        """The record to write in place of this edit's own, if that will not do."""
        shown_length = len(self._masked or self.real)
        self.real[start : start + count] = items
        reach = self._finder.reach
        nearby = self.real[max(start - reach, 0) : start + len(items) + reach]
        if not (self._masked or self._mask(nearby)):
            return None
        self._masked = self._mask(self.real)
        return [SPLICE, self._number, 0, shown_length, self.shown()]
