"""Writing down the values that need no entry in the object table."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from tracer.recorder.child.journal import Encoded

SAFE_INTEGER = 2**53
SHORT_TEXT = 40
SHORT_TUPLE = 8
MAX_INTEGER_BITS = 20_000_000
NOT_INLINE: object = object()

INLINE_TESTS = {
    id(int): f"type({{0}}) is int and {-SAFE_INTEGER} < {{0}} < {SAFE_INTEGER}",
    id(float): "type({0}) is float and {0} % 1.0 > 0.0",
    id(bool): "type({0}) is bool",
    id(str): f"type({{0}}) is str and len({{0}}) <= {SHORT_TEXT} and {{0}}.isascii()",
}
"""For generated code: tests that pass only if `inline` would return the value itself."""


def is_unicode(text: str) -> bool:
    """Whether it has no lone surrogate."""
    return text.isascii() or len(text.encode("utf-8", "ignore").decode()) == len(text)


def inline(value: Any, depth: int = 2) -> Encoded:
    kind = type(value)
    if kind is int:
        if -SAFE_INTEGER < value < SAFE_INTEGER:
            return value
        return [hex(value)] if value.bit_length() <= MAX_INTEGER_BITS else NOT_INLINE
    if kind is float:
        return value if value % 1.0 > 0.0 else [repr(value)]
    if kind is str:
        return value if len(value) <= SHORT_TEXT and is_unicode(value) else NOT_INLINE
    if kind is bool or value is None:
        return value
    if kind is tuple and depth and len(value) <= SHORT_TUPLE:
        for item in value:
            if type(item) is not int or not -SAFE_INTEGER < item < SAFE_INTEGER:
                items = [inline(each, depth - 1) for each in value]
                return NOT_INLINE if any(each is NOT_INLINE for each in items) else (tuple(items),)
        return (value,)  # Tuples, unlike lists, soon drop out of the collector's sight.
    return NOT_INLINE


def need_no_encoding(items: list[Any]) -> bool:
    """A test at C speed, for long runs of integers or booleans."""
    kinds = set(map(id, map(type, items)))
    if kinds == {id(int)}:
        return bool(min(items) > -SAFE_INTEGER and max(items) < SAFE_INTEGER)
    return kinds <= {id(bool), id(type(None))}


def text_edit(old: str, new: str) -> tuple[int, int, str, str] | None:
    """Express `new` as `before + old[start:stop] + after`, if only one end has changed."""
    growth = len(new) - len(old)
    if growth >= 0:
        if new.startswith(old):
            return 0, len(old), "", new[len(old) :]
        return (0, len(old), new[:growth], "") if new.endswith(old) else None
    if old.startswith(new):
        return 0, len(new), "", ""
    return (-growth, len(old), "", "") if old.endswith(new) else None


def valid_text(text: str) -> str:
    """Spell out lone surrogates, which UTF-8 cannot hold."""
    return text if text.isascii() else text.encode("utf-8", "backslashreplace").decode()
