"""Entries for lists, tuples, bytearrays and deques."""

from __future__ import annotations

from _collections import deque  # type: ignore[import-not-found]
from _operator import is_, is_not
from itertools import compress, count, islice

from tracer.recorder.child.objects.conditions import NoShortcut
from tracer.recorder.child.objects.entries import (
    UNKNOWN,
    Entry,
    confirm_identical,
    identical,
    shadow_of,
    target_of,
)
from tracer.recorder.child.objects.leaves import is_plain, is_simple_slice
from tracer.recorder.child.objects.sizes import FEW_ITEMS, are_scattered, sample_of
from tracer.recorder.child.objects.values import SAFE_INTEGER
from tracer.recorder.protocol import MOVE_SURCHARGE
from tracer.trace.records import APPEND, REMOVE, SET, SIFT, SPLICE, heap_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from tracer.recorder.child.journal import Encoded
    from tracer.recorder.child.objects.layouts import Layout

# A list looks empty while it is being sorted. Only then is its `__sizeof__` less than this.
_EMPTY_LIST_SIZE = list.__basicsize__
_HEAP_SEARCH_LIMIT = 200


class SequenceEntry(Entry):
    """Any sequence, with no shortcut for writes: subclasses may redefine them."""

    __slots__ = ()

    def snapshot_items(self, target: object) -> list[Encoded]:
        items = self._read(target)
        encoded = self.table.encode_items(items)
        if self.layout.labels:  # A named tuple's items are attributes too.
            for name, item in zip(self.layout.labels, items, strict=False):
                self.table.conditions.notice_attribute(name, item)
        self.shadow = items if self.table.holding else self.table.stand_ins(items)
        return encoded

    def _read(self, target: object) -> list[object]:
        if self.layout.length and (count := self.layout.length(target)) > FEW_ITEMS:
            self.table.room.check_count(count - len(getattr(self, "shadow", ())))
        return self.layout.read_items(target)

    @classmethod
    def confirm_unchanged(cls, batch: list[Any], layout: Layout) -> int | None:
        if layout.is_immutable:
            return 0
        if cls is ListEntry or cls is DequeEntry:
            return confirm_identical((map(target_of, batch), map(shadow_of, batch)))
        return None

    def sync_items(self, target: object) -> None:
        if not identical(items := self._read(target), self.shadow):
            sorting = self.layout.builtin is list and list.__sizeof__(target) < _EMPTY_LIST_SIZE
            if not sorting:
                self.replace(0, len(self.shadow), items)

    def release(self) -> None:
        super().release()
        self.shadow = self.table.stand_ins(self.shadow)

    def item(self, key: object) -> object:
        if type(key) is not int or self.layout.overrides_items:
            raise NoShortcut
        return self.shadow[key]

    def replace(self, start: int, stop: int, new: list[object]) -> None:
        """Record that the items from `start` to `stop` are now `new`, in few records."""
        table, number = self.table, self.number
        old = self.shadow[start:stop]
        if len(old) == len(new):
            moved = compress(count(), map(is_not, old, new))
            changed = [index for index in moved if not table.same(old[index], new[index])]
            if not changed or are_scattered(len(changed), changed[-1] + 1 - changed[0]):
                if len(changed) > FEW_ITEMS:
                    sample = [new[index] for index in sample_of(changed)]
                    table.room.take_edits(sample, len(changed))
                for index in changed:
                    table.write((SET, number, start + index, table.encode_item(new[index])))
            else:
                run = new[changed[0] : changed[-1] + 1]
                table.write((SPLICE, number, start + changed[0], len(run), table.encode_items(run)))
        else:
            head = table.count_same(old, new)
            tail = table.count_same(old[head:][::-1], new[head:][::-1])
            added = table.encode_items(new[head : len(new) - tail])
            table.write((SPLICE, number, start + head, len(old) - head - tail, added))
        self.shadow[start:stop] = new if table.holding else table.stand_ins(new)


