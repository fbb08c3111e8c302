"""The object table: every container and instance gets a number when it is first seen.

The table normally holds its objects, so that no `id` is reused under it. Once the script could
tell that an object outlives its variables, the table holds nothing: shadows keep stand-ins, and
an object is compared whenever it is met.
"""

from __future__ import annotations

from _collections import deque  # type: ignore[import-not-found]
from _operator import attrgetter, is_not
from itertools import compress, count

from tracer.recorder import protocol
from tracer.recorder.child.objects import callables, classes, leaves, lifetimes, values
from tracer.recorder.child.objects.conditions import NoShortcut
from tracer.recorder.child.objects.entries import ClassEntry, Entry
from tracer.recorder.child.objects.large import LargeEntry, entry_for_long_leaf
from tracer.recorder.child.objects.leaves import StandIn
from tracer.recorder.child.objects.mappings import MappingEntry
from tracer.recorder.child.objects.memory import Families
from tracer.recorder.child.objects.sizes import FEW_ITEMS, NoRoom, Room
from tracer.recorder.child.objects.texts import TextEntry
from tracer.recorder.child.objects.values import NOT_INLINE, SAFE_INTEGER, inline
from tracer.trace.records import NEW, RESET, TEXT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    from tracer.recorder.child.journal import Encoded, Journal, Record
    from tracer.recorder.child.objects.conditions import Conditions
    from tracer.recorder.child.objects.layouts import Layouts

_MAX_ITEMS = protocol.MAX_RECORDING_BYTES // 5
_ENTRY_WEIGHT = 30
_GARBAGE_ALLOWANCE = 300_000
_MAX_TEXT_EDIT = 100_000
_BATCH = 128
_WORK_OF_AN_EXCEPTION, _WORK_OF_A_SEARCH = 150, 50
_number_of = attrgetter("number")


