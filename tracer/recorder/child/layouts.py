"""For each class: whether its instances are looked into, and how to read them safely."""

from __future__ import annotations

from _collections import deque  # type: ignore[import-not-found]

from tracer.recorder.child import callables, classes, leaves
from tracer.recorder.child.arrays import ArrayEntry
from tracer.recorder.child.classes import FunctionType, MemberDescriptorType
from tracer.recorder.child.entries import UNKNOWN, ClassEntry, Entry, TextEntry
from tracer.recorder.child.keyed import MappingEntry, SetEntry
from tracer.recorder.child.sequences import DequeEntry, ListEntry, SequenceEntry
from tracer.recorder.child.sources import valid_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from tracer.recorder.child.conditions import Conditions
    from tracer.recorder.child.journal import Journal
    from tracer.recorder.child.table import Table


def _iterating(builtin: Any) -> Callable[[Any], list[Any]]:
    return lambda target: list(builtin.__iter__(target))


# By built-in class: the base's name in a trace, the entry for it, and how its items are read.
_BASES: dict[str, tuple[str, type[Entry], Any]] = {
    "builtins.list": ("list", SequenceEntry, list.copy),
    "builtins.tuple": ("tuple", SequenceEntry, _iterating(tuple)),
    "builtins.bytearray": ("bytearray", SequenceEntry, _iterating(bytearray)),
    "collections.deque": ("deque", SequenceEntry, _iterating(deque)),
    "builtins.set": ("set", SetEntry, _iterating(set)),
    "builtins.frozenset": ("frozenset", SetEntry, _iterating(frozenset)),
    "builtins.dict": ("dict", MappingEntry, None),
    "collections.defaultdict": ("defaultdict", MappingEntry, None),
    "collections.OrderedDict": ("OrderedDict", MappingEntry, None),
    "collections.Counter": ("Counter", MappingEntry, None),
    "numpy.ndarray": ("array", ArrayEntry, None),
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
_EXACT_ENTRIES: dict[int, type[Entry]] = {
    id(list): ListEntry,
    id(bytearray): ListEntry,
    id(deque): DequeEntry,
    id(str): TextEntry,
}
_SCRIPT_ONLY_BASES = ("instance", "scalar", "exception", "array")
_IN_PLACE_OPERATORS = ("__iadd__", "__isub__", "__imul__", "__ior__", "__iand__", "__ixor__")
_PLAIN_KEYS = frozenset(
    """builtins.int builtins.float builtins.bool builtins.str builtins.bytes builtins.NoneType
    builtins.complex fractions.Fraction decimal.Decimal datetime.date numpy.int64""".split()
)
_BOOKKEEPING = ("_abc_impl", "_fields", "_field_defaults", "_is_protocol")


class Layout:
    """How to read the instances of one class."""

    def __init__(self, kind: type, layouts: Layouts) -> None:
        self.kind = kind
        ancestors = classes.mro_of(kind)
        names = [classes.full_name(base) for base in ancestors]
        place = next(
            index
            for index, name in enumerate(names)
            if name in _BASES and not layouts.is_scripts(ancestors[index])
        )
        self.builtin = ancestors[place]
        self.base, entry_class, self.read_items = _BASES[names[place]]
        self.entry_class = _EXACT_ENTRIES.get(id(kind), entry_class)
        own = layouts.is_scripts(kind) or names[0] == "types.SimpleNamespace"
        self.tracked = "enum.Enum" not in names and (
            own or self.base not in _SCRIPT_ONLY_BASES or names[0] == "numpy.ndarray"
        )
        if kind is str:
            self.base, self.tracked = "str", True

        labels = classes.lookup(kind, "_fields") if self.base == "tuple" else None
        self.labels = labels if type(labels) is tuple and leaves.is_plain(labels) else ()
        self.overrides_items = place > 0 and not (
            self.labels and type(classes.lookup(kind, "__getitem__")) is not FunctionType
        )
        self.intercepts = any(
            type(classes.lookup(kind, name)) is FunctionType
            for name in ("__getattribute__", "__getattr__", "__setattr__")
        )
        self.key_parts = _key_parts(kind)
        self.changes_in_place = any(classes.lookup(kind, name) for name in _IN_PLACE_OPERATORS)
        self.read_dict: Callable[[Any], dict[Any, Any]] | None = None
        self.slots: dict[str, Any] = {}
        self.computed: set[str] = {"__class__", "__dict__"}
        """Attributes whose values are not simply stored: properties and the like."""
        if own and self.tracked and self.base != "class":
            self._find_fields(ancestors, layouts)
        self.has_fields = bool(self.read_dict or self.slots) or self.base == "class"
        self.type_index = -1
        if self.tracked and self.base not in ("class", "array"):
            name = classes.name_of(kind).replace("SimpleNamespace", "namespace")
            self.type_index = layouts.type_index(name, self.base, labels=self.labels)

    def _find_fields(self, ancestors: tuple[type, ...], layouts: Layouts) -> None:
        for base in reversed(ancestors):
            is_scripts = layouts.is_scripts(base)
            if is_scripts:
                layouts.survey(base)
            for name, value in classes.namespace_of(base).items():
                kind = classes.full_name(type(value))
                if name == "__dict__":
                    if kind in ("builtins.getset_descriptor", "builtins.member_descriptor"):
                        self.read_dict = value.__get__
                elif type(value) is MemberDescriptorType and is_scripts:
                    self.slots[name] = value.__get__
                elif classes.lookup(type(value), "__set__") and name not in self.labels:
                    self.computed.add(name)

    def read_fields(self, target: Any, table: Table) -> dict[str, Any]:
        fields = {}
        for name in self.slots:
            if (value := self.read_field(target, name)) is not UNKNOWN:
                fields[name] = value
        if self.read_dict:
            namespace = self.read_dict(target)
            table.notice_namespace(namespace, target)
            fields.update(pair for pair in list(dict.items(namespace)) if type(pair[0]) is str)
        return fields

    def read_field(self, target: Any, name: str) -> Any:
        if name in self.slots:
            try:
                return self.slots[name](target)
            except AttributeError:
                return UNKNOWN
        return dict.get(self.read_dict(target), name, UNKNOWN) if self.read_dict else UNKNOWN


class Layouts:
    """The layouts so far. They are keyed by `id`, since a metaclass may define `__hash__`."""

    def __init__(self, journal: Journal, conditions: Conditions) -> None:
        self.by_id: dict[int, Layout] = {}
        self.script_namespaces: set[int] = set()
        self._journal, self._conditions = journal, conditions
        self._type_indexes: dict[tuple[Any, ...], int] = {}
        self._descriptor_counts: dict[int, int] = {}

    def of(self, kind: type) -> Layout:
        layout = self.by_id.get(id(kind))
        if layout is None:
            layout = self.by_id[id(kind)] = Layout(kind, self)
        return layout

    def is_scripts(self, kind: type) -> bool:
        return classes.is_defined_in(kind, self.script_namespaces)

    def type_index(
        self, name: str, base: str, detail: str = "", shape: Any = (), labels: Any = ()
    ) -> int:
        key = name, base, detail, shape, labels
        if key not in self._type_indexes:
            optional = {"detail": detail, "shape": shape, "labels": labels}
            row = {"name": valid_text(name), "base": base} | {
                field: each for field, each in optional.items() if each
            }
            self._type_indexes[key] = self._journal.index("types", row)
        return self._type_indexes[key]

    def hashes_plainly(self, key: Any, depth: int = 3) -> bool:
        """Whether using it as a key runs none of the script's code."""
        if type(key) is tuple:
            for item in key:
                if type(item) is not int and type(item) is not str:
                    break
            else:
                return True
        layout = self.of(type(key))
        if layout.key_parts == "items":
            parts = layout.read_items(key)
        elif layout.key_parts == "fields" and layout.read_dict:
            parts = list(layout.read_dict(key).values())
        else:
            return layout.key_parts == "none"
        return depth > 0 and all(self.hashes_plainly(part, depth - 1) for part in parts)

    def survey(self, kind: type) -> dict[str, Any]:
        """Note what one of the script's classes means for shortcuts; return its data attributes."""
        data, descriptors = {}, 0
        for name, value in list(classes.namespace_of(kind).items()):
            if type(name) is not str:
                continue
            special = name[:2] == name[-2:] == "__"
            if name == "__del__":
                self._conditions.set("mortal")
            if not special:
                self._conditions.notice_attribute(name, value)
            elif callable(value) and not _is_ordinary_method(value):
                self._conditions.set("blind")  # Such as `__getitem__ = log.append`.
            if classes.lookup(type(value), "__get__") is None:
                if not special and name not in _BOOKKEEPING:
                    data[name] = value
            elif special or type(value) is not FunctionType:
                descriptors += 1
        if self._descriptor_counts.setdefault(id(kind), descriptors) != descriptors:
            self._conditions.set("entangled")  # Its layout may be out of date.
        return data


def _key_parts(kind: type) -> str:
    """What hashing and comparing an instance look into: "none", "items", "fields" or "unknown"."""
    methods = [classes.lookup(kind, name) for name in ("__hash__", "__eq__")]

    def are_those_of(builtin: type) -> bool:
        return methods[0] is vars(builtin)["__hash__"] and methods[1] is vars(builtin)["__eq__"]

    if kind is leaves.StandIn:
        return "unknown"
    if are_those_of(object) or classes.full_name(kind) in _PLAIN_KEYS:
        return "none"
    if are_those_of(tuple) or are_those_of(frozenset):
        return "items"
    origins = [each.__code__.co_qualname if type(each) is FunctionType else "" for each in methods]
    if origins[0] == "Enum.__hash__" and not origins[1]:
        return "none"
    # A frozen dataclass, whose methods the library wrote, and whose fields are simply stored.
    setter = classes.lookup(kind, "__setattr__")
    origins.append(setter.__code__.co_qualname if type(setter) is FunctionType else "")
    stored = type(classes.lookup(kind, "__getattribute__")) is not FunctionType
    return (
        "fields"
        if stored and all(each.startswith("__create_fn__.") for each in origins)
        else "unknown"
    )


def _is_ordinary_method(value: Any) -> bool:
    """Not a C function bound to some other object."""
    if type(value) is classes.BuiltinFunctionType or classes.full_name(type(value)) in (
        "functools.partial",
        "builtins.method-wrapper",
    ):
        return callables.is_harmless(value, callables.MANY) or (
            callables.library_name(value) == "__new__"
        )
    return True
