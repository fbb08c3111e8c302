"""Entries of the object table: an object's number, and a shadow of its contents as last recorded.

`sync` compares the whole object with its shadow, and is right on its own. The other methods are
shortcuts for a write whose place is known; each also allows that the write has not happened.
"""

from __future__ import annotations

from _operator import attrgetter, is_, itemgetter
from _weakref import getweakrefcount
from itertools import chain, repeat

from tracer.recorder.child.objects import classes
from tracer.recorder.child.objects.conditions import NoShortcut
from tracer.recorder.child.objects.values import valid_text
from tracer.trace.records import REMOVE_FIELD, RESET, SET_FIELD

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from tracer.recorder.child.journal import Encoded
    from tracer.recorder.child.objects.layouts import Layout
    from tracer.recorder.child.objects.table import ObjectTable

UNKNOWN: object = object()
"""A key that could not be worked out, or a field that is not there."""
_NO_FIELDS: dict[str, object] = {}
target_of, shadow_of, _fields_of = map(attrgetter, ("target", "shadow", "fields"))

# What comparing costs, in items of a list: an object in a batch, a batch, an object on its own.
_WORK_IN_A_BATCH, _WORK_OF_A_BATCH, _WORK_ALONE = 8, 80, 80
_WORK_OF_A_CLASS_ATTRIBUTE = 60


def identical(these: Any, those: Any) -> bool:
    return len(these) == len(those) and all(map(is_, these, those))


def confirm_identical(*pairs: tuple[Iterable[Any], Iterable[Any]]) -> int | None:
    """The work that it took to see that collections match one for one; None if they do not."""
    work = 0
    for these, those in ((list(these), list(those)) for these, those in pairs):
        sizes = list(map(len, these))
        if sizes != list(map(len, those)) or not all(map(is_, chain(*these), chain(*those))):
            return None
        work += _WORK_OF_A_BATCH + _WORK_IN_A_BATCH * len(sizes) + sum(sizes)
    return work


def _has_python_setter(descriptor: object) -> bool:
    return type(descriptor) is property and type(descriptor.fset) is classes.FunctionType


