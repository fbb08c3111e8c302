"""How much of a value to write, and the shape in which each kind hands its text to the writer."""

from collections.abc import Iterable
from itertools import chain, islice
from typing import Protocol, TypeAlias

from msgspec import Struct

from tracer.replay.text.phrases import CUT, Role
from tracer.trace.contents import Place

BRIEF_DIGITS, SUMMARY_DIGITS = 4, 6


class Notation(Struct, frozen=True):
    """With none of its options, a value is written whole."""

    limit: int | None = None
    """This many columns at most, with `…` for what is left out and brackets closed."""
    digits: int | None = None
    """Floats are rounded to these, and NumPy's numbers read as plain ones."""
    as_repr: bool = False
    """A cycle reads `...`, as in Python. Beside `…` that would confuse, so cards say `<cycle>`."""
    names_fields: bool = True
    sorts: bool = True
    changed: dict[int, set[Place]] = {}
    """By object, the places to pick out."""
    brackets_changed: bool = False
    """They get `‹` and `›` as well as a span."""
    skipped: dict[int, int] = {}
    """By object, how many of its first items to leave out."""

    def arranged(
        self, identity: int, places: Iterable[Place], parts: "Iterable[Part]"
    ) -> "Iterable[Part]":
        """An object's parts, with those at changed places picked out and the skipped ones cut."""
        parts = self.picked_out(identity, places, parts)
        if skipped := self.skipped.get(identity):
            return chain([CUT], islice(parts, skipped, None))
        return parts

    def picked_out(
        self, identity: int, places: Iterable[Place], parts: "Iterable[Part]"
    ) -> "Iterable[Part]":
        if not (changed := self.changed.get(identity)):
            return parts
        opener, closer = ("‹", "›") if self.brackets_changed else ("", "")
        return (
            Group(opener, (part,), closer, role="changed") if place in changed else part
            for place, part in zip(places, parts, strict=False)
        )


class Group(Struct):
    """Parts between brackets. They are made only as far as the writer has room."""

    opener: str
    parts: "Iterable[Part]"
    closer: str
    separator: str = ", "
    role: Role | None = None
    whole: str | None = None
    """All of its text, if that is quick to make. The writer takes it if there is room."""


class Writable(Protocol):
    """A value, as far as the writer needs to know one."""

    @property
    def identity(self) -> int | None: ...

    def layout(self, notation: Notation) -> str | Group:
        """Its finished text, or its brackets and what goes between them."""

    def cycle_text(self) -> str:
        """What Python writes where it meets this value inside itself."""


Part: TypeAlias = str | Group | Writable
