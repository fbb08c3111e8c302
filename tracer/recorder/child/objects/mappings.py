"""Entries for dicts and their kin."""

from __future__ import annotations

from _collections import OrderedDict, defaultdict  # type: ignore[import-not-found]
from _operator import attrgetter, is_, is_not
from gc import get_referents
from itertools import compress

from tracer.recorder.child.objects import callables, classes
from tracer.recorder.child.objects.conditions import NoShortcut
from tracer.recorder.child.objects.entries import (
    UNKNOWN,
    confirm_identical,
    identical,
    shadow_of,
    target_of,
)
from tracer.recorder.child.objects.keyed import MANY_KEYS, KeyedEntry
from tracer.recorder.child.objects.sizes import FEW_ITEMS, sample_of
from tracer.trace.records import PUT, SET

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from tracer.recorder.child.journal import Encoded
    from tracer.recorder.child.objects.layouts import Layout


_factory_of = vars(defaultdict)["default_factory"].__get__
_values_of, _recorded_factory_of = attrgetter("values"), attrgetter("factory")


class MappingEntry(KeyedEntry):
    """A dict or a subclass of one. `shadow` has its keys by slot, and `values` its values."""

    __slots__ = ("factory", "recorded_type", "values")
    values: dict[int, object]
    recorded_type: int
    factory: object

    @classmethod
    def confirm_unchanged(cls, batch: list[Any], layout: Layout) -> int | None:
        if layout.is_immutable:
            return 0
        if layout.overrides_items or layout.base == "OrderedDict":
            return None
        targets = list(map(target_of, batch))
        if layout.base == "defaultdict" and not all(
            map(is_, map(_factory_of, targets), map(_recorded_factory_of, batch))
        ):
            return None
        return confirm_identical(
            (map(dict.keys, targets), map(dict.values, map(shadow_of, batch))),
            (map(dict.values, targets), map(dict.values, map(_values_of, batch))),
        )

    def work(self) -> int:
        return 3 * super().work()

    def _read(self, target: object) -> tuple[list[object], list[object]]:
        kind: Any = self.layout.builtin if self.layout.base_is_frozen else dict
        keys, values = list(kind.keys(target)), list(kind.values(target))
        while len(keys) != len(values):  # Another thread wrote between the two reads.
            keys, values = list(kind.keys(target)), list(kind.values(target))
        if self.layout.base != "OrderedDict" or len(keys) < 2:
            return keys, values
        # Iterating over an OrderedDict hashes its keys. The collector lists them in order
        # without that, just before the contents of the dict beneath.
        if all(map(self.table.layouts.hashes_plainly, keys)):
            ordered = list(OrderedDict.keys(target))
        else:
            ordered = get_referents(target)[-3 * len(keys) : -2 * len(keys)]
        by_identity = dict(zip(map(id, keys), values, strict=True))
        if set(map(id, ordered)) != by_identity.keys():
            return keys, values
        return ordered, [by_identity[id(key)] for key in ordered]

    def snapshot_items(self, target: object) -> list[Encoded]:
        self._forget_keys()
        keys, values = self._read(target)
        self._find_room(keys, values)
        for key in keys:
            self._add_key(key)
        self.values = dict(
            enumerate(values if self.table.holding else self.table.stand_ins(values))
        )
        self.recorded_type = self.type_index(target)
        self.table.notice_namespace(target, target)
        pairs = keys + values
        pairs[::2], pairs[1::2] = keys, values
        return self.table.encode_with_room(pairs)

    def type_index(self, target: object) -> int:
        if self.layout.base != "defaultdict":
            return self.layout.type_index
        factory = _factory_of(target)
        self.factory = factory if self.table.holding else None
        self.table.defaultdicts[self.number] = self
        self.table.conditions.set("has_defaultdict")
        if factory is not None and not callables.is_harmless(factory, 0):
            self.table.conditions.set("has_unseen_writers")
        name = classes.name_of(self.layout.kind)
        return self.table.layouts.type_index(name, "defaultdict", self.table.leaf_text(factory))

    def sync_items(self, target: object) -> None:
        keys, values = self._read(target)
        table, slots = self.table, list(self.shadow)
        matched = table.count_same(list(self.shadow.values()), keys)
        kept, gone = slots[:matched], []
        for slot in slots[matched:]:
            if len(kept) < len(keys) and table.same(self.shadow[slot], keys[len(kept)]):
                kept.append(slot)
            else:
                gone.append(slot)
        if len(gone) > 8 + len(kept) or self.type_index(target) != self.recorded_type:
            self.reset(target)
            return
        self._find_room(keys[len(kept) :], values[len(kept) :])
        for slot in gone:
            self._remove(slot)
        if table.holding and not identical(self.shadow.values(), keys[: len(kept)]):
            self.shadow = dict(zip(kept, keys, strict=False))  # Equal keys, but other objects.
            plain = self.slots is not None and all(map(table.layouts.hashes_plainly, keys))
            self.slots = dict(zip(keys, kept, strict=False)) if plain else None
        if not identical(self.values.values(), values[: len(kept)]):
            moved = map(is_not, self.values.values(), values)
            replaced = list(compress(zip(kept, values, strict=False), moved))
            if len(replaced) > FEW_ITEMS and table.holding:
                table.room.take_edits([value for _, value in sample_of(replaced)], len(replaced))
            for slot, value in replaced:
                if not table.same(self.values[slot], value):
                    table.write((SET, self.number, slot, table.encode_item(value)))
                self.values[slot] = value if table.holding else table.stand_in(value)
        for index in range(len(kept), len(keys)):
            self._put(keys[index], values[index])

    def _put(self, key: object, value: object) -> None:
        table = self.table
        table.write((PUT, self.number, table.encode_item(key), table.encode_item(value)))
        self.values[self._add_key(key)] = value if table.holding else table.stand_in(value)

    def _remove(self, slot: int) -> None:
        super()._remove(slot)
        del self.values[slot]

    def held(self) -> Iterable[object]:
        return [*self.shadow.values(), *self.values.values()]

    def release(self) -> None:
        super().release()
        self.factory = None
        self.values = {slot: self.table.stand_in(value) for slot, value in self.values.items()}

    def item(self, key: object) -> object:
        if not self.can_look_up(key):
            raise NoShortcut
        return self.values[self.slots[key]]  # type: ignore[index]

    def grown(self) -> None:
        """Record new keys. If one has gone as well, that is left to the write that removed it."""
        if self.layout.overrides_items:
            raise NoShortcut
        self._record_last_keys()

    def _record_last_keys(self) -> bool:
        """False, with nothing recorded, unless the keys are the old ones and then some more."""
        growth = dict.__len__(self.target) - len(self.shadow)
        if growth > MANY_KEYS:
            raise NoShortcut
        latest = reversed(dict.items(self.target))
        added = [next(latest) for _ in range(growth)]
        if growth < 0:
            return False
        if self.layout.base == "OrderedDict":  # The dict beneath it does not follow `move_to_end`.
            if any(self._is_known(key) for key, _ in added):
                return False
        elif self.shadow and next(latest)[0] is not next(reversed(self.shadow.values())):
            return False
        for key, value in reversed(added):
            self._put(key, value)
        return True

    def stored(self, key: object) -> object:
        if self.can_look_up(key):
            value = dict.get(self.target, key, UNKNOWN)
            slot = self.slots.get(key)  # type: ignore[union-attr]
            if slot is not None:
                table = self.table
                table.write((SET, self.number, slot, table.encode_item(value, self.values[slot])))
                self.values[slot] = value
            elif len(self.target) == len(self.shadow) + 1:
                self._put(*next(reversed(dict.items(self.target))))
            else:
                self.grown()
            return None if value is UNKNOWN else value
        if not self.layout.overrides_items and len(self.target) > len(self.shadow):
            self.grown()
            return next(reversed(self.values.values()), UNKNOWN)
        return super().stored(key)

    def differs_at(self, key: object) -> bool:
        if not self._is_known(key):
            return False
        return not self.table.same(self.item(key), dict.get(self.target, key))

    def merged(self, operand: object) -> None:
        """Record `target.update(operand)`."""
        keys = self._keys_of(operand)
        if keys is None:
            self.touched()
            return
        self.grown()
        for key in keys:
            if self.differs_at(key):
                self.stored(key)

    def deleted(self, key: object) -> None:
        """The same statement may have added keys, this one among them."""
        remains = not self._removed(key) and self._is_known(key)
        if remains and self.differs_at(key):
            self.stored(key)
        may_have_moved = remains and self.layout.base == "OrderedDict"
        if may_have_moved or not (self.can_look_up(key) and self._record_last_keys()):
            self.touched()

    def called(self, method: str, key: object) -> None:
        if self.slots is None:
            self.touched()
        elif method in ("update", "subtract"):
            if (
                self.layout.base != "Counter"
            ):  # Its methods are Python, and are judged as they start.
                self.merged(key)
        elif method == "pop":
            self.deleted(key)
        elif method == "popitem" and self.shadow:
            self._popped_end()
        elif method == "move_to_end" and self._is_known(key):
            self._moved(self.slots[key])
        else:
            self.touched()

    def _popped_end(self) -> None:
        for keys in (reversed(self.shadow.values()), iter(self.shadow.values())):
            if (key := next(keys)) not in self.target:
                self.deleted(key)
                return
        self.touched()  # The same statement may have put the key back.

    def _moved(self, slot: int) -> None:
        key, value = self.shadow[slot], self.values[slot]
        if next(reversed(self.target)) is not key:
            self.touched()
        elif next(reversed(self.shadow)) != slot:
            self._remove(slot)
            self._put(key, value)
