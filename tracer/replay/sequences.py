"""Long sequences, of which only a part is ever looked at."""

from collections.abc import Callable, Sequence
from typing import TypeVar, overload

Item = TypeVar("Item", covariant=True)


class LazySequence(Sequence[Item]):
    """Makes each item from its index when it is asked for."""

    def __init__(self, size: int, make: Callable[[int], Item]) -> None:
        self._size, self._make = size, make

    def __len__(self) -> int:
        return self._size

    @overload
    def __getitem__(self, index: int) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> list[Item]: ...
    def __getitem__(self, index: int | slice) -> Item | list[Item]:
        chosen = range(self._size)[index]
        return self._make(chosen) if isinstance(chosen, int) else list(map(self._make, chosen))


def window(centre: int, size: int, most: int) -> range:
    """At most `most` indexes below `size`, centred on one as far as the ends allow."""
    start = min(max(centre - most // 2, 0), max(size - most, 0))
    return range(start, min(start + most, size))