class ListEntry(SequenceEntry):
    """Exactly a list or a bytearray."""

    __slots__ = ("sifted_to",)
    sifted_to: int
    """How far down the last pop had got. A Python `__lt__` makes steps while it is half done."""

    def item(self, key: object) -> object:
        if type(key) is not int and type(key) is not bool:
            raise NoShortcut
        return self.shadow[key]

    def stored(self, key: object) -> object:
        if type(key) is not int:
            if type(key) is bool:
                return self.stored(int(key))
            self._changed_slice(key)
            return UNKNOWN
        shadow = self.shadow
        try:
            value = self.target[key]
        except IndexError:
            return None  # The statement raised the same error, and wrote nothing.
        if type(value) is bool or (type(value) is int and -SAFE_INTEGER < value < SAFE_INTEGER):
            encoded = value
        else:
            encoded = self.table.encode_item(value, shadow[key])
        shadow[key] = value
        self.table.write((SET, self.number, key if key >= 0 else key + len(shadow), encoded))
        return value

    def differs_at(self, key: object) -> bool:
        within = type(key) is int and 0 <= key < len(self.shadow)
        return within and not self.table.same(self.shadow[key], self.target[key])

    def deleted(self, key: object) -> None:
        if type(key) is not int:
            self._changed_slice(key)
        elif len(self.target) < len(self.shadow):
            index = key % len(self.shadow)
            del self.shadow[index]
            self.table.write((REMOVE, self.number, index))

    def called(self, method: str, key: object) -> None:
        size = len(self.shadow)
        growth = len(self.target) - size
        if growth == 1 and method == "append":
            value = self.target[-1]
            self.table.write((APPEND, self.number, self.table.encode_item(value)))
            self.shadow.append(value)
        elif method == "pop" and growth >= -1:
            self.deleted(-1 if key is None else key)
        elif method in ("append", "extend"):
            self.updated(key)
        elif method == "insert" and type(key) is int:
            index = slice(key, None).indices(size)[0]
            self._changed_between(index, index)
        elif method in ("remove", "insert") and abs(growth) == 1:
            self._one_came_or_went(growth)
        else:
            self.touched()

    def given_to(self, function: str) -> None:
        growth = len(self.target) - len(self.shadow)
        if function.startswith("insort") and growth == 1:
            self._one_came_or_went(growth)
        elif function == "heappush" and growth in (0, 1):
            self._pushed()
        elif not (function in ("heappop", "heapreplace", "heappushpop") and self._sifted(growth)):
            self.touched()

    def _one_came_or_went(self, growth: int) -> None:
        moved = compress(count(), map(is_not, self.target, self.shadow))
        index = next(moved, len(self.shadow) - (growth < 0))
        self._changed_between(index, index + (growth < 0))

    def updated(self, operand: object) -> None:
        size = len(self.shadow)
        if len(self.target) > size:
            self._changed_between(size, size)
        elif len(self.target) < size:
            self.touched()

    def _changed_slice(self, key: Any) -> None:
        if is_simple_slice(key):
            start, stop, _ = key.indices(len(self.shadow))
            self._changed_between(start, max(start, stop))
        else:
            self.touched()

    def _changed_between(self, start: int, stop: int) -> None:
        growth = len(self.target) - len(self.shadow)
        self.table.room.check_count(growth)
        self.replace(start, stop, list(self.target[start : stop + growth]))

    def _pushed(self) -> None:
        """A push moves items down the path from the root to the new leaf."""
        self.called("append", None)
        heap, shadow = self.target, self.shadow
        if not heap:
            return
        leaf = len(heap) - 1
        changed = [index for index in heap_path(leaf, 0) if heap[index] is not shadow[index]]
        self._record_sift(leaf, changed)

    def _sifted(self, growth: int) -> bool:
        """A pop moves items up one path. A move is invisible if it replaces the same object."""
        if growth == -1:
            self.deleted(-1)
        heap, shadow = self.target, self.shadow
        size = len(heap)
        reached = getattr(self, "sifted_to", 0)
        places, changed = heap_path(0, reached if reached < size else 0) if size else [], []
        for index in places:
            value = heap[index]
            if value is not shadow[index]:
                changed.append(index)
            for child in (2 * index + 1, 2 * index + 2):
                if (
                    child < size
                    and (shadow[child] is value or shadow[child] is not heap[child])
                    and child not in places
                ):
                    places.append(child)
            if len(places) > _HEAP_SEARCH_LIMIT:
                return False
        changed.sort()
        if changed and not is_plain(heap[changed[-1]]):
            self.sifted_to = changed[-1]
        self._record_sift(0, changed)
        return True

    def _record_sift(self, start: int, changed: list[int]) -> None:
        """One record for the whole path, so that a heap's log does not grow with its depth."""
        heap, shadow = self.target, self.shadow
        path = heap_path(start, changed[-1]) if len(changed) > 1 else []
        moved_along = all(map(is_, map(heap.__getitem__, path), map(shadow.__getitem__, path[1:])))
        if path and moved_along and set(path).issuperset(changed):
            for index in path:
                shadow[index] = heap[index]
            self.table.journal.size += MOVE_SURCHARGE * len(path)
            self.table.write(
                (SIFT, self.number, start, path[-1], self.table.encode_item(heap[path[-1]]))
            )
        else:
            for index in changed:
                self.stored(index)


class DequeEntry(SequenceEntry):
    """Exactly a deque. Its shadow is one too, so that both ends are quick."""

    __slots__ = ()

    def snapshot_items(self, target: object) -> list[Encoded]:
        encoded = super().snapshot_items(target)
        self.shadow = deque(self.shadow)
        return encoded

    def type_index(self, target: Any) -> int:
        limit = "" if target.maxlen is None else str(target.maxlen)
        return self.table.layouts.type_index("deque", "deque", limit)

    def sync_items(self, target: object) -> None:
        items, old = self._read(target), list(self.shadow)
        if identical(items, old):
            return
        self.shadow = old
        if len(items) > 1 and identical(items[:-1], old[1:]):  # A full window slid by one.
            self.replace(0, 1, [])
        self.replace(0, len(old), items)
        self.shadow = deque(old)

    def called(self, method: str, key: object) -> None:
        target, shadow, table = self.target, self.shadow, self.table
        growth = len(target) - len(shadow)
        if growth == 1 and method == "append":
            table.write((APPEND, self.number, table.encode_item(target[-1])))
            shadow.append(target[-1])
        elif growth == 1 and method == "appendleft":
            table.write((SPLICE, self.number, 0, 0, [table.encode_item(target[0])]))
            shadow.appendleft(target[0])
        elif growth == -1 and method in ("pop", "popleft"):
            index = len(target) if method == "pop" else 0
            table.write((REMOVE, self.number, index))
            del shadow[index]
        elif method == "extend" and target.maxlen is None and growth <= FEW_ITEMS:
            for index in range(-growth, 0):
                table.write((APPEND, self.number, table.encode_item(target[index])))
                shadow.append(target[index])
        elif method == "extend" and target.maxlen is None:
            added = list(islice(reversed(target), growth))[::-1]
            table.write((SPLICE, self.number, len(shadow), 0, table.encode_items(added)))
            shadow.extend(added)
        elif growth or target.maxlen is not None or method not in ("append", "pop", "popleft"):
            self.touched()
