"""A line of text that knows what its parts are, so that no renderer has to parse it."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from rich.cells import cell_len, set_cell_size

MORE = "…"
"""It always means that something is left out."""

Role = Literal["old", "new", "changed", "cut", "rounded"]


class Span(NamedTuple):
    """What a stretch of a phrase is: a value before or after, a changed item, or a gap."""

    start: int
    stop: int
    role: Role


class Phrase(str):
    """A string with spans. One span may lie within another.

    Templates use it as any string; whatever `str` makes from it has no spans.
    """

    spans: tuple[Span, ...] = ()

    def has(self, role: Role) -> bool:
        return any(span.role == role for span in self.spans)

    @property
    def is_cut(self) -> bool:
        """Whether a part of a value is left out. Rounding a float does not count."""
        return bool(self.spans) and self.has("cut")

    def part(self, start: int, stop: int) -> "Phrase":
        within = (span for span in self.spans if span.start < stop and span.stop > start)
        spans = [Span(max(a, start) - start, min(b, stop) - start, role) for a, b, role in within]
        return with_spans(self[start:stop], spans)

    def pieces(self) -> Iterator[tuple[str, set[Role]]]:
        """The text, divided wherever a span starts or stops."""
        edges = {0, len(self), *(edge for span in self.spans for edge in (span.start, span.stop))}
        for start, stop in pairwise(sorted(edges)):
            yield self[start:stop], {role for a, b, role in self.spans if a <= start < b}


def with_spans(text: str, spans: list[Span]) -> Phrase:
    made = Phrase(text)
    if spans:
        made.spans = tuple(spans)
    return made


def phrase(*parts: str, role: Role | None = None) -> Phrase:
    """Join texts, keeping the spans of those that have any. The whole may get a role."""
    made = joined("", parts)
    if role:
        made.spans = (Span(0, len(made), role), *made.spans)
    return made


def joined(separator: str, parts: Sequence[str]) -> Phrase:
    made, offset = Phrase(separator.join(parts)), 0
    for part in parts:
        if type(part) is Phrase and part.spans:
            made.spans += moved(part.spans, offset)
        offset += len(part) + len(separator)
    return made


def moved(spans: tuple[Span, ...], by: int) -> tuple[Span, ...]:
    return tuple([Span(a + by, b + by, role) for a, b, role in spans]) if by else spans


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
