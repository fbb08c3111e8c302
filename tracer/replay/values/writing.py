"""Values as text: whole, as Python's `repr` has them, or shortened to a limit."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from tracer.errors import TracerError
from tracer.replay.text.phrases import (
    CUT,
    Phrase,
    Role,
    Span,
    clip,
    moved,
    phrase,
    width_of,
    with_spans,
)
from tracer.replay.values.notation import BRIEF_DIGITS, Group, Notation, Part, Writable

MAX_TEXT = 50_000_000
CYCLE = "<cycle>"
_LAST_PART = ", …"


def text_of(value: Writable, limit: int | None = None, digits: int | None = None) -> Phrase:
    return write(value, Notation(limit, digits))


def write(value: Writable, notation: Notation) -> Phrase:
    """Where floats are rounded, fields lose their names before any value is left out."""
    if notation.digits == BRIEF_DIGITS and value.identity is not None:
        notation = replace(notation, names_fields=False)
    layout = value.layout(notation)
    whole = layout if isinstance(layout, str) else layout.whole
    if whole is not None and width_of(whole) <= (notation.limit or MAX_TEXT):
        return whole if type(whole) is Phrase else Phrase(whole)
    text = _Writer(notation).write(layout, value.identity)
    if not text.is_cut:
        return text
    if notation.digits and notation.names_fields and "=" in text:
        return write(value, replace(notation, names_fields=False))
    if notation.as_repr and "..." in text:
        return write(value, replace(notation, as_repr=False))
    if notation.limit and width_of(text) > notation.limit > len(_LAST_PART):
        # The room ran out too late to leave any for the `…` itself.
        shorter = replace(notation, limit=notation.limit - len(_LAST_PART))
        return _Writer(shorter).write(value.layout(shorter), value.identity)
    return text


class _OpenGroup(Struct):
    """A group whose closing bracket is still to be written."""

    parts: Iterator[Part]
    closer: str
    separator: str
    identity: int | None
    role: Role | None
    start: int
    is_empty: bool = True


class _Writer:
    """Writes one value. It keeps its own stack, as data may nest deeply."""

    def __init__(self, notation: Notation) -> None:
        self._notation = notation
        self._room = MAX_TEXT if notation.limit is None else notation.limit
        self._pieces: list[str] = []
        self._length = 0
        self._spans: list[Span] = []
        self._stack: list[_OpenGroup] = []
        self._open_objects: set[int | None] = set()

    def write(self, layout: str | Group, identity: int | None) -> Phrase:
        has_room = self._add(layout, identity)
        while self._stack:
            has_room = has_room and self._go_on(self._stack[-1])
            if not has_room:
                self._close()
        return with_spans("".join(self._pieces), self._spans)

    def _go_on(self, group: _OpenGroup) -> bool:
        """Write a group's parts until one opens another group. False once the room has run out."""
        for part in group.parts:
            if not group.is_empty:
                self._pieces.append(group.separator)
                self._length += len(group.separator)
                self._room -= len(group.separator)
            group.is_empty, identity = False, None
            if not isinstance(part, (str, Group)):
                identity = part.identity
                if identity is not None and identity in self._open_objects:
                    part = part.cycle_text() if self._notation.as_repr else CYCLE
                else:
                    part = part.layout(self._notation)
            whole = part if isinstance(part, str) else part.whole
            if whole is not None and (width := width_of(whole)) <= self._room:
                self._room -= width
                self._put(whole)
            else:
                return self._add(part, identity)
        self._close()
        return True

    def _add(self, layout: str | Group, identity: int | None) -> bool:
        is_text = isinstance(layout, str)
        width = width_of(layout if isinstance(layout, str) else layout.opener + layout.closer)
        if width > self._room and (is_text or self._pieces):
            if self._notation.limit is None:
                raise TracerError(f"a value's text is longer than {MAX_TEXT:,} characters")
            self._put(self._shortened(layout) if isinstance(layout, str) else CUT)
            return False
        self._room -= width
        if isinstance(layout, str):
            self._put(layout)
        else:
            parts, closer, separator = iter(layout.parts), layout.closer, layout.separator
            opened = _OpenGroup(parts, closer, separator, identity, layout.role, self._length)
            self._stack.append(opened)
            self._open_objects.add(identity)
            self._put(layout.opener)
        return True

    def _shortened(self, text: str) -> str:
        """What stands for a text that has no room. A short one that stands alone is kept."""
        is_alone = not self._pieces
        if len(text) > 12 and (self._room > 8 or is_alone):
            quote = text[0] if text[0] in "'\"" else ""
            return phrase(clip(text, max(self._room, 6) - len(quote)), quote)
        return text if is_alone else CUT

    def _close(self) -> None:
        group = self._stack.pop()
        self._open_objects.discard(group.identity)
        self._put(group.closer)
        if group.role:
            self._spans.append(Span(group.start, self._length, group.role))

    def _put(self, text: str) -> None:
        if type(text) is Phrase:
            self._spans += moved(text.spans, self._length)
        self._pieces.append(text)
        self._length += len(text)
