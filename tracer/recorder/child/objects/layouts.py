"""For each class: whether its instances are looked into, and how to read them safely."""

from __future__ import annotations

from _collections import defaultdict  # type: ignore[import-not-found]

from tracer.recorder.child.objects import callables, classes, leaves, subclasses
from tracer.recorder.child.objects.classes import (
    FunctionType,
    MemberDescriptorType,
    MethodType,
    mangle,
)
from tracer.recorder.child.objects.entries import UNKNOWN, Entry
from tracer.recorder.child.objects.kinds import (
    EXACT_ENTRIES,
    IMMUTABLE_BASES,
    KINDS,
    LIBRARY_CLASSES,
    SCRIPT_ONLY_BASES,
    viewed_dict,
)
from tracer.recorder.child.objects.memory import RESIZABLE_BUFFERS
from tracer.recorder.child.objects.subclasses import PartlyHiddenEntry
from tracer.recorder.child.objects.values import valid_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from tracer.recorder.child.journal import Journal
    from tracer.recorder.child.objects.conditions import Conditions
    from tracer.recorder.child.objects.table import ObjectTable


_IN_PLACE_OPERATORS = [
    f"__i{name}__"
    for name in "add sub mul matmul truediv floordiv mod pow lshift rshift or and xor".split()
]
_PLAIN_KEYS = frozenset(
    """builtins.int builtins.float builtins.bool builtins.str builtins.bytes builtins.NoneType
    builtins.complex fractions.Fraction decimal.Decimal datetime.date numpy.int64""".split()
)
_STORING_METHODS = ("__setattr__", "__delattr__", "__setitem__", "__delitem__")
_BOOKKEEPING = ("_abc_impl", "_fields", "_field_defaults", "_is_protocol")


