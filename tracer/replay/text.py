"""Values as text: whole, as Python's `repr` has them, or shortened to a limit."""

import re
import sys
from ast import literal_eval
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from math import isfinite, prod
from operator import itemgetter
from typing import Any

from tracer.errors import TracerError
from tracer.trace.history import History
from tracer.trace.objects import MAPPINGS, SETS, Contents, Value, number_of
from tracer.trace.records import CHAIN, ITEMS, KEYS, LARGE, VALUES, WRAPPER

MORE = "…"
BRIEF_DIGITS, SUMMARY_DIGITS = 4, 6
MAX_TEXT = 50_000_000

_SORTED_WHEN_SHORTENED = 200
_NO_ORDER = (TypeError, ValueError, SyntaxError, ArithmeticError, MemoryError, RecursionError)
_PLAIN_DTYPES = re.compile(r"int64|float64|complex128|bool|object|<U\d+")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_NUMPY_NUMBER = re.compile(r"np\.(?:u?int|float)\d+\(([^()']+)\)|np\.(True|False)_")
_CYCLES = {"list": "[...]", "tuple": "(...)", "deque": "[...]"} | dict.fromkeys(MAPPINGS, "{...}")
_SHOWN_EMPTY = ("list", "tuple", "dict", "deque", "defaultdict", "bytearray")
_VIEWED_PARTS: dict[str, Callable[[tuple[Value, Value]], Value]] = {
    KEYS: itemgetter(0),
    VALUES: itemgetter(1),
    ITEMS: lambda pair: [list(pair)],
}


class Literal(str):
    """Punctuation or finished text, as against a string value that still needs its quotes."""

    __slots__ = ()


class Cut(str):
    """The text of a value, with a part left out."""

    __slots__ = ()


_COMMA, _COLON = Literal(", "), Literal(": ")


def visible(text: str) -> str:
    """Spell out the characters that a terminal or a browser would act on."""
    if text.isprintable():
        return text
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def output_lines(text: str, most: int = 40, width: int = 400) -> list[str]:
    """Printed text, safe to show. A long one keeps its beginning and its end."""
    lines = text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []
    if len(lines) > most:
        lines[most // 2 : -most // 2] = [f"{MORE} {counted(len(lines) - most, 'line')} left out"]
    return [clip(visible(line[: width + 1].expandtabs(4)), width) for line in lines]


def clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: max(limit - 1, 0)] + MORE


def is_cut(text: str) -> bool:
    """Whether a part of a value was left out. Rounding a float does not count."""
    return isinstance(text, Cut)


def counted(number: int, noun: str) -> str:
    plural = "es" if noun.endswith("s") else "s"
    return f"{number:,} {noun}{'' if number == 1 else plural}"


def scalar(value: Value) -> Any:
    """The Python number, string or tuple that a value stands for; else the value itself."""
    if type(value) is not list:
        return value
    first = value[0]
    if type(first) is list:
        return tuple(map(scalar, first))
    if len(value) == 1 and type(first) is str:
        return int(first, 16) if "x" in first else float(first)
    if first == "value" and (number := _NUMPY_NUMBER.fullmatch(value[1])):
        with suppress(ValueError):
            if number[2]:
                return number[2] == "True"
            return float(number[1]) if "float" in value[1] else int(number[1])
    return value


def float_text(number: float, digits: int | None) -> str:
    whole = repr(number)
    if digits is None or not isfinite(number):
        return whole
    places = max(digits, len(str(int(abs(number)))) + 1) if abs(number) < 1e9 else digits
    rounded = repr(float(f"{number:.{places}g}"))
    return whole if len(whole) <= len(rounded) + 1 else rounded + MORE


def _integer_text(number: int, limit: int | None) -> str:
    if limit is not None and number.bit_length() > 100_000:
        return f"{MORE}{abs(number) % 10**12:012} ({number.bit_length():,} bits)"
    return f"{Decimal(number):f}"  # `str` refuses more than 4,300 digits.


