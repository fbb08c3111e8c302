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
    from typing import Any


def viewed_dict(view: Any) -> list[Any]:
    return get_referents(view)[:1]


# By built-in class: the base's name in a trace, the entry for it, and how its items are read, if
# not by iterating over it.
BASES: dict[str, tuple[str, type[Entry], Any]] = {
    "builtins.list": ("list", SequenceEntry, list.copy),
    "builtins.tuple": ("tuple", SequenceEntry, None),
    "builtins.bytearray": ("bytearray", SequenceEntry, None),
    "collections.deque": ("deque", SequenceEntry, None),
    "array.array": ("list", SequenceEntry, typed_array_items),
    "builtins.set": ("set", SetEntry, None),
    "builtins.frozenset": ("frozenset", SetEntry, None),
    "builtins.dict": ("dict", MappingEntry, None),
    "builtins.frozendict": ("dict", MappingEntry, None),
    "collections.defaultdict": ("defaultdict", MappingEntry, None),
    "collections.OrderedDict": ("OrderedDict", MappingEntry, None),
    "collections.Counter": ("Counter", MappingEntry, None),
    "builtins.dict_keys": ("scalar", SequenceEntry, viewed_dict),
    "builtins.dict_values": ("scalar", SequenceEntry, viewed_dict),
    "builtins.dict_items": ("scalar", SequenceEntry, viewed_dict),
    "numpy.ndarray": ("array", ArrayEntry, None),
    "numpy.ma.MaskedArray": ("array", MaskedArrayEntry, None),
    "numpy.ma.core.MaskedArray": ("array", MaskedArrayEntry, None),
    "builtins.int": ("scalar", SequenceEntry, lambda value: [int.__int__(value)]),
    "builtins.float": ("scalar", SequenceEntry, lambda value: [float.__float__(value)]),
    "builtins.str": ("scalar", SequenceEntry, lambda value: [str.__str__(value)]),
    "builtins.BaseException": (
        "exception",
        SequenceEntry,
        lambda error: list(leaves.exception_arguments(error)),
    ),
    "builtins.type": ("class", ClassEntry, None),
    "builtins.object": ("instance", Entry, None),
}
EXACT_ENTRIES: dict[str, type[Entry]] = {
    "builtins.list": ListEntry,
    "builtins.bytearray": ListEntry,
    "array.array": TypedArrayEntry,
    "collections.deque": DequeEntry,
    "builtins.str": TextEntry,
}
SCRIPT_ONLY_BASES = ("instance", "scalar", "exception", "array")
# The library classes of those bases that are looked into all the same: what each is called in a
# trace if not by its own name, and the `detail` that says how it reads.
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
