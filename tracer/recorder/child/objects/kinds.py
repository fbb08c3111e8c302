"""The kinds of value that are looked into. A new kind is registered here."""

from __future__ import annotations

from gc import get_referents

from tracer.recorder.child.objects import leaves
from tracer.recorder.child.objects.arrays import ArrayEntry, MaskedArrayEntry
from tracer.recorder.child.objects.entries import ClassEntry, Entry
from tracer.recorder.child.objects.mappings import MappingEntry
from tracer.recorder.child.objects.sequences import DequeEntry, ListEntry, SequenceEntry
from tracer.recorder.child.objects.sets import SetEntry
from tracer.recorder.child.objects.texts import TextEntry
from tracer.recorder.child.objects.typed_arrays import TypedArrayEntry, typed_array_items
from tracer.trace.records import CHAIN, ITEMS, KEYS, VALUES, WRAPPER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def viewed_dict(view: object) -> list[object]:
    return get_referents(view)[:1]


class Kind:
    """How the instances of a built-in class, and of its subclasses, are recorded.

    `base` is its name in docs/trace-format.md. Without `read_items`, items are read by iterating.
    """

    def __init__(
        self,
        base: str,
        entry_class: type[Entry],
        read_items: Callable[[Any], list[object]] | None = None,
    ) -> None:
        self.base, self.entry_class, self.read_items = base, entry_class, read_items


# An object has the kind of the first of its classes that is listed here.
KINDS = {
    "builtins.list": Kind("list", SequenceEntry, list.copy),
    "builtins.tuple": Kind("tuple", SequenceEntry),
    "builtins.bytearray": Kind("bytearray", SequenceEntry),
    "collections.deque": Kind("deque", SequenceEntry),
    "array.array": Kind("list", SequenceEntry, typed_array_items),
    "builtins.set": Kind("set", SetEntry),
    "builtins.frozenset": Kind("frozenset", SetEntry),
    "builtins.dict": Kind("dict", MappingEntry),
    "builtins.frozendict": Kind("dict", MappingEntry),
    "collections.defaultdict": Kind("defaultdict", MappingEntry),
    "collections.OrderedDict": Kind("OrderedDict", MappingEntry),
    "collections.Counter": Kind("Counter", MappingEntry),
    "builtins.dict_keys": Kind("scalar", SequenceEntry, viewed_dict),
    "builtins.dict_values": Kind("scalar", SequenceEntry, viewed_dict),
    "builtins.dict_items": Kind("scalar", SequenceEntry, viewed_dict),
    "numpy.ndarray": Kind("array", ArrayEntry),
    "numpy.ma.MaskedArray": Kind("array", MaskedArrayEntry),
    "numpy.ma.core.MaskedArray": Kind("array", MaskedArrayEntry),
    "builtins.int": Kind("scalar", SequenceEntry, lambda value: [int.__int__(value)]),
    "builtins.float": Kind("scalar", SequenceEntry, lambda value: [float.__float__(value)]),
    "builtins.str": Kind("scalar", SequenceEntry, lambda value: [str.__str__(value)]),
    "builtins.BaseException": Kind(
        "exception", SequenceEntry, lambda error: list(leaves.exception_arguments(error))
    ),
    "builtins.type": Kind("class", ClassEntry),
    "builtins.object": Kind("instance", Entry),
}
# Entries with shortcuts, for exactly these classes: a subclass may redefine any method.
EXACT_ENTRIES: dict[str, type[Entry]] = {
    "builtins.list": ListEntry,
    "builtins.bytearray": ListEntry,
    "array.array": TypedArrayEntry,
    "collections.deque": DequeEntry,
    "builtins.str": TextEntry,
}
SCRIPT_ONLY_BASES = ("instance", "scalar", "exception", "array")
"""These are looked into only if their class is the script's, or is listed below."""
# What each is called in a trace, if not by its own name, and the `detail` that says how it reads.
LIBRARY_CLASSES = {
    "types.SimpleNamespace": ("namespace", ""),
    "collections.UserList": ("", WRAPPER),
    "collections.UserDict": ("", WRAPPER),
    "collections.UserString": ("", WRAPPER),
    "collections.ChainMap": ("", CHAIN),
    "numpy.ndarray": ("array", ""),
    "numpy.matrix": ("", ""),
    "numpy.ma.MaskedArray": ("masked_array", ""),
    "numpy.ma.core.MaskedArray": ("masked_array", ""),
    **{
        f"builtins.{owner}_{part}": ("", part)
        for owner in ("dict", "odict")
        for part in (KEYS, VALUES, ITEMS)
    },
}
IMMUTABLE_BASES = ("tuple", "frozenset", "scalar")
