"""Sets of variables: the real ones, and their values as last recorded."""

from __future__ import annotations

from tracer.recorder.child.objects.entries import UNKNOWN
from tracer.recorder.child.objects.frames import UNBOUND_ERRORS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Places = dict[str, tuple[Any, bool]]


class Scope:
    """A set of variables. `values` holds each one's value, or a stand-in for it."""

    __slots__ = ("number", "places", "values", "variables")
    number: int
    variables: Any
    """The real ones: a namespace, or what `frames.open_variables` returned."""
    places: Places | None
    """Where each name is in `variables`; None if that is a namespace."""
    values: dict[str, object]

    def read(self, name: str) -> object:
        if self.places is None:
            return dict.get(self.variables, name, UNKNOWN)
        try:
            key, in_cell = self.places[name]
            value = self.variables[key]
            return value.cell_contents if in_cell and type(value) is _CELL else value
        except UNBOUND_ERRORS:
            return UNKNOWN

    def read_bound(self, name: str) -> object:
        if (value := self.read(name)) is UNKNOWN:
            raise KeyError(name)
        return value

    def names(self) -> list[str]:
        if self.places is not None:
            return list(self.places)
        # The interpreter's own entries, such as `__name__`, show only once the script binds them.
        present = (name for name in list(dict.keys(self.variables)) if type(name) is str)
        return list({**self.values, **dict.fromkeys(filter(_is_ordinary, present))})


def _is_ordinary(name: str) -> bool:
    is_put_in_an_enum = name == "_generate_next_value_"
    is_generated = name[:1] in (".", "@")  # By the compiler, and by pytest's rewriting of `assert`.
    return not (is_generated or name[:2] == name[-2:] == "__" or is_put_in_an_enum)


def _cell_type(content: object) -> object:
    return type((lambda: content).__closure__[0])  # type: ignore[index]


_CELL = _cell_type(None)


class ModuleScope(Scope):
    """The globals of one of the script's modules."""

    __slots__ = ("rebound", "watched")

    def __init__(self, number: int, namespace: dict[str, object]) -> None:
        self.number, self.variables, self.places, self.values = number, namespace, None, {}
        self.watched: set[str] = set()
        """Names that a shortcut takes to mean what they mean now."""
        self.rebound: set[str] = set()
        """Names that were rebound while watched, and are looked up each time from then on."""