class Writer:
    """Writes values as they were after one step. With `digits` it is brief, and rounds floats.

    It keeps its own stack, as data may nest deeply.
    """

    def __init__(self, history: History, step: int, digits: int | None = None) -> None:
        self._history, self._step, self._digits = history, step, digits
        self._sorting, self._names_fields = False, True

    def text(self, value: Value, limit: int | None = None) -> str:
        """About `limit` characters at most, with `…` for what is left out and brackets closed."""
        if type(value) is not list and len(text := self._leaf(value, limit)) <= (limit or MAX_TEXT):
            return text
        self._names_fields = self._digits != BRIEF_DIGITS
        text = self._text(value, limit)
        if self._digits and is_cut(text) and "=" in text:  # Field names go before values do.
            self._names_fields = False
            return self._text(value, limit)
        return text

    def _text(self, value: Value, limit: int | None) -> str:
        room = MAX_TEXT if limit is None else limit
        pieces: list[str] = []
        open_objects: set[int | None] = set()
        stack: list[tuple[Iterator[Any], str, int | None]] = [(iter((value,)), "", None)]
        while stack:
            for item in stack[-1][0]:
                number = number_of(item)
                if type(item) is Literal:
                    piece: str = item
                elif type(item) is tuple:  # Brackets around a part of an object.
                    stack.append((item[1], item[2], None))
                    pieces.append(item[0])
                    room -= len(item[0]) + len(item[2])
                    break
                elif number is None and not (type(item) is list and type(item[0]) is list):
                    piece = self._leaf(item, limit)
                elif number is not None and number in open_objects:
                    piece = _CYCLES.get(self._history.objects[number].first.type.base, "...")
                else:
                    piece, inside, closer = self._open(item, number, limit)
                    if inside is not None and len(piece) + len(closer) <= room:
                        stack.append((inside, closer, number))
                        open_objects.add(number)
                        pieces.append(piece)
                        room -= len(piece) + len(closer)
                        break
                    piece += closer if inside is None else MORE + closer
                if len(piece) > room:
                    if limit is None:
                        raise TracerError(f"a value's text is longer than {MAX_TEXT:,} characters")
                    pieces.append(_ending(piece, room, alone=not pieces))
                    text = "".join(pieces + [closer for _, closer, _ in reversed(stack)])
                    return text if text == piece else Cut(text)
                pieces.append(piece)
                room -= len(piece)
            else:
                _, closer, number = stack.pop()
                pieces.append(closer)
                open_objects.discard(number)
        return "".join(pieces)

    def _leaf(self, value: Value, limit: int | None) -> str:
        if type(value) is list:
            if len(value) == 2:
                number = scalar(value) if self._digits else None
                if type(number) in (int, float, bool):
                    return self._leaf(number, limit)
                return visible(value[1]).replace("\n", "\\n")
            value = scalar(value)
            if type(value) is int:
                return _integer_text(value, limit)
        return float_text(value, self._digits) if type(value) is float else repr(value)

    def _open(
        self, value: Value, number: int | None, limit: int | None
    ) -> tuple[str, Iterator[Any] | None, str]:
        """The opening text, what goes inside (None if the opening is all), and the closing text."""
        if number is None:
            return "(", _separated(value[0]), ",)" if len(value[0]) == 1 else ")"
        contents = self._history.contents(number, self._step)
        kind, items = contents.type, contents.items
        name, base = visible(kind.name), kind.base
        if base == "str":
            return repr(self._history.string(number)[: limit and limit + 2]), None, ""
        if base == "class":
            return f"<class {name!r}" + " " * bool(contents.fields), _fields(contents), ">"
        if base == "array":
            return _open_array(contents)
        if kind.detail and (opened := self._open_library_class(contents, limit)):
            return opened
        if name == base and base in ("list", "tuple", "dict", "set") and not contents.fields:
            if limit is None and base == "list" and list not in set(map(type, items)):
                return repr(items), None, ""
            opener, closer = _brackets(base, len(items))
            return opener, self._items(contents, limit), closer
        return f"{name}(", self._arguments(contents, limit), ")"

    def _open_library_class(
        self, contents: Contents, limit: int | None
    ) -> tuple[str, Iterator[Any] | None, str] | None:
        """For the types whose `detail` says how they read. None if this one reads as usual."""
        kind, items = contents.type, contents.items
        name, held = visible(kind.name), [*islice(items, 2), *contents.fields.values()]
        if kind.base == "list":  # An `array.array`.
            opener = f"{name}({kind.detail!r}"
            if kind.detail in ("u", "w") and items and set(map(type, items)) == {str}:
                return f"{opener}, {''.join(items)!r})", None, ""
            return (f"{opener}, [", _separated(items), "])") if items else (opener, None, ")")
        if kind.base not in ("scalar", "instance") or len(held) != 1:
            return None
        if kind.detail in (LARGE, WRAPPER):
            return "", iter(held), ""
        if (number := number_of(held[0])) is None:
            return None
        inner = self._history.contents(number, self._step)
        if kind.detail == CHAIN and inner.type.base == "list":
            return f"{name}(", _separated(inner.items), ")"
        if kind.detail in _VIEWED_PARTS and inner.type.base in MAPPINGS:
            parts = map(_VIEWED_PARTS[kind.detail], inner.items.values())
            return f"{name}([", _separated(parts), "])"
        return None

    def _arguments(self, contents: Contents, limit: int | None) -> Iterator[Any]:
        kind, items = contents.type, contents.items
        base = kind.base
        shown = bool(items) or (base in _SHOWN_EMPTY and kind.name != "frozendict")
        if base == "defaultdict":
            yield Literal(visible(kind.detail) + ", ")
        if kind.labels and len(kind.labels) == len(items):
            yield from _named(zip(kind.labels, items, strict=True))
        elif base in ("scalar", "exception", "instance"):
            yield from _separated(items)
        elif base == "bytearray" and all(type(item) is int for item in islice(items, limit)):
            yield Literal(repr(bytes(item & 255 for item in islice(items, limit))))
        elif base == "OrderedDict" and items and sys.version_info < (3, 12):
            yield "[", _separated([list(pair)] for pair in items.values()), "]"
        elif shown:
            opener, closer = _brackets(base, len(items))
            yield opener, self._items(contents, limit), closer
        if base == "deque" and kind.detail:
            yield Literal(f", maxlen={visible(kind.detail)}")
        if shown and contents.fields:
            yield _COMMA
        bare = base == "instance" and not self._names_fields
        yield from _separated(contents.fields.values()) if bare else _fields(contents)

    def _items(self, contents: Contents, limit: int | None) -> Iterator[Any]:
        base, items = contents.type.base, contents.items
        sortable = limit is None or len(items) <= _SORTED_WHEN_SHORTENED
        if base in SETS:
            return _separated(self.sorted_members(items.values()) if sortable else items.values())
        if base not in MAPPINGS:
            return _separated(items)
        pairs = items.values()
        if base == "Counter" and sortable:
            with suppress(*_NO_ORDER):
                pairs = sorted(pairs, key=lambda pair: self._sort_key(pair[1]), reverse=True)
        return _pairs(pairs)

    def sorted_members(self, members: Iterable[Value]) -> list[Value]:
        try:
            return sorted(members, key=self._sort_key)
        except _NO_ORDER:
            if self._sorting:  # A member may hold the set itself.
                return list(members)
            self._sorting = True
            try:
                return sorted(members, key=lambda member: self._text(member, 200))
            finally:
                self._sorting = False

    def _sort_key(self, value: Value, depth: int = 0) -> Any:
        number = number_of(value)
        if number is None:
            plain = scalar(value)
            return _literal(plain[1]) if type(plain) is list else plain
        contents = self._history.contents(number, self._step)
        if contents.type.base == "str":
            return self._history.string(number)
        if contents.type.base != "tuple" or depth > 20:
            raise TypeError("no order")
        return tuple(self._sort_key(item, depth + 1) for item in contents.items)


