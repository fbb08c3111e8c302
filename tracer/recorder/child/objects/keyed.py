"""What the entries of dicts and sets share. Each key has a slot, so readers never compare keys."""

from __future__ import annotations

from tracer.recorder.child.objects.entries import UNKNOWN, Entry
from tracer.recorder.child.objects.sizes import FEW_ITEMS
from tracer.trace.records import REMOVE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any


_SLOT_SURCHARGE = 2
MANY_KEYS = 100_000
"""More than this are not added one by one, without a look at their size."""


class KeyedEntry(Entry):
    """`shadow` maps slots to keys."""

    __slots__ = ("next_slot", "slots")
    next_slot: int
    slots: dict[object, int] | None
    """From keys back to slots, unless hashing or comparing a key could run the script's code."""

    def _forget_keys(self) -> None:
        self.shadow, self.next_slot = {}, 0
        self.slots = {} if self.table.holding and not self.layout.overrides_items else None

    def _find_room(self, *columns: list[object]) -> None:
        """For members, or for keys and values, before any is written."""
        for column in columns:
            if len(column) > FEW_ITEMS:
                self.table.room.take_items(column, _SLOT_SURCHARGE * len(column))

    def _add_key(self, key: object) -> int:
        slot = self.next_slot
        self.next_slot = slot + 1
        self.shadow[slot] = key if self.table.holding else self.table.stand_in(key)
        if self.slots is not None:
            if type(key) is int or type(key) is str or self.table.layouts.hashes_plainly(key):
                self.slots[key] = slot
            else:
                self.slots = None
        return slot

    def _remove(self, slot: int) -> None:
        key = self.shadow.pop(slot)
        if self.slots is not None:
            self.slots.pop(key, None)
        self.table.write((REMOVE, self.number, slot))

    def can_look_up(self, key: object) -> bool:
        return self.slots is not None and (
            type(key) is int
            or type(key) is str
            or (key is not UNKNOWN and self.table.layouts.hashes_plainly(key))
        )

    def _is_known(self, key: object) -> bool:
        return self.can_look_up(key) and key in self.slots  # type: ignore[operator]

    def _removed(self, key: object) -> bool:
        """Record the loss of one key, if it is this one."""
        if self._is_known(key) and key not in self.target:
            self._remove(self.slots[key])  # type: ignore[index]
            return True
        return False

    def _keys_of(self, operand: Any) -> list[object] | None:
        """The keys that an operand of `update` holds, if they can all be looked up."""
        kind = type(operand)
        # A dict takes a sequence as pairs; a set and a Counter take it as keys.
        takes_sequences = self.layout.base in ("set", "Counter")
        kinds = (dict, set, frozenset, list, tuple, str) if takes_sequences else (dict,)
        if self.slots is None or not any(kind is each for each in kinds):
            return None
        if len(operand) > MANY_KEYS:
            return None
        return list(operand) if all(map(self.can_look_up, operand)) else None

    def held(self) -> Iterable[object]:
        return self.shadow.values()  # type: ignore[no-any-return]

    def release(self) -> None:
        super().release()
        self.slots = None
        self.shadow = {slot: self.table.stand_in(key) for slot, key in self.shadow.items()}
