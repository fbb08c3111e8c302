"""Entries for sets and frozensets."""

from __future__ import annotations

from tracer.recorder.child.objects.entries import UNKNOWN
from tracer.recorder.child.objects.keyed import KeyedEntry
from tracer.recorder.child.objects.leaves import StandIn
from tracer.recorder.child.objects.values import NOT_INLINE, inline
from tracer.trace.records import APPEND

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from tracer.recorder.child.journal import Encoded
    from tracer.recorder.child.objects.layouts import Layout


class SetEntry(KeyedEntry):
    """A set or a frozenset. `shadow` has its members by slot."""

    __slots__ = ()

    def snapshot_items(self, target: object) -> list[Encoded]:
        self._forget_keys()
        members = self.layout.read_items(target)
        self._find_room(members)
        for member in members:
            self._add_key(member)
        return self.table.encode_with_room(members)

    @classmethod
    def confirm_unchanged(cls, batch: list[Any], layout: Layout) -> int | None:
        return 0 if layout.is_immutable else None

    def work(self) -> int:
        return super().work() + 4 * len(self.shadow)

    def sync_items(self, target: object) -> None:
        members = self.layout.read_items(target)
        present, known = set(map(id, members)), set(map(id, self.shadow.values()))
        if present == known:
            return
        # Equal members may be distinct objects, so those that differ are matched by value.
        signature = self._signature
        gone = {
            signature(member): slot
            for slot, member in self.shadow.items()
            if id(member) not in present
        }
        added = []
        for member in members:
            if id(member) not in known:
                slot = gone.pop(signature(member), None) if gone else None
                if slot is None:
                    added.append(member)
                elif self.slots is not None and inline(member) is not NOT_INLINE:
                    del self.slots[self.shadow[slot]]
                    self.shadow[slot], self.slots[member] = member, slot
        self._find_room(added)
        for slot in gone.values():
            self._remove(slot)
        for member in added:
            self._add(member)

    def _signature(self, member: Any, depth: int = 20) -> object:
        """Equal for members that read alike: a shortcut may have recorded a copy of a tuple."""
        kind = type(member)
        if kind is int or kind is str:
            return member
        if self.table.holding and depth and (kind is tuple or kind is frozenset):
            return kind([self._signature(each, depth - 1) for each in member])
        return None, repr(self.table.encode_item(member))

    def _add(self, member: object) -> None:
        self.table.write((APPEND, self.number, self.table.encode_item(member)))
        self._add_key(member)

    def called(self, method: str, key: object) -> None:
        if self.layout.overrides_items or method not in (
            "add",
            "remove",
            "discard",
            "pop",
            "update",
        ):
            self.touched()
            return
        growth = len(self.target) - len(self.shadow)
        if method == "update":
            self.updated(key)
        elif growth == 1 and method == "add" and key is not UNKNOWN and type(key) is not StandIn:
            self._add(key)
        elif growth and not (growth == -1 and self._removed(key)):
            self.touched()

    def updated(self, operand: object) -> None:
        """Look only at the operand's members. After `&=` others go, which the size then shows."""
        keys = self._keys_of(operand)
        for key in keys or ():
            if not self._removed(key) and key in self.target and key not in self.slots:  # type: ignore[operator]
                self._add(key)
        if len(self.target) != len(self.shadow) or keys is None:
            self.touched()
