"""What shortcuts call at run time. Each looks at the real objects, and raises if it is unsure.

Paths such as `grid[i]` are followed through the shadows, which hold the state before the
statement's own writes and run none of the script's code.
"""

from __future__ import annotations

from tracer.recorder.child.objects import callables, classes
from tracer.recorder.child.objects.arrays import ArrayEntry
from tracer.recorder.child.objects.classes import FunctionType, ModuleType
from tracer.recorder.child.objects.conditions import NoShortcut, NotThere
from tracer.recorder.child.objects.entries import UNKNOWN
from tracer.recorder.child.objects.keyed import KeyedEntry
from tracer.recorder.child.objects.leaves import StandIn, is_plain, is_scalar, is_simple_slice
from tracer.recorder.child.objects.sequences import SequenceEntry
from tracer.recorder.child.objects.texts import TextEntry

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any

    from tracer.recorder.child.objects.entries import Entry
    from tracer.recorder.child.objects.table import ObjectTable
    from tracer.recorder.child.source.calls import RunningCall

_FEW_DEFAULTDICTS = 4
_MAX_EXPONENT = 4096
_INT64_LIMIT = 2**63
_NUMPY_INTEGERS = {f"numpy.{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)}


class Guards:
    """Each public method is a function that generated code may call by that name."""

    def __init__(self, table: ObjectTable) -> None:
        self._table = table
        self._conditions = table.conditions

    def names(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in vars(Guards) if name[0] != "_"}

    def plain(self, value: object) -> Any:
        """An operand whose operators and methods run none of the script's code."""
        if is_plain(value):
            return value
        raise NoShortcut

    def data(self, value: object) -> object:
        """As `plain`, but a list of plain values is allowed too, and is copied."""
        entry = self._table.shortcut_entries.get(id(value))
        if entry is None or is_plain(value):
            return self.plain(value)
        if type(value) is not list or not all(map(is_plain, entry.shadow)):
            raise NoShortcut
        return entry.shadow[:]

    def small(self, value: object) -> object:
        """An exponent. A huge one may be in a branch that the script never evaluated."""
        if not abs(self.plain(value)) <= _MAX_EXPONENT:
            raise NoShortcut
        return value

    def plain_or_int64(self, value: Any) -> object:
        is_int64 = classes.full_name(type(value)) == "numpy.int64"
        return int(value) if is_int64 else self.plain(value)

    def within_int64(self, value: object) -> object:
        if type(value) is int and not -_INT64_LIMIT <= value < _INT64_LIMIT:
            raise NoShortcut
        return value

    def index(self, key: Any) -> object:
        """One of NumPy's integers finds the same item as the integer."""
        if type(key) is tuple:
            return tuple(map(self.index, key))
        return int(key) if classes.full_name(type(key)) in _NUMPY_INTEGERS else key

    def returned(self, call: RunningCall, code: CodeType) -> object:
        """What this function returned, unless some other has run since, as `__hash__` may."""
        routine = call.returned_by.routine if call.returned_by else None
        is_its = routine and routine.code is code and routine.kind == "function"
        return call.returned if is_its else UNKNOWN

    def item(self, container: object, key: Any) -> object:
        if type(container) is str or type(container) is tuple:
            if type(key) is not int and not is_simple_slice(key):
                raise NoShortcut
            return container[key]
        entry = self._table.shortcut_entries[id(container)]
        try:
            return entry.item(key)
        except LookupError:
            raise NotThere from None

    def attribute(self, owner: object, name: str) -> object:
        if type(owner) is ModuleType:
            return vars(owner)[name]
        return self._table.shortcut_entries[id(owner)].attribute(name)

    def size(self, container: object) -> int:
        if type(container) is str or type(container) is tuple:
            return len(container)
        entry = self._table.shortcut_entries[id(container)]
        if entry.layout.overrides_items or not isinstance(entry, (SequenceEntry, TextEntry)):
            raise NoShortcut
        return len(entry.shadow)

    def confirm_unmoved(
        self, call: RunningCall, places: tuple[object, ...], finished: bool
    ) -> None:
        """Fail if a call that the statement made has changed what its paths lead to."""
        earlier_places, call.earlier_places = call.earlier_places, None if finished else places
        for old, new in zip(earlier_places or (), places, strict=False):
            if (
                old is not new
                and old is not None
                and not (is_plain(old) and is_plain(new) and old == new)
            ):
                raise NoShortcut

    def stored_somewhere(self, container: object, call: RunningCall) -> object:
        """A statement's only write, at a key that a call returned."""
        entry = self._table.shortcut_entries[id(container)]
        guess = call.returned if call.returned_by else UNKNOWN
        return entry.stored(guess if entry.differs_at(guess) else UNKNOWN)

    def stored_twice(self, container: object, *keys: object) -> None:
        """Two stores into one dict. If a key cannot be looked up, compare the whole dict."""
        entry = self._table.shortcut_entries.get(id(container))
        if isinstance(entry, KeyedEntry) and not all(map(entry.can_look_up, keys)):
            entry.touched()

    def stored_within(self, container: object, keys: object) -> object:
        """`container[outer][inner] = ...`, where `container[outer]` is made anew each time."""
        entry = self._table.shortcut_entries[id(container)]
        if not isinstance(entry, ArrayEntry):
            raise NoShortcut
        both_integers = type(keys) is tuple and all(type(key) is int for key in keys)
        return entry.stored(keys if both_integers else UNKNOWN)

    def updated(self, value: object, alone: bool, operand: object = UNKNOWN) -> None:
        """The value that an augmented assignment may have changed in place."""
        if entry := self._table.shortcut_entries.get(id(value)):
            if alone:
                entry.updated(operand)
            else:
                entry.touched()
        elif not is_scalar(value):
            kind = value.kind if type(value) is StandIn else type(value)
            if value is UNKNOWN or self._table.layouts.of(kind).changes_in_place:
                raise NoShortcut

    def touched(self, value: object) -> None:
        if entry := self._table.shortcut_entries.get(id(value)):
            entry.touched()

    def touched_or_fail(self, value: object) -> object:
        self._table.shortcut_entries[id(value)].touched()
        return UNKNOWN

    def grown(self, container: object) -> None:
        self._table.shortcut_entries[id(container)].grown()

    def method(self, receiver: object, name: str, key: object, arguments: int) -> None:
        entry = self._table.shortcut_entries.get(id(receiver))
        if name in self._conditions.suspect_names:
            raise NoShortcut
        if entry:
            if name not in entry.fields:
                entry.called(name, key)
        elif type(receiver) is ModuleType:
            self.called(vars(receiver)[name], key, arguments)
        else:
            kind = receiver.kind if type(receiver) is StandIn else type(receiver)
            if not callables.has_harmless_method(kind, name, arguments):
                raise NoShortcut

    def called(self, callee: Any, first: object, arguments: int) -> None:
        """A callee that is known only at run time, and its first argument."""
        if callables.writes_first_argument(callee):
            self._table.shortcut_entries[id(first)].given_to(callee.__name__)
            return
        if type(callee) is StandIn and callee.bound_to:
            receiver, name = callee.bound_to
            self._table.shortcut_entries[receiver].called(
                name, UNKNOWN if first is not None else None
            )
        else:
            self.harmless(callee, arguments)

    def harmless(self, callee: object, arguments: int) -> None:
        """A callee that is known only at run time, in a statement that may write elsewhere too."""
        if type(callee) is FunctionType and id(callee.__globals__) in self._table.script_namespaces:
            return
        if not self._is_harmless(callee, arguments):
            if callables.library_name(callee) in callables.KEPT_CALLBACKS:
                self._conditions.set("has_unseen_writers")
            raise NoShortcut
        if self._conditions.has_defaultdict:
            self.read_any()

    def callback(self, callee: object, lazy: bool) -> None:
        """An argument that the callee will call; if lazily, then in some later statement."""
        could_be_called = type(callee) is StandIn or callable(callee)
        reads_keys = self._conditions.has_defaultdict and (
            callee.reads_keys if type(callee) is StandIn else callables.reads_keys(callee)
        )
        if callee is UNKNOWN or reads_keys or (could_be_called and not self._is_harmless(callee)):
            if lazy:
                self._conditions.set("has_unseen_writers")
            raise NoShortcut

    def _is_harmless(self, callee: object, arguments: int = callables.ANY_NUMBER) -> bool:
        if type(callee) is StandIn:
            return callee.harmless
        return callables.is_harmless_anywhere(callee, arguments)

    def read(self, container: object) -> None:
        entry = self._table.shortcut_entries.get(id(container))
        if entry and entry.layout.base == "defaultdict":
            self._check_size(entry)
        elif type(container) is StandIn:
            self.read_any()  # It may wrap a defaultdict, as a mapping proxy does.

    def read_all_if_few(self) -> bool:
        few = len(self._table.defaultdicts) <= _FEW_DEFAULTDICTS or not self._table.shortcut_entries
        if few:
            self.read_any()
        return few

    def read_any(self) -> None:
        if not self._table.shortcut_entries:
            raise NoShortcut
        for entry in list(self._table.defaultdicts.values()):
            self._check_size(entry)

    def _check_size(self, entry: Entry) -> None:
        if dict.__len__(entry.target) != len(entry.shadow):
            entry.grown()