class Layout:
    """How to read the instances of one class."""

    def __init__(self, kind: type, layouts: Layouts) -> None:
        self.kind = kind
        ancestors = classes.mro_of(kind)
        inherited = [base for base in ancestors if not layouts.is_scripts(base)]
        by_name = {classes.full_name(base): base for base in inherited}
        is_scripts = layouts.is_scripts(kind)

        builtin_name = next(name for name in by_name if name in KINDS)
        self.builtin = by_name[builtin_name]
        """The nearest class in `KINDS`. Items are read by its methods, never by a subclass's."""
        registered = KINDS[builtin_name]
        self.base, self.entry_class = registered.base, registered.entry_class
        self.read_items: Callable[[object], list[object]] = registered.read_items or self._iterate
        if kind is self.builtin:
            self.entry_class = EXACT_ENTRIES.get(builtin_name, self.entry_class)
        elif is_scripts and self.base == "instance":
            hiding = next(filter(subclasses.keeps_hidden_state, inherited), None)
            if hiding is not None:
                self.base, self.entry_class = "scalar", PartlyHiddenEntry
                self.read_items = MethodType(subclasses.hidden_state, hiding)
        self.length = classes.lookup(self.builtin, "__len__") if self.base != "scalar" else None
        self.base_is_frozen = builtin_name == "builtins.frozendict"
        self._ndarray: Any = by_name.get("numpy.ndarray")

        listed = None if is_scripts else LIBRARY_CLASSES.get(classes.full_name(kind))
        name, detail = listed or ("", "")
        self.name = name or classes.name_of(kind)
        self.tracked = "enum.Enum" not in by_name and (
            is_scripts or listed is not None or self.base not in SCRIPT_ONLY_BASES
        )
        """Whether its instances are looked into, and so get entries."""
        if kind is str:
            self.base, self.tracked = "str", True

        self.labels = _labels(kind) if self.base == "tuple" else ()
        is_exact = kind is self.builtin and self.base != "scalar" and not self.base_is_frozen
        has_own_getitem = type(classes.lookup(kind, "__getitem__")) is FunctionType
        self.overrides_items = not (is_exact or (self.labels and not has_own_getitem))
        """Whether `target[key]` may mean something other than the item in the shadow."""
        if registered.read_items is viewed_dict:
            self.labels = ("mapping",)
        self.intercepts = any(
            type(classes.lookup(kind, name)) is FunctionType
            for name in ("__getattribute__", "__getattr__", "__setattr__")
        )
        """Whether getting or setting any attribute may run Python code."""
        self.key_parts = _key_parts(kind)
        self.changes_in_place = any(classes.lookup(kind, name) for name in _IN_PLACE_OPERATORS)
        self.read_dict: Callable[[object], dict[Any, object]] | None = None
        self.slots: dict[str, Any] = {}
        self.computed: set[str] = {"__class__", "__dict__"}
        """Attributes whose values are not simply stored: properties and the like."""
        if (is_scripts or self.base == "instance") and self.tracked and self.base != "class":
            self._find_fields(ancestors, layouts)
        self.has_fields = bool(self.read_dict or self.slots) or self.base == "class"
        self.is_immutable = not self.has_fields and (
            self.base in IMMUTABLE_BASES or self.base_is_frozen
        )
        self.has_weak_references = classes.takes_weak_references(kind) and self.base != "class"
        self.batches: dict[type[Entry], list[Entry]] = defaultdict(list)
        """The entries of its instances, while they are held."""
        for base in inherited:
            layouts.notice_library_class(base, is_extended=is_scripts and self.tracked)
        self.type_index = -1
        if self.tracked and self.base not in ("class", "array"):
            self.type_index = layouts.type_index(self.name, self.base, detail, labels=self.labels)

    def _iterate(self, target: object) -> list[object]:
        return list(self.builtin.__iter__(target))  # type: ignore[attr-defined]

    def plain_array(self, target: object) -> Any:
        """The same data, without the methods of a subclass."""
        ndarray = self._ndarray
        return target if type(target) is ndarray else ndarray.view(target, type=ndarray)

    def _find_fields(self, ancestors: tuple[type, ...], layouts: Layouts) -> None:
        for base in reversed(ancestors):
            is_scripts = layouts.is_scripts(base)
            if is_scripts:
                layouts.survey(base)
            for name, value in _attributes_in_order(base):
                kind = classes.full_name(type(value))
                if name == "__dict__":
                    if kind in ("builtins.getset_descriptor", "builtins.member_descriptor"):
                        self.read_dict = value.__get__
                elif type(value) is MemberDescriptorType and is_scripts:
                    self.slots[name] = value.__get__
                elif classes.lookup(type(value), "__set__") and name not in self.labels:
                    self.computed.add(name)

    def read_fields(self, target: object, table: ObjectTable) -> dict[str, object]:
        fields = {}
        for name in self.slots:
            if (value := self.read_field(target, name)) is not UNKNOWN:
                fields[name] = value
        if self.read_dict:
            namespace = self.read_dict(target)
            table.notice_namespace(namespace, target)
            if namespace is target:  # Its items are its attributes.
                table.conditions.set("writes_may_spread")
            fields.update(pair for pair in list(dict.items(namespace)) if type(pair[0]) is str)
        return fields

    def read_field(self, target: object, name: str) -> object:
        if name in self.slots:
            try:
                return self.slots[name](target)
            except AttributeError:
                return UNKNOWN
        return dict.get(self.read_dict(target), name, UNKNOWN) if self.read_dict else UNKNOWN


