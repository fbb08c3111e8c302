"""The values that the log spells out where they are used: numbers, short texts, and so on."""

import re
from ast import literal_eval
from collections.abc import Hashable, Iterator
from contextlib import suppress
from decimal import ROUND_DOWN, Context, Decimal
from fractions import Fraction
from math import isfinite
from typing import Any

from tracer.printable import printable
from tracer.replay.text.phrases import CUT, MORE, joined, phrase
from tracer.replay.values.notation import Group, Notation
from tracer.replay.values.value import Kind, Scalar, Value

_NUMPY_NUMBER = re.compile(r"np\.(?:u?int|float)\d+\(([^()']+)\)|np\.(True|False)_")
_DESCRIBED_KINDS: dict[str, Kind] = {"value": "constant", "opaque": "opaque"}
_ROUNDED = phrase(MORE, role="rounded")


def leaf(stored: Any) -> Value:
    """The view of a stored value that refers to no object."""
    if type(stored) is not list:
        return ShortText(stored) if type(stored) is str else Number(stored)
    first = stored[0]
    if type(first) is list:
        return ShortTuple(first)
    if len(stored) == 1:
        return Number(_spelt_number(first))
    if first == "value" and (found := _NUMPY_NUMBER.fullmatch(stored[1])):
        with suppress(ValueError):
            if found[2]:
                return Number(found[2] == "True", stored[1])
            return Number(float(found[1]) if "float" in stored[1] else int(found[1]), stored[1])
    return Described(first, stored[1])


def flat_text(stored: list[Any], notation: Notation) -> str | None:
    """Stored values with commas between them; None unless all are numbers or short strings."""
    texts = []
    for each in stored:
        if type(each) is not list:
            texts.append(float_text(each, notation.digits) if type(each) is float else repr(each))
        elif len(each) == 1 and type(each[0]) is str:
            texts.append(Number(_spelt_number(each[0])).layout(notation))
        else:
            return None
    return joined(", ", texts) if notation.digits else ", ".join(texts)


def _spelt_number(text: str) -> int | float:
    return int(text, 16) if "x" in text else float(text)


def float_text(number: float, digits: int | None) -> str:
    whole = repr(number)
    if digits is None or not isfinite(number):
        return whole
    places = max(digits, len(str(int(abs(number)))) + 1) if abs(number) < 1e9 else digits
    rounded = repr(float(f"{number:.{places}g}"))
    if len(Decimal(rounded).normalize().as_tuple().digits) < places:
        # `1.0…` would read as more than 1, when it may be less.
        rounded = f"{Context(places, ROUND_DOWN).create_decimal(whole):g}"
    return whole if len(whole) <= len(rounded) + 1 else phrase(rounded, _ROUNDED)


class Number(Value):
    """An int, a float, a bool or None; or one of NumPy's, which has a `repr` of its own."""

    __slots__ = ("_number", "_repr")
    kind = "number"

    def __init__(self, number: int | float | None, own_repr: str = "") -> None:
        self._number, self._repr = number, own_repr

    @property
    def data(self) -> Scalar:
        return self._number

    @property
    def is_builtin(self) -> bool:
        """NumPy's numbers overflow and round otherwise than Python's."""
        return not self._repr

    def fingerprint(self, depth: int = 0) -> Hashable:
        number = self._number
        return self._repr, number if type(number) is int else repr(number)

    def sort_key(self, depth: int = 0) -> object:
        return self._number

    def layout(self, notation: Notation) -> str:
        number = self._number
        if self._repr and not notation.digits:
            return self._repr
        if type(number) is float:
            return float_text(number, notation.digits)
        if type(number) is not int or number.bit_length() < 1000:
            return repr(number)
        if notation.limit is not None and number.bit_length() > 100_000:
            return phrase(CUT, f"{abs(number) % 10**12:012} ({number.bit_length():,} bits)")
        return f"{Decimal(number):f}"  # `str` refuses more than 4,300 digits.


class String(Value):
    """A `str`, however it is stored."""

    __slots__ = ()
    kind = "text"

    @property
    def data(self) -> str:
        raise NotImplementedError

    def item(self, key: Hashable) -> Value | None:
        is_within = isinstance(key, int) and -self.size <= key < self.size
        return ShortText(self.data[key]) if isinstance(key, int) and is_within else None

    def fingerprint(self, depth: int = 0) -> Hashable:
        return self.data

    def sort_key(self, depth: int = 0) -> object:
        return self.data

    def layout(self, notation: Notation) -> str:
        return repr(self.data[: notation.limit and 4 * notation.limit])


class ShortText(String):
    __slots__ = ("_text",)

    def __init__(self, text: str) -> None:
        self._text = text

    @property
    def size(self) -> int:
        return len(self._text)

    @property
    def data(self) -> str:
        return self._text


class ShortTuple(Value):
    """A tuple that holds no object."""

    __slots__ = ("_stored",)
    kind = "sequence"

    def __init__(self, stored: list[Any]) -> None:
        self._stored = stored

    @property
    def is_recorded(self) -> bool:
        return all(item.is_recorded for item in self.items())

    @property
    def size(self) -> int:
        return len(self._stored)

    def items(self) -> Iterator[Value]:
        return map(leaf, self._stored)

    def item(self, key: Hashable) -> Value | None:
        is_within = isinstance(key, int) and -self.size <= key < self.size
        return leaf(self._stored[key]) if isinstance(key, int) and is_within else None

    def fingerprint(self, depth: int = 0) -> Hashable:
        return "tuple", repr(self._stored)

    def sort_key(self, depth: int = 0) -> object:
        return tuple([item.sort_key() for item in self.items()])

    def layout(self, notation: Notation) -> Group:
        closer, inside = ",)" if self.size == 1 else ")", flat_text(self._stored, notation)
        return Group(
            "(", self.items(), closer, whole=phrase("(", inside, closer) if inside else None
        )


class Described(Value):
    """A value of which the trace has only a text: a constant, code, or what is not looked into."""

    __slots__ = ("_sort", "_text", "kind")

    def __init__(self, sort: str, text: str) -> None:
        self.kind, self._sort, self._text = _DESCRIBED_KINDS.get(sort, "code"), sort, text

    @property
    def is_recorded(self) -> bool:
        """Two functions of one name may be different closures."""
        return self._sort not in ("opaque", "function")

    @property
    def data(self) -> Scalar:
        return self._text

    @property
    def function_name(self) -> str:
        """Empty for anything but a function."""
        return self._text.removeprefix("<function ")[:-1] if self._sort == "function" else ""

    def fingerprint(self, depth: int = 0) -> Hashable:
        return self.kind, self._text

    def sort_key(self, depth: int = 0) -> object:
        """Of bytes, a Fraction, a Decimal or a date."""
        name, _, arguments = self._text.partition("(")
        if name == "Fraction":
            return Fraction(*literal_eval("(" + arguments))
        if name == "Decimal":
            return Decimal(literal_eval("(" + arguments))
        return literal_eval("(" + arguments if name.startswith("datetime.") else self._text)

    def layout(self, notation: Notation) -> str:
        return printable(self._text).replace("\n", "\\n")
