"""A line of text that knows what its parts are, so that no renderer has to parse it."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from rich.cells import cell_len, set_cell_size

MORE = "…"
"""It always means that something is left out."""

Role = Literal["old", "new", "changed", "cut", "rounded"]


class Span(NamedTuple):
    start: int
    stop: int
    role: Role


class Phrase(str):
    """A string with spans. One span may lie within another.

    Templates use it as any string; whatever `str` makes from it has no spans.
    """

    spans: tuple[Span, ...] = ()

    def __new__(cls, text: str = "", spans: Iterable[Span] = ()) -> "Phrase":
        made = super().__new__(cls, text)
        if spans:
            made.spans = tuple(spans)
        return made

    def has(self, role: Role) -> bool:
        return any(span.role == role for span in self.spans)

    @property
    def is_cut(self) -> bool:
        """Whether a part of a value is left out. Rounding a float does not count."""
        return bool(self.spans) and self.has("cut")

    def part(self, start: int, stop: int) -> "Phrase":
        within = (span for span in self.spans if span.start < stop and span.stop > start)
        spans = [Span(max(a, start) - start, min(b, stop) - start, role) for a, b, role in within]
        return Phrase(self[start:stop], spans)

    def pieces(self) -> Iterator[tuple[str, set[Role]]]:
        """The text, divided wherever a span starts or stops."""
        edges = {0, len(self), *(edge for span in self.spans for edge in (span.start, span.stop))}
        for start, stop in pairwise(sorted(edges)):
            yield self[start:stop], {role for a, b, role in self.spans if a <= start < b}


def phrase(*parts: str, role: Role | None = None) -> Phrase:
    """Join texts, keeping the spans of those that have any. The whole may get a role."""
    spans, length = list[Span](), 0
    for part in parts:
        if isinstance(part, Phrase):
            spans += [Span(start + length, stop + length, kind) for start, stop, kind in part.spans]
        length += len(part)
    if role:
        spans.insert(0, Span(0, length, role))
    return Phrase("".join(parts), spans)


def joined(separator: str, parts: Iterable[str]) -> Phrase:
    return phrase(*[each for part in parts for each in (separator, part)][1:])


CUT = phrase(MORE, role="cut")


def width_of(text: str) -> int:
    """In a terminal's columns, of which an emoji or an East Asian character takes two."""
    return len(text) if text.isascii() else cell_len(text)


def clip(text: str, width: int) -> Phrase:
    whole = text if isinstance(text, Phrase) else Phrase(text)
    if width_of(text) <= width:
        return whole
    kept = set_cell_size(text, max(width - 1, 0))
    # Where a wide character does not fit, Rich puts a space.
    return phrase(whole.part(0, len(kept) - (not text.startswith(kept))), CUT)
