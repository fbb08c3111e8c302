"""Running calls and their variables, as last recorded."""

from __future__ import annotations

from tracer.recorder.child import leaves
from tracer.recorder.child.entries import UNKNOWN
from tracer.recorder.child.frames import UNBOUND_ERRORS
from tracer.recorder.child.leaves import StandIn
from tracer.recorder.child.sources import valid_text
from tracer.recorder.child.values import NOT_INLINE, inline
from tracer.trace.records import BIND, UNBIND

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from types import FrameType
    from typing import Any

    from tracer.recorder.child.journal import Encoded
    from tracer.recorder.child.table import Table

    Places = dict[str, tuple[Any, bool]]


class Scope:
    """A set of variables. `values` holds each one's value, or a stand-in for it."""

    __slots__ = ("number", "places", "values", "variables")
    number: int
    variables: Any
    """The real ones: a namespace, or what `frames.open_variables` returned."""
    places: Places | None
    """Where each name is in `variables`; None if that is a namespace."""
    values: dict[str, Any]

    def read(self, name: str) -> Any:
        if self.places is None:
            return dict.get(self.variables, name, UNKNOWN)
        try:
            key, in_cell = self.places[name]
            value = self.variables[key]
            return value.cell_contents if in_cell and type(value) is _CELL else value
        except UNBOUND_ERRORS:
            return UNKNOWN

    def read_bound(self, name: str) -> Any:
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
    return name[:1] != "." and not name[:2] == name[-2:] == "__" and not is_put_in_an_enum


def _cell_type(content: object) -> Any:
    return type((lambda: content).__closure__[0])  # type: ignore[index]


_CELL = _cell_type(None)


class Module(Scope):
    """The globals of one of the script's modules."""

    __slots__ = ("unsteady", "watched")

    def __init__(self, number: int, namespace: dict[str, Any]) -> None:
        self.number, self.variables, self.places, self.values = number, namespace, None, {}
        self.watched: set[str] = set()
        """Names that a shortcut takes to mean what they mean now."""
        self.unsteady: set[str] = set()
        """Names that were rebound while watched, and are looked up each time from then on."""


class Call(Scope):
    """One run of a function, class body or module."""

    __slots__ = (
        "__weakref__", "caller", "carried", "frame", "pinned", "point", "returned", "returned_by",
    )  # fmt: skip
    frame: FrameType | None
    caller: Any
    point: Any
    """The statement that is running."""
    returned: Any
    """What the latest call that it made returned, if that can be kept: a key for shortcuts."""
    returned_by: Any
    """The statement that returned it; None before the first."""
    pinned: Any
    """The places that the running statement would have written when it last made a call."""
    carried: Any
    """What library code beneath this call may go on to change once it returns."""

    def __call__(self, frame: FrameType, event: str, arg: Any) -> None:
        """A paused call is parked as its frame's trace function, to die with its generator."""


class Variables:
    """Records the bindings of scopes."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._entries = table.entries

    def bind(self, values: dict[str, Any], name: str, value: Any) -> Encoded:
        """Keep a variable's new value, and return its encoding."""
        table = self._table
        if table.holding and (entry := self._entries.get(id(value))):
            values[name] = value
            return entry.reference
        encoded = inline(value)
        if encoded is NOT_INLINE:
            encoded = table.encode_object(value, values.get(name))
            if len(encoded) == 1:
                keep = table.holding or type(value) is str
            else:
                keep = leaves.is_inert(value, encoded) or leaves.is_permanent(value)
            if not keep:
                value = StandIn(value, encoded)
        values[name] = value
        return encoded

    def bind_global(self, module: Module, name: str, value: Any) -> Encoded:
        self._notice_rebinding(module, name)
        return self.bind(module.values, name, value)

    def _notice_rebinding(self, module: Module, name: str) -> None:
        if name in module.watched:
            module.watched.remove(name)
            module.unsteady.add(name)
            self._table.conditions.on_change()

    def record(self, scope: Scope, name: str, value: Any) -> None:
        """Write a binding as a record of its own, rather than as part of a step."""
        if isinstance(scope, Module):
            self._notice_rebinding(scope, name)
        if value is not UNKNOWN:
            encoded = self.bind(scope.values, name, value)
            self._table.write((BIND, scope.number, valid_text(name), encoded))
        elif scope.values.pop(name, UNKNOWN) is not UNKNOWN:
            self._table.write((UNBIND, scope.number, valid_text(name)))

    def refresh(self, scope: Scope, names: Iterable[str]) -> None:
        """Record those of the names that no longer have their recorded values."""
        values = scope.values
        for name in names:
            old, value = values.get(name, UNKNOWN), scope.read(name)
            if value is old:
                continue
            if old is UNKNOWN or value is UNKNOWN or not self._table.same(old, value):
                self.record(scope, name, value)
            elif isinstance(scope, Module) and type(old) is not StandIn:
                self.bind_global(scope, name, value)
            else:
                self.bind(values, name, value)

    def release(self, scope: Scope) -> None:
        """Let go of the tracked objects."""
        for name, value in scope.values.items():
            if id(value) in self._entries and type(value) is not str:
                scope.values[name] = StandIn(value, self._entries[id(value)].reference)
