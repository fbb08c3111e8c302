"""Sets and dicts, with their subclasses, and the views of a dict."""

import sys
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from typing import Any

from tracer.printable import printable
from tracer.replay.values.containers import (
    Container,
    Counterparts,
    is_plainly_same,
    reads,
    view,
)
from tracer.replay.values.notation import Group, Notation, Part
from tracer.replay.values.value import DictKey, Member, Selector, Value
from tracer.replay.values.writing import write
from tracer.trace.alignment import Alignment, Pair
from tracer.trace.contents import MAPPINGS, SETS, Edit, Place
from tracer.trace.records import ITEMS, KEYS, REMOVE, SET, VALUES

_SORTED_WHEN_SHORTENED = 200
_NO_ORDER = (TypeError, ValueError, SyntaxError, ArithmeticError, MemoryError, RecursionError)


class Keyed(Container):
    """Anything whose items have slots, which stay the same as other items come and go."""

    __slots__ = ()

    def _key(self, stored: Any) -> Value:
        return view(self.history, stored[0] if type(stored) is tuple else stored, self.step)

    def _align_items(self, earlier: Container, edits: list[Edit]) -> Alignment:
        """A key that was taken out and put back has a new slot, and pairs with its old one."""
        pairs: dict[Place, Pair] = {}
        gone: dict[Hashable, Place] = {}
        came: dict[Place, Any] = {}
        for edit in edits:
            pairs.setdefault(edit.place, (edit.place, edit.place))
            if edit.code == REMOVE and edit.place in came:
                del came[edit.place]
            elif edit.code == REMOVE:
                gone[self._key(edit.old).fingerprint()] = edit.place
            elif edit.code != SET:
                came[edit.place] = edit.new
        is_back = False
        for slot, stored in came.items() if gone else ():
            if (old_slot := gone.pop(self._key(stored).fingerprint(), None)) is not None:
                pairs[slot], is_back = (old_slot, slot), True
                del pairs[old_slot]
        return Alignment(pairs.values(), may_cancel=is_back and self.kind == "mapping")

    def _may_sort(self, notation: Notation) -> bool:
        return notation.sorts and (notation.limit is None or self.size <= _SORTED_WHEN_SHORTENED)


@reads(*SETS)
class SetValue(Keyed):
    __slots__ = ()
    kind = "set"

    def fingerprint(self, depth: int = 0) -> Hashable:
        if depth > 20 or self.type.base != "frozenset":
            return self.identity
        return frozenset(member.fingerprint(depth + 1) for member in self.items())

    def _selector(self, place: Place, stored: Any) -> Selector:
        return super()._selector(place, stored) if isinstance(place, str) else Member()

    def _item_counterparts(self, other: Container) -> Iterator[Counterparts] | None:
        ours, theirs = ({m.fingerprint(): m for m in each.items()} for each in (self, other))
        if ours.keys() != theirs.keys():
            return None
        return (Counterparts(0, member, theirs[known_by]) for known_by, member in ours.items())

    def layout(self, notation: Notation) -> str | Group:
        is_plain = self.type.name == "set" and self.size and not self._past.fields_at(self.step)
        return self._literal(notation) if is_plain else super().layout(notation)

    def _arguments(self, notation: Notation) -> Iterable[Part]:
        return [self._literal(notation)] if self.size else []

    def _literal(self, notation: Notation) -> Group:
        if not self._may_sort(notation):
            return Group("{", notation.picked_out(self.identity, self._places(), self.items()), "}")
        stored = list(self._stored_items())
        if self.identity not in notation.changed and set(map(type, stored)) in ({int}, {str}):
            texts = list(map(repr, sorted(stored)))
            return Group("{", texts, "}", whole=f"{{{', '.join(texts)}}}")
        members = dict(zip(self._places(), self.items(), strict=True))
        keys: dict[int, Any]
        try:
            keys = {slot: member.sort_key() for slot, member in members.items()}
            slots = sorted(members, key=keys.__getitem__)
        except _NO_ORDER:
            unsorted = Notation(200, sorts=False)  # A member may hold the set itself.
            slots = sorted(members, key=lambda slot: write(members[slot], unsorted))
        parts = notation.picked_out(self.identity, slots, map(members.__getitem__, slots))
        return Group("{", parts, "}")


