"""What a script's class inherits from a library's class, beyond the attributes that we can read."""

from __future__ import annotations

from tracer.recorder.child.objects import classes, leaves
from tracer.recorder.child.objects.conditions import NoShortcut
from tracer.recorder.child.objects.leaves import StandIn
from tracer.recorder.child.objects.sequences import SequenceEntry

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from tracer.recorder.child.journal import Encoded

_LONGEST_BYTES = 2000
_POINTER = tuple.__itemsize__


def _rebuilt_from(*names: str) -> Callable[[object, object], object]:
    """Attributes are read by the base's own descriptors, which a subclass cannot redefine."""

    def rebuild(base: Any, value: object) -> object:
        parts = {name: classes.lookup(base, name).__get__(value) for name in names}
        return base(**parts)

    return rebuild


def _fraction(base: Any, value: object) -> object:
    parts = [vars(base)[name].__get__(value) for name in ("_numerator", "_denominator")]
    return base(*parts) if all(type(part) is int for part in parts) else None


def _bytes(base: Any, value: object) -> object:
    return base.__bytes__(value) if base.__len__(value) <= _LONGEST_BYTES else None


_DATE = "year", "month", "day"
_TIME = "hour", "minute", "second", "microsecond", "tzinfo", "fold"
# By library class: how to copy an instance of a subclass as an instance of that class itself.
_PLAIN_COPIES: dict[str, Callable[[object, object], object]] = {
    "builtins.bytes": _bytes,
    "builtins.complex": lambda base, value: base.__complex__(value),
    "datetime.date": _rebuilt_from(*_DATE),
    "datetime.datetime": _rebuilt_from(*_DATE, *_TIME),
    "datetime.time": _rebuilt_from(*_TIME),
    "datetime.timedelta": _rebuilt_from("days", "seconds", "microseconds"),
    "decimal.Decimal": lambda base, value: base(value),
    "fractions.Fraction": _fraction,
}


def keeps_hidden_state(base: type) -> bool:
    """Whether a library class's instances hold more than a `__dict__`, in C or in slots."""
    size, item_size, *offsets = (
        vars(type)[name].__get__(base)
        for name in ("__basicsize__", "__itemsize__", "__dictoffset__", "__weakrefoffset__")
    )
    known_size = object.__basicsize__ + _POINTER * sum(offset > 0 for offset in offsets)
    return bool(item_size or size > known_size)


def hidden_state(base: type, value: object) -> list[object]:
    """One item: the value as `base` would print it, or else the name of `base`."""
    copy = _PLAIN_COPIES.get(classes.full_name(base))
    try:
        plain = copy(base, value) if copy else None
    except (AttributeError, ArithmeticError):  # It is not yet initialised.
        plain = None
    name = ["opaque", f"<{classes.name_of(base)}>"]
    return [StandIn(None, name if plain is None else leaves.describe(plain))]


class PartlyHiddenEntry(SequenceEntry):
    """An instance of the script's subclass of a library class, whose own state we cannot read.

    That state may be another object's memory, as after `from_buffer` in ctypes.
    """

    __slots__ = ()

    def snapshot_items(self, target: object) -> list[Encoded]:
        self.table.conditions.notice_borrower()
        return super().snapshot_items(target)

    def stored(self, key: object) -> object:
        raise NoShortcut

    def deleted(self, key: object) -> None:
        raise NoShortcut

    def updated(self, operand: object) -> None:
        if self.layout.changes_in_place:
            raise NoShortcut