class ObjectTable:
    """Encodes values, and keeps an entry for each object that has been written down."""

    def __init__(
        self,
        journal: Journal,
        layouts: Layouts,
        conditions: Conditions,
        request_sweep: Callable[[], None],
    ) -> None:
        self.conditions = conditions
        self.layouts = layouts
        self.script_namespaces = self.layouts.script_namespaces
        self.write: Callable[[Record], None] = journal.log.extend
        self.holding = True
        self.entries: dict[int, Entry] = {}
        self.shortcut_entries = self.entries
        """The entries that shortcuts may use: all of them, or none."""
        self.defaultdicts: dict[int, MappingEntry] = {}
        self.families = Families(conditions)
        self.visit = 0
        """Counts events and sweeps. An entry with this `visit` has been seen in the present one."""
        self.new_weight = 0
        self.live_weight = 0
        """Roughly in words of memory: what was added since the last sweep, and what survived it."""
        self._request_sweep, self.journal = request_sweep, journal
        self.room = Room(self.entries)
        self.namespace_owners: dict[int, int] = {}
        self._exception_texts: dict[int, Encoded] = {}
        """By id, for those in shadows: an exception is the one kind of leaf whose text changes."""
        self._numbers = count()
        self._undefined: deque[tuple[Entry, object]] = deque()
        self._unchecked: list[tuple[Entry, object]] = []
        self._defining = self._checking = self._batches_are_stale = False

    def encode_item(self, value: object, previous: object = None) -> Encoded:
        """Encode a value that a shadow is going to keep. `previous` is the one that it replaces."""
        if type(value) is int and -SAFE_INTEGER < value < SAFE_INTEGER:
            return value
        if self.holding and (entry := self.entries.get(id(value))):
            return entry.reference
        encoded = inline(value)
        if encoded is NOT_INLINE:
            encoded = self.encode_object(value, previous)
            if self.holding and len(encoded) == 2:
                self._notice_held(value, encoded)
        return encoded

    def encode(self, value: object) -> Encoded:
        """Encode a value that is not kept."""
        encoded = inline(value)
        return self.encode_object(value) if encoded is NOT_INLINE else encoded

    def encode_items(self, items: list[object]) -> list[Encoded]:
        if len(items) > FEW_ITEMS:
            self.room.take_items(items, len(items))
        return self.encode_with_room(items)

    def encode_with_room(self, items: list[object]) -> list[Encoded]:
        """As `encode_items`, when the caller has already taken room for them."""
        self.new_weight += len(items)
        if len(items) > 16 and values.need_no_encoding(items):
            return items[:]
        return list(map(self.encode_item, items))

    def encode_object(self, value: Any, previous: object = None) -> Encoded:
        kind = type(value)
        if kind is StandIn:
            return value.encoded
        entry = self.entries.get(id(value))
        if entry and (self.holding or self._revisit(entry, value)):
            return entry.reference
        layout = self.layouts.by_id.get(id(kind)) or self.layouts.of(kind)
        entry_class = layout.entry_class
        if kind is str:
            if not values.is_unicode(value):
                return leaves.describe(value)
            self.new_weight += len(value) // 8
        elif not layout.tracked or self._is_not_looked_into(value, entry_class):
            if (long_leaf := entry_for_long_leaf(value)) is None:
                return leaves.describe(value)
            entry_class = long_leaf

        entry = self.entries[id(value)] = entry_class(
            self, layout, next(self._numbers), value if self.holding or kind is str else None
        )
        if self.holding:
            layout.batches[entry_class].append(entry)
        entry.visit = self.visit
        self.new_weight += _ENTRY_WEIGHT
        self.journal.size += protocol.OBJECT_SURCHARGE
        if self.new_weight > self.live_weight + _GARBAGE_ALLOWANCE:
            self._request_sweep()
        if not (kind is str and self._define_by_edit(entry, value, previous)):
            self._undefined.append((entry, value))
            if not self._defining:
                self._define()
        return entry.reference

    def _is_not_looked_into(self, value: Any, entry_class: type[Entry]) -> bool:
        if entry_class is ClassEntry:
            ancestors = map(classes.full_name, classes.mro_of(value))
            if self.layouts.is_scripts(value):
                self.layouts.survey(value)
            return not self.layouts.is_scripts(value) or "enum.Enum" in ancestors
        if type(value) is dict:  # `globals()` holds the whole interpreter.
            return id(value) in self.layouts.script_namespaces or self._is_namespace(value)
        return False

    @staticmethod
    def _is_namespace(value: dict[object, object]) -> bool:
        first = next(iter(value), None)
        return type(first) is str and first == "__name__" and "__spec__" in value

    def _define(self) -> None:
        """Write new objects breadth first, as nesting may be deeper than the stack allows."""
        self._defining = True
        records: list[Encoded] = []
        try:
            while self._undefined:
                entry, value = self._undefined.popleft()
                try:
                    contents = entry.snapshot(value)
                except NoRoom:
                    contents = self.replace(entry, LargeEntry, value).snapshot(value)
                records += NEW, entry.number, *contents
                if len(records) > _MAX_ITEMS:
                    self.journal.stop("data")
        finally:
            self._defining = False
        self.write(records)
        if self._unchecked:
            self._check()

    def _define_by_edit(self, entry: Any, text: str, previous: Any) -> bool:
        """Write a string as an edit of the one it replaces, so that `text += letter` is small."""
        source = self.entries.get(id(previous)) if type(previous) is str else None
        if self._defining or not isinstance(source, TextEntry) or source.edits > len(text) // 8:
            return False
        edit = values.text_edit(previous, text)
        if edit and len(edit[2]) + len(edit[3]) > _MAX_TEXT_EDIT:
            return False
        if edit:
            entry.shadow, entry.edits = text, source.edits + 1
            self.write((TEXT, entry.number, source.number, *edit))
        return edit is not None

    def replace(self, entry: Entry, entry_class: type[Entry], target: object) -> Entry:
        """Give an object another kind of entry, as it becomes too large to keep or small again."""
        self._forget(entry)
        successor = entry_class(self, entry.layout, entry.number, entry.target)
        self.entries[id(target)], successor.visit = successor, entry.visit
        self._batches_are_stale = True
        return successor

    def sync(self, entry: Entry, target: object) -> None:
        try:
            entry.sync(target)
        except NoRoom:
            self._record_as_large(self.entries[id(target)], target)

    def rewrite(self, entry: Entry) -> None:
        try:
            entry.reset(entry.target)
        except NoRoom:
            self._record_as_large(entry, entry.target)

    def _record_as_large(self, entry: Entry, target: object) -> None:
        self.write((RESET, entry.number, *self.replace(entry, LargeEntry, target).snapshot(target)))

    def _revisit(self, entry: Entry, value: object) -> bool:
        """Check an object that is not held. False if another has taken its address."""
        if entry.visit != self.visit:
            if type(value) is not entry.layout.kind:
                return False
            entry.visit = self.visit
            self._unchecked.append((entry, value))
            if not self._defining:
                self._check()
        return True

    def _check(self) -> None:
        if self._checking:
            return
        self._checking = True
        try:
            while self._unchecked:
                self.sync(*self._unchecked.pop())
        finally:
            self._checking = False

    def same(self, kept: object, value: object) -> bool:
        """Whether a value would be written just as the one in a shadow was."""
        if kept is value:
            return True
        if type(value) is str and type(kept) is str:
            return kept == value
        old, new = self.encode(kept), self.encode(value)
        return old is new or (old == new and repr(old) == repr(new))  # As 1 == True.

    def count_same(self, kept: list[object], items: list[object]) -> int:
        """The length of the common beginning."""
        for index in compress(count(), map(is_not, kept, items)):
            if not self.same(kept[index], items[index]):
                return index
        return min(len(kept), len(items))

    def stand_in(self, value: object) -> object:
        if type(value) is StandIn or leaves.is_plain(value):
            return value
        return StandIn(value, self.encode(value))

    def stand_ins(self, items: Iterable[object]) -> list[object]:
        return [item if type(item) is int else self.stand_in(item) for item in items]

    def leaf_text(self, value: object) -> str:
        return "None" if value is None else str(leaves.describe(value)[1])

    def _notice_held(self, value: Any, encoded: Encoded) -> None:
        if encoded[0] == "value":
            if classes.inherits(type(value), BaseException):
                self._exception_texts[id(value)] = encoded
            return
        lifetimes.notice_held(value, self.entries, self.conditions)
        if callable(value) and not callables.is_harmless_anywhere(value):
            self.conditions.has_stored_writer = True

    def notice_namespace(self, namespace: object, owner: object) -> None:
        """One dict may be two objects' attributes, or be a variable's value as well."""
        if self.holding and self.namespace_owners.setdefault(id(namespace), id(owner)) != id(owner):
            self.conditions.set("writes_may_spread")

    def touch(self, identity: int, keys: object) -> bool:
        """Compare one object, or some keys of it, with its shadow. False if that is not enough."""
        entry = self.shortcut_entries.get(identity)
        if entry is None:
            return self.holding and identity not in self.entries
        try:
            if keys is not None and isinstance(entry, MappingEntry):
                entry.merged(keys)
            else:
                entry.touched()
        except NoShortcut:
            return False
        return True

    def sync_held(self) -> int:
        """Compare every held object with its shadow, and return the work that it took.

        Objects of one class are first compared in batches, in C. Most batches have no change.
        """
        if self._batches_are_stale:
            self._sort_into_batches()
        work, suspects = 0, []
        for layout in list(self.layouts.by_id.values()):
            for entry_class, entries in layout.batches.items():
                for start in range(0, len(entries), _BATCH):
                    batch = entries[start : start + _BATCH]
                    if (quick_work := entry_class.confirm_unchanged(batch, layout)) is None:
                        suspects += batch
                    else:
                        work += quick_work
                if layout.has_weak_references and entry_class.any_is_watched(entries):
                    self.conditions.set("lifetimes_matter")
        for entry in sorted(suspects, key=_number_of):
            self.sync(entry, entry.target)
            work += entry.work()
        return work + self._sync_exceptions()

    def _sync_exceptions(self) -> int:
        """Write anew whatever holds an exception whose `args` have been replaced."""
        recorded, self._exception_texts, work = self._exception_texts, {}, 0
        for entry in list(self.entries.values()) if recorded else ():
            contents = list(entry.contents())
            is_stale = False
            for value in compress(contents, map(recorded.__contains__, map(id, contents))):
                if classes.inherits(type(value), BaseException):  # Else its id has been reused.
                    text = self._exception_texts[id(value)] = leaves.describe(value)
                    is_stale |= text != recorded[id(value)]
                    work += _WORK_OF_AN_EXCEPTION
            if is_stale:
                self.rewrite(entry)
            work += _WORK_OF_A_SEARCH + len(contents)
        return work

    def _sort_into_batches(self) -> None:
        self._batches_are_stale = False
        for layout in self.layouts.by_id.values():
            layout.batches.clear()
        for entry in self.entries.values() if self.holding else ():
            entry.layout.batches[type(entry)].append(entry)

    def sweep(self, roots: Iterable[object]) -> None:
        """Forget the objects that no variable reaches."""
        entries = self.entries
        if self.holding:
            self.visit += 1
            pending = list(filter(None, map(entries.get, map(id, roots))))
            while pending:
                entry = pending.pop()
                if entry.visit != self.visit:
                    entry.visit = self.visit
                    pending += filter(None, map(entries.get, map(id, entry.contents())))
        for key, entry in list(entries.items()):
            if entry.visit != self.visit:
                del entries[key]
                self._forget(entry)
        self._sort_into_batches()
        owners = self.namespace_owners.items()
        self.namespace_owners = {key: owner for key, owner in owners if owner in entries}
        self.new_weight = 0
        self.live_weight = sum(_ENTRY_WEIGHT + len(entry.shadow) for entry in entries.values())

    def _forget(self, entry: Entry) -> None:
        self.defaultdicts.pop(entry.number, None)
        self.families.leave(entry)

    def release(self) -> None:
        """Stop holding objects."""
        entries = list(self.entries.values())
        targets = [entry.target for entry in entries]  # Their ids must last until the end.
        for entry in entries:
            entry.release()
        self.holding = False
        self._sort_into_batches()
        targets.clear()