@reads(*MAPPINGS)
class DictValue(Keyed):
    __slots__ = ()
    kind = "mapping"

    def key_values(self) -> Iterator[Value]:
        return map(self._key, self._stored_items())

    def item(self, key: Hashable) -> Value | None:
        for stored in self._stored_items():
            with suppress(*_NO_ORDER):
                if self._key(stored).sort_key() == key:
                    return self._value(stored)
        return None

    def _selector_if_held(self, identity: int, place: Place, stored: Any) -> Selector | None:
        if type(stored) is not tuple:
            return super()._selector_if_held(identity, place, stored)
        key, value = stored
        if value == [identity]:
            return self._selector(place, stored)
        return Member() if key == [identity] else None

    def _value(self, stored: Any) -> Value:
        return view(self.history, stored[1], self.step)

    def _selector(self, place: Place, stored: Any) -> Selector:
        if isinstance(place, str):
            return super()._selector(place, stored)
        return DictKey(self._key(stored))

    def _item_counterparts(self, other: Container) -> Iterator[Counterparts]:
        entries = zip(self._stored_items(), other._stored_items(), strict=False)
        return (
            Counterparts(
                position,
                view(self.history, ours, self.step),
                view(self.history, theirs, other.step),
            )
            for position, pair in enumerate(entries)
            for ours, theirs in zip(*pair, strict=True)
            if not is_plainly_same(ours, theirs)
        )

    def cycle_text(self) -> str:
        return "{...}"

    def layout(self, notation: Notation) -> str | Group:
        is_plain = self.type.name == "dict" and not self.fields()
        return self._literal(notation) if is_plain else super().layout(notation)

    def _arguments(self, notation: Notation) -> Iterator[Part]:
        base = self.type.base
        if base == "defaultdict":
            yield printable(self.type.detail)
        if self.size or (base in ("dict", "defaultdict") and self.type.name != "frozendict"):
            yield self._literal(notation)

    def _literal(self, notation: Notation) -> Group:
        slots: Iterable[int] = self._places()
        entries: Iterable[Any] = self._stored_items()
        if self.type.base == "Counter" and self._may_sort(notation):
            by_slot = dict(zip(slots, entries, strict=True))
            slots = list(by_slot)
            with suppress(*_NO_ORDER):
                counts: Any = {slot: self._value(by_slot[slot]).sort_key() for slot in slots}
                slots = sorted(slots, key=counts.__getitem__, reverse=True)
            entries = map(by_slot.__getitem__, slots)
        as_pairs = self.type.base == "OrderedDict" and sys.version_info < (3, 12)
        opener, closer, separator = ("(", ")", ", ") if as_pairs else ("", "", ": ")
        parts = (
            Group(opener, (self._key(entry), self._value(entry)), closer, separator)
            for entry in entries
        )
        arranged = notation.arranged(self.identity, slots, parts)
        return Group("[", arranged, "]") if as_pairs else Group("{", arranged, "}")


@reads("scalar", details=(KEYS, VALUES, ITEMS))
class DictView(Container):
    """Its one stored item is the dict, of which it shows only a part."""

    __slots__ = ()
    kind = "instance"
    is_mutable = has_places = False

    def _viewed(self) -> Iterator[tuple[Value, ...]]:
        viewed = next(self.items(), None)
        if not isinstance(viewed, DictValue):
            return iter(())
        sides = {KEYS: [viewed.key_values()], VALUES: [viewed.items()]}
        return zip(*sides.get(self.type.detail, [viewed.key_values(), viewed.items()]), strict=True)

    def _item_counterparts(self, other: Container) -> Iterator[Counterparts] | None:
        sizes = {viewed.size for each in (self, other) for viewed in each.items()}
        if len(sizes) > 1 or not isinstance(other, DictView):
            return None
        return (
            Counterparts(0, *pair)
            for rows in zip(self._viewed(), other._viewed(), strict=False)
            for pair in zip(*rows, strict=True)
        )

    def layout(self, notation: Notation) -> str | Group:
        if not isinstance(next(self.items(), None), DictValue):
            return super().layout(notation)
        parts = (row[0] if len(row) == 1 else Group("(", row, ")") for row in self._viewed())
        return Group(f"{self.name}([", parts, "])")
