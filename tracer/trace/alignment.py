"""Which item of a sequence became which, over some edits. Only positions count, not values."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple, TypeAlias

from tracer.trace.contents import Edit, Place
from tracer.trace.records import APPEND, REMOVE, SET, SPLICE

Pair: TypeAlias = tuple[Place | None, Place | None]
"""A place before and the place after that stands for it. None is for an item that came or went."""

_MOST_PIECES, _MOST_FOLLOWED_EDITS = 200, 2000


class _Replacement(NamedTuple):
    """Any edit of a sequence: from an index, so many items out and so many in."""

    start: int
    removed: int
    added: int


class _Piece(NamedTuple):
    """Items in a row: old ones from an index on, or new ones."""

    old_start: int | None
    length: int


class _Stretch(NamedTuple):
    """Items in a row that all moved by the same distance."""

    new_start: int
    length: int
    distance: int


class Alignment:
    """The `pairs` of places that may hold something else now, and where the other items were.

    If `may_cancel`, things were taken out and put in, perhaps to leave the object as it was.
    """

    def __init__(
        self, pairs: Iterable[Pair], may_cancel: bool = False, moves: list[_Stretch] | None = None
    ) -> None:
        self.pairs, self.may_cancel, self._moves = pairs, may_cancel, moves

    def earlier_place(self, place: Place) -> Place | None:
        """None if the item at this place is an extra one."""
        if self._moves is None or isinstance(place, str):
            return place
        index = bisect_right(self._moves, place, key=lambda each: each.new_start) - 1
        if index < 0 or place >= self._moves[index].new_start + self._moves[index].length:
            return None
        return place - self._moves[index].distance


def align_sequence(edits: list[Edit], old_size: int, new_size: int) -> Alignment:
    """The edits are those of its items. Where there are too many to follow, like indexes pair."""
    size, lowest, shifts = old_size, old_size, False
    resizing = (edit for edit in edits if edit.code != SET)
    for start, removed, added in map(_replacement, resizing):
        if removed != added:
            shifts = shifts or start + removed < size
            size, lowest = size + added - removed, min(lowest, start)
    if shifts and (pieces := _follow(edits, old_size)) is not None:
        return _align_pieces(pieces, old_size)
    indexes = chain(_rewritten(edits, lowest), range(lowest, max(old_size, new_size)))
    return Alignment((index, index) for index in indexes)


def _replacement(edit: Edit) -> _Replacement:
    if edit.code == SPLICE:
        return _Replacement(edit.place, len(edit.old), len(edit.new))
    return _Replacement(edit.place, int(edit.code != APPEND), int(edit.code != REMOVE))


def _rewritten(edits: list[Edit], stop: int) -> Iterator[int]:
    """Each index below `stop` that was written to, once, in order of first write."""
    seen: set[int] = set()
    for edit in edits:
        length = len(edit.new) if edit.code == SPLICE else 1
        for index in range(edit.place, min(edit.place + length, stop)):
            if index not in seen:
                seen.add(index)
                yield index


def _follow(edits: list[Edit], old_size: int) -> list[_Piece] | None:
    if len(edits) > _MOST_FOLLOWED_EDITS:
        return None
    pieces, size = [_Piece(0, old_size)], old_size
    for start, removed, added in map(_replacement, edits):
        head, tail = _between(pieces, 0, start), _between(pieces, start + removed, size)
        pieces, size = _joined([*head, _Piece(None, added), *tail]), size + added - removed
        if len(pieces) > _MOST_PIECES:
            return None
    return pieces


def _between(pieces: list[_Piece], start: int, stop: int) -> Iterator[_Piece]:
    position = 0
    for old_start, length in pieces:
        skipped, end = max(start - position, 0), min(stop - position, length)
        if skipped < end:
            yield _Piece(None if old_start is None else old_start + skipped, end - skipped)
        position += length


def _joined(pieces: list[_Piece]) -> list[_Piece]:
    joined: list[_Piece] = []
    for piece in pieces:
        if piece.old_start is None and joined and joined[-1].old_start is None:
            joined[-1] = _Piece(None, joined[-1].length + piece.length)
        elif piece.length:
            joined.append(piece)
    return joined


def _align_pieces(pieces: list[_Piece], old_size: int) -> Alignment:
    """Between two pieces that were kept, what went pairs with what came, as far as both go."""
    gaps: list[Iterable[Pair]] = []
    moves: list[_Stretch] = []
    old, new, added = 0, 0, 0
    for old_start, length in (*pieces, _Piece(old_size, 0)):
        if old_start is None:
            added = length
            continue
        gone, came = range(old, old_start), range(new, new + added)
        paired = min(len(gone), len(came))
        gaps.append(zip(gone, came, strict=False))
        gaps.append((index, None) for index in gone[paired:])
        gaps.append((None, index) for index in came[paired:])
        moves.append(_Stretch(new, paired, new - old))
        moves.append(_Stretch(came.stop, length, came.stop - old_start))
        old, new, added = old_start + length, came.stop + length, 0
    return Alignment(chain(*gaps), may_cancel=True, moves=[each for each in moves if each.length])