class Entry:
    """An instance, which has fields only. Subclasses add the items of each built-in container."""

    __slots__ = ("fields", "layout", "number", "reference", "shadow", "table", "target", "visit")
    shadow: Any

    def __init__(self, table: ObjectTable, layout: Layout, number: int, target: Any) -> None:
        self.table, self.layout, self.number, self.target = table, layout, number, target
        self.reference = [number]
        self.fields = _NO_FIELDS
        self.visit = 0

    def snapshot(self, target: object) -> tuple[int, list[Encoded], list[Encoded]]:
        """Take a new shadow, and return the operands of a `new` or `reset` record."""
        items = self.snapshot_items(target)
        fields: list[Encoded] = []
        if self.layout.has_fields:
            self.fields = {}
            for name, value in self.read_fields(target).items():
                fields += valid_text(name), self._keep_field(name, value)
        return self.type_index(target), items, fields

    def reset(self, target: object) -> None:
        self.table.write((RESET, self.number, *self.snapshot(target)))

    def sync(self, target: object) -> None:
        if type(target) is not self.layout.kind:  # `__class__` was assigned.
            self.layout = self.table.layouts.of(type(target))
            self.reset(target)
            return
        self.sync_items(target)
        if self.layout.has_fields:
            self._sync_fields(target)

    @classmethod
    def confirm_unchanged(cls, batch: list[Entry], layout: Layout) -> int | None:
        """Compare a batch at C speed. Return the work that it took, or None if any may differ."""
        if cls is not Entry:
            return None
        targets, fields = list(map(target_of, batch)), list(map(_fields_of, batch))
        if not all(map(is_, map(type, targets), repeat(layout.kind))):
            return None
        if layout.read_dict and not layout.slots:
            namespaces = list(map(layout.read_dict, targets))
            owners = map(batch[0].table.namespace_owners.get, map(id, namespaces))
            if list(owners) != list(map(id, targets)):
                return None
            return confirm_identical(
                (map(dict.keys, namespaces), fields),
                (map(dict.values, namespaces), map(dict.values, fields)),
            )
        if layout.read_dict:
            return None
        try:
            real = [list(map(read, targets)) for read in layout.slots.values()]
            kept = [list(map(itemgetter(name), fields)) for name in layout.slots]
        except (AttributeError, KeyError):  # A slot is empty, or was.
            return None
        return confirm_identical((real, kept))

    @staticmethod
    def any_is_watched(entries: list[Entry]) -> bool:
        """Whether a weak reference would notice that we hold one of these."""
        return any(map(getweakrefcount, map(target_of, entries)))

    def work(self) -> int:
        """What `sync` costs."""
        return _WORK_ALONE + 3 * (len(self.shadow) + 4 * len(self.fields))

    def type_index(self, target: object) -> int:
        return self.layout.type_index

    def snapshot_items(self, target: object) -> list[Encoded]:
        self.shadow = ()
        return []

    def sync_items(self, target: object) -> None:
        pass

    def held(self) -> Iterable[object]:
        """The items in the shadow."""
        return self.shadow  # type: ignore[no-any-return]

    def contents(self) -> Iterable[object]:
        """Those items, and the values of the fields."""
        return chain(self.held(), self.fields.values())

    def release(self) -> None:
        """Let go of the object and of all that the shadow holds."""
        self.target = None
        self.fields = {name: self.table.stand_in(value) for name, value in self.fields.items()}

    def read_fields(self, target: object) -> dict[str, object]:
        return self.layout.read_fields(target, self.table)

    def _keep_field(self, name: str, value: object) -> Encoded:
        table = self.table
        encoded = table.encode_item(value, self.fields.get(name))
        self.fields[name] = value if table.holding else table.stand_in(value)
        if type(encoded) is list and type(encoded[0]) is str:
            table.conditions.notice_attribute(name, value)
        return encoded

    def _sync_fields(self, target: object) -> None:
        fields, old = self.read_fields(target), self.fields
        if identical(fields.values(), old.values()) and identical(fields, old):
            return
        names = [name for name in old if name in fields]
        if names != list(fields)[: len(names)]:
            self.reset(target)
            return
        for name in [name for name in old if name not in fields]:
            del old[name]
            self.table.write((REMOVE_FIELD, self.number, valid_text(name)))
        for name, value in fields.items():
            if name not in old or not self.table.same(old[name], value):
                encoded = self._keep_field(name, value)
                self.table.write((SET_FIELD, self.number, valid_text(name), encoded))
            elif self.table.holding:
                old[name] = value

    def item(self, key: object) -> object:
        """What `target[key]` was before this statement."""
        raise NoShortcut

    def attribute(self, name: str) -> object:
        """What `target.name` was before this statement."""
        layout = self.layout
        if name in layout.computed or layout.intercepts:
            raise NoShortcut
        if name in self.fields:
            return self.fields[name]
        if name in layout.labels:
            return self.shadow[layout.labels.index(name)]
        for base in classes.mro_of(layout.kind):
            if name in classes.namespace_of(base):
                return self.table.shortcut_entries[id(base)].fields[name]
        raise NoShortcut

    def stored_attribute(self, name: str) -> object:
        """Record `target.name = ...`, and return the value."""
        layout = self.layout
        if name in layout.computed or not layout.has_fields:
            if _has_python_setter(classes.lookup(layout.kind, name)):
                return UNKNOWN  # The setter's own steps say what it does.
            raise NoShortcut
        value = layout.read_field(self.target, name)
        table = self.table
        if value is UNKNOWN or layout.intercepts or (layout.slots and name not in self.fields):
            self.touched()
        elif entry := table.shortcut_entries.get(id(value)):
            self.fields[name] = value
            table.write((SET_FIELD, self.number, name, entry.reference))
        else:
            table.write((SET_FIELD, self.number, name, self._keep_field(name, value)))
        return value

    def stored(self, key: object) -> object:
        """Record `target[key] = ...`, and return the value if it is known."""
        self.touched()
        return UNKNOWN

    def differs_at(self, key: object) -> bool:
        """Whether the item at this key has changed, which confirms a guess at the key."""
        return False

    def deleted(self, key: object) -> None:
        self.touched()

    def called(self, method: str, key: object) -> None:
        """Record a call of one of the target's methods."""
        layout = self.layout
        if layout.intercepts or method in layout.computed:
            raise NoShortcut
        function = classes.lookup(layout.kind, method)
        if layout.base in ("instance", "scalar") and type(function) is type(list.append):
            raise NoShortcut  # Inherited from a library's C class: it may write to its arguments.
        if type(function) is not classes.FunctionType:
            self.touched()

    def given_to(self, function: str) -> None:
        """Record a call of a function that writes to its first argument, such as `heappush`."""
        self.touched()

    def grown(self) -> None:
        """Record `target.setdefault(...)`."""
        self.called("setdefault", UNKNOWN)

    def updated(self, operand: object) -> None:
        """Record `target += operand` and its kin."""
        self.touched()

    def touched(self) -> None:
        """Record any change to the target itself."""
        self.sync(self.target)


class ClassEntry(Entry):
    """One of the script's classes. Its fields are its data attributes."""

    __slots__ = ("surveyed",)
    surveyed: dict[str, object]
    """All its attributes, methods too, when they were last looked at."""

    def release(self) -> None:
        super().release()
        self.surveyed = {}

    def read_fields(self, target: Any) -> dict[str, object]:
        self.surveyed = dict(classes.namespace_of(target)) if self.table.holding else {}
        return self.table.layouts.survey(target)

    def type_index(self, target: Any) -> int:
        return self.table.layouts.type_index(classes.name_of(target), "class")

    def work(self) -> int:
        return super().work() + _WORK_OF_A_CLASS_ATTRIBUTE * len(classes.namespace_of(self.target))

    @classmethod
    def confirm_unchanged(cls, batch: list[Any], layout: Layout) -> int | None:
        namespaces = list(map(classes.namespace_of, map(target_of, batch)))
        return confirm_identical(
            (namespaces, (entry.surveyed for entry in batch)),
            ((each.values() for each in namespaces), (entry.surveyed.values() for entry in batch)),
        )

    def attribute(self, name: str) -> object:
        return self.fields[name]

    def stored_attribute(self, name: str) -> object:
        self.touched()
        return self.fields[name]

    def called(self, method: str, key: object) -> None:
        function = classes.lookup(self.target, method)
        if classes.full_name(type(function)) in ("builtins.staticmethod", "builtins.classmethod"):
            function = function.__func__
        if type(function) is not classes.FunctionType:
            raise NoShortcut  # As in `Stack.append(self, item)`.