def _literal(text: str) -> Any:
    """What orders a bytes, Fraction, Decimal or date value, from its text."""
    name, _, arguments = text.partition("(")
    if name == "Fraction":
        return Fraction(*literal_eval("(" + arguments))
    if name == "Decimal":
        return Decimal(literal_eval("(" + arguments))
    return literal_eval("(" + arguments if name.startswith("datetime.") else text)


def _brackets(base: str, size: int) -> tuple[str, str]:
    if base == "tuple":
        return "(", ",)" if size == 1 else ")"
    if base == "set" and not size:
        return "set(", ")"
    return ("{", "}") if base in SETS or base in MAPPINGS else ("[", "]")


def _separated(items: Iterable[Value]) -> Iterator[Any]:
    for index, item in enumerate(items):
        if index:
            yield _COMMA
        yield item


def _pairs(pairs: Iterable[tuple[Value, Value]]) -> Iterator[Any]:
    for index, (key, value) in enumerate(pairs):
        if index:
            yield _COMMA
        yield from (key, _COLON, value)


def _named(pairs: Iterable[tuple[str, Value]]) -> Iterator[Any]:
    for index, (name, value) in enumerate(pairs):
        if index:
            yield _COMMA
        yield from (Literal(visible(name) + "="), value)


def _fields(contents: Contents) -> Iterator[Any]:
    return _named(contents.fields.items())


def _open_array(contents: Contents) -> tuple[str, Iterator[Any] | None, str]:
    kind = contents.type
    name, dtype = visible(kind.name), visible(kind.detail)
    if not (dtype.isidentifier() or dtype.startswith(("[", "{")) or dtype.endswith(")")):
        dtype = repr(dtype)
    if len(kind.shape) > 1 and not contents.items:
        return f"{name}([], shape={kind.shape}, dtype={dtype})", None, ""
    closer = ")" if _PLAIN_DTYPES.fullmatch(kind.detail) else f", dtype={dtype})"
    return f"{name}(", iter([_nested(iter(contents.items), kind.shape)]), closer


def _nested(items: Iterator[Value], shape: tuple[int, ...]) -> Any:
    if not shape:
        return next(items)
    rows = (_nested(items, shape[1:]) for _ in range(shape[0] if prod(shape) else 0))
    return "[", _separated(rows), "]"


def _ending(unfitting: str, room: int, alone: bool) -> str:
    """What stands for the piece that has no room."""
    if len(unfitting) > 12 and (room > 8 or alone):
        quote = unfitting[0] if unfitting[0] in "'\"" else ""
        return clip(unfitting, max(room, 6) - len(quote)) + quote
    if alone:
        return unfitting
    return (unfitting if type(unfitting) is Literal and unfitting[-1] in " =" else "") + MORE