class Layouts:
    """The layout of each class met so far, and the rows of the trace's table of types.

    They are keyed by `id`, since a metaclass may define `__hash__`.
    """

    def __init__(
        self, journal: Journal, conditions: Conditions, on_extended: Callable[[type], None]
    ) -> None:
        """`on_extended` is told of each library class that a recorded object's class extends."""
        self._on_extended = on_extended
        self._library_classes: set[int] = set()
        self.by_id: dict[int, Layout] = {}
        self.script_namespaces: set[int] = set()
        self._journal, self._conditions = journal, conditions
        self._type_indexes: dict[tuple[object, ...], int] = {}
        self._descriptor_counts: dict[int, int] = {}

    def of(self, kind: type) -> Layout:
        layout = self.by_id.get(id(kind))
        if layout is None:
            layout = self.by_id[id(kind)] = Layout(kind, self)
        return layout

    def is_scripts(self, kind: type) -> bool:
        return classes.is_defined_in(kind, self.script_namespaces)

    def notice_library_class(self, kind: type, is_extended: bool) -> None:
        """Note what an instance of it means for shortcuts."""
        if is_extended:
            self._on_extended(kind)
        if id(kind) in self._library_classes:
            return
        self._library_classes.add(id(kind))
        if classes.full_name(kind) in RESIZABLE_BUFFERS:
            self._conditions.notice_resizable_buffer()
        attributes = classes.namespace_of(kind).items()
        self._conditions.notice_c_methods(
            [name for name, value in attributes if type(value) is type(list.append)]
        )

    def type_index(
        self,
        name: str,
        base: str,
        detail: str = "",
        shape: tuple[int, ...] = (),
        labels: tuple[str, ...] = (),
    ) -> int:
        key = name, base, detail, shape, labels
        if key not in self._type_indexes:
            optional = {"detail": detail, "shape": shape, "labels": labels}
            row: dict[str, object] = {"name": valid_text(name), "base": base}
            row |= {field: each for field, each in optional.items() if each}
            self._type_indexes[key] = self._journal.index("types", row)
        return self._type_indexes[key]

    def hashes_plainly(self, key: object, depth: int = 3) -> bool:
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

    def survey(self, kind: type) -> dict[str, object]:
        """Note what one of the script's classes means for shortcuts; return its data attributes."""
        data, descriptors = {}, 0
        for name, value in list(classes.namespace_of(kind).items()):
            if type(name) is not str:
                continue
            special = name[:2] == name[-2:] == "__"
            if name == "__del__":
                self._conditions.set("lifetimes_matter")
            if not special:
                self._conditions.notice_attribute(name, value)
            elif callable(value) and not _is_ordinary_method(kind, name, value):
                self._conditions.set("has_unseen_writers")  # Such as `__getitem__ = log.append`.
            if classes.lookup(type(value), "__get__") is None:
                if not special and name not in _BOOKKEEPING:
                    data[name] = value
            elif special or type(value) is not FunctionType:
                descriptors += 1
        if self._descriptor_counts.setdefault(id(kind), descriptors) != descriptors:
            self._conditions.set("writes_may_spread")  # Its layout may be out of date.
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


def _labels(kind: type) -> tuple[str, ...]:
    """The names of a tuple's items: a named tuple's, or those of one such as `time.struct_time`."""
    labels = classes.lookup(kind, "_fields")
    if labels is None and classes.lookup(kind, "n_sequence_fields") is not None:
        unnamed = classes.lookup(kind, "n_unnamed_fields")
        if type(unnamed) is int and not unnamed:
            labels = classes.lookup(kind, "__match_args__")
    are_names = type(labels) is tuple and all(type(label) is str for label in labels)
    return labels if are_names else ()


def _attributes_in_order(kind: type) -> list[tuple[str, Any]]:
    """A class's own attributes, with its slots as it declares them: Python sorts those."""
    namespace = classes.namespace_of(kind)
    declared = namespace.get("__slots__", ())
    if not any(type(declared) is each for each in (tuple, list, dict)):
        declared = ()
    slots = [mangle(name, classes.name_of(kind)) for name in declared if type(name) is str]
    return [(name, namespace[name]) for name in (*slots, *namespace) if name in namespace]


def _is_ordinary_method(kind: type, name: str, value: object) -> bool:
    """False for a special method that is a C function, and writes where no statement says so."""
    if type(value) is type(list.append) or type(value) is type(list.__len__):
        if value.__name__ == name or name in _STORING_METHODS:
            return True
        adds_keys = callables.reads_keys(value) and classes.inherits(kind, defaultdict)
        return callables.method_is_harmless(value.__name__, 1) and not adds_keys
    if type(value) is classes.BuiltinFunctionType or classes.full_name(type(value)) in (
        "functools.partial",
        "builtins.method-wrapper",
    ):
        harmless = callables.is_harmless(value, callables.ANY_NUMBER) and not callables.reads_keys(
            value
        )
        return harmless or callables.library_name(value) == "__new__"
    return True
