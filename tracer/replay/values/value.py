"""What every value offers, and the paths that lead from a value to those inside it."""

from collections.abc import Hashable, Iterable, Iterator
from typing import Literal, NamedTuple, TypeAlias

from msgspec import Struct

from tracer.printable import printable
from tracer.replay.values.notation import Group, Notation
from tracer.replay.values.writing import text_of

Kind = Literal[
    "number", "text", "constant", "code", "opaque", "large",
    "sequence", "set", "mapping", "instance",
]  # fmt: skip
"""None and the booleans count as numbers. A constant is any other value that cannot change."""
Scalar: TypeAlias = int | float | str | bool | None

_KEY_WIDTH = 24


class Value:
    """A value as it was after one step. It reads the same whatever else is read in the meantime."""

    __slots__ = ()
    kind: Kind
    identity: int | None = None
    """The same at every step for one object. Numbers and other small constants have none."""

    @property
    def is_recorded(self) -> bool:
        """False if what is in it is unknown, so that it can never be said to be unchanged."""
        return True

    @property
    def size(self) -> int:
        """How many items or characters it has."""
        return 0

    @property
    def data(self) -> Scalar:
        """The number or string that it is; of any other kind, its text."""
        return str(text_of(self, 1000))

    def items(self) -> Iterator["Value"]:
        """A sequence's items, a set's members, or a dict's values."""
        return iter(())

    def children(self) -> Iterator["Child"]:
        """Its items and then its fields."""
        return (Child(Index((at,)), item) for at, item in enumerate(self.items()))

    def item(self, key: Hashable) -> "Value | None":
        """What `value[key]` holds, if the trace can tell. The key is Python data."""
        return None

    def field(self, name: str) -> "Value | None":
        return None

    def fingerprint(self, depth: int = 0) -> Hashable:
        """Equal for two keys or set members that are the same. `1` and `1.0` are not."""
        return self.identity

    def sort_key(self, depth: int = 0) -> object:
        """What orders it as Python would. Raises TypeError if nothing does."""
        raise TypeError("no order")

    def layout(self, notation: Notation) -> str | Group:
        raise NotImplementedError

    def cycle_text(self) -> str:
        return "..."


class Index(Struct, frozen=True):
    """A position in a sequence. In an array it has a number for each axis."""

    position: tuple[int, ...]

    def __str__(self) -> str:
        return "".join([f"[{index}]" for index in self.position])


class Attribute(Struct, frozen=True):
    name: str

    def __str__(self) -> str:
        return f".{printable(self.name)}"


class DictKey(Struct, frozen=True):
    key: Value

    def __str__(self) -> str:
        return f"[{text_of(self.key, _KEY_WIDTH)}]"


class Member(Struct, frozen=True):
    """A member of a set, or a key itself. Python has no way to write it."""

    def __str__(self) -> str:
        return "{…}"


Selector: TypeAlias = Index | Attribute | DictKey | Member
ValuePath: TypeAlias = tuple[Selector, ...]


class Child(NamedTuple):
    """A value inside another, and how Python would get at it."""

    selector: Selector
    value: Value


class NamedPath(NamedTuple):
    """A variable, and the way from it to a value that it holds."""

    name: str
    path: ValuePath

    def __str__(self) -> str:
        return printable(self.name) + path_text(self.path)


def path_text(path: Iterable[Selector]) -> str:
    """Such as `[3].left`."""
    return "".join(map(str, path))
