"""What the objects of a trace have in common, and the registry of their kinds."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any, ClassVar, NamedTuple, TypeVar

from tracer.printable import printable
from tracer.replay.text.phrases import phrase
from tracer.replay.values.leaves import Number, flat_text, leaf
from tracer.replay.values.notation import Group, Notation, Part
from tracer.replay.values.value import Attribute, Child, Index, Selector, Value
from tracer.trace.alignment import Alignment, align_sequence
from tracer.trace.contents import ABSENT, Edit, Place, Stored
from tracer.trace.format import ObjectType
from tracer.trace.history import History
from tracer.trace.records import RESET

Reader = Callable[[History, int, int, ObjectType], Value]
SomeReader = TypeVar("SomeReader", bound=Reader)

_FIRST_BATCH = 32
_MANGLED = re.compile(r"_[A-Z][A-Za-z0-9]*(__\w*[^_]_?)$")
_READERS: dict[tuple[str, str | None], Reader] = {}


def reads(
    *bases: str, details: Iterable[str | None] = (None,)
) -> Callable[[SomeReader], SomeReader]:
    """Register the class for the objects of these bases, or for those with certain details."""

    def register(reader: SomeReader) -> SomeReader:
        _READERS.update({(base, detail): reader for base in bases for detail in details})
        return reader

    return register


def view(history: History, stored: Stored, step: int) -> Value:
    if type(stored) is int:
        return Number(stored)
    if type(stored) is list and type(stored[0]) is int:
        return view_object(history, stored[0], step)
    return leaf(stored)


def view_object(history: History, identity: int, step: int) -> Value:
    kind = history.objects[identity].type_at(step)
    reader = _READERS.get((kind.base, kind.detail)) or _READERS[kind.base, None]
    return reader(history, identity, step, kind)


def is_plainly_same(one: Stored, other: Stored) -> bool:
    """Two stored scalars that are the same as written: `1`, `1.0` and `True` are three values."""
    if type(one) is list:
        return one == other and len(one) == 1 and type(one[0]) is str
    return type(one) is type(other) and one == other


class Counterparts(NamedTuple):
    """What two objects hold at one position."""

    position: int
    one: Value
    other: Value


class Location(NamedTuple):
    """Where an object holds another."""

    place: Place
    selector: Selector


class Container(Value):
    """An object, with items and fields. A kind overrides what is particular to it."""

    __slots__ = ("_past", "history", "identity", "step", "type")
    identity: int
    is_individual: ClassVar[bool] = False
    """Two of them are two things, even if they read alike."""
    is_mutable: ClassVar[bool] = True
    has_places: ClassVar[bool] = True
    """False if a change to it can only be shown as a change to the whole."""

    def __init__(self, history: History, identity: int, step: int, kind: ObjectType) -> None:
        self.history, self.identity, self.step, self.type = history, identity, step, kind
        self._past = history.objects[identity]

    @property
    def name(self) -> str:
        """Its class's."""
        return printable(self.type.name)

    @property
    def size(self) -> int:
        return self._past.size_at(self.step)

    def at(self, step: int) -> Value:
        """The same object after another step."""
        return view_object(self.history, self.identity, step)

    def is_edited_by(self, step: int) -> bool:
        """Whether any later step, up to this one, edits it."""
        edit = self._past.next_edit(self.step)
        return edit is not None and edit <= step

    def items(self) -> Iterator[Value]:
        return map(self._value, self._stored_items())

    def fields(self) -> dict[str, Value]:
        fields = self._past.fields_at(self.step)
        return {name: view(self.history, stored, self.step) for name, stored in fields.items()}

    def field(self, name: str) -> Value | None:
        child = self.children_at([name])[0]
        return child and child.value

    def spelling_of(self, field: str) -> str:
        """A private name without the class's name that Python put before it, if that is clear."""
        if not (mangled := _MANGLED.match(field)):
            return field
        alike = [name for name in self._past.fields_at(self.step) if name.endswith(mangled[1])]
        return mangled[1] if len(alike) < 2 else field

    def field_spelt(self, spelling: str) -> str:
        return next(
            (name for name in self.fields() if self.spelling_of(name) == spelling), spelling
        )

    def children(self) -> Iterator[Child]:
        yield from map(self._child, self._places(), self._stored_items())
        yield from (Child(Attribute(name), value) for name, value in self.fields().items())

    def children_at(self, places: list[Place | None]) -> list[Child | None]:
        held = self._past.held_at(self.step, places)
        return [
            None if place is None or stored is ABSENT else self._child(place, stored)
            for place, stored in zip(places, held, strict=True)
        ]

    def held_objects(self, most_items: int) -> Iterator[int]:
        """The identities of the objects among its fields and its first items, keys included."""
        items = self._past.items_at(self.step, 0, most_items)
        for each in chain(self._past.fields_at(self.step).values(), items):
            for stored in each if type(each) is tuple else (each,):
                if type(stored) is list and type(stored[0]) is int:
                    yield stored[0]

    def find(self, identity: int, hints: Iterable[Place]) -> Iterator[Location]:
        """Where it holds an object now, given the places at which it has held it."""
        may_have_shifted = False
        for hint in hints:
            [stored] = self._past.held_at(self.step, [hint])
            if selector := self._selector_if_held(identity, hint, stored):
                yield Location(hint, selector)
            else:
                may_have_shifted = may_have_shifted or not isinstance(hint, str)
        if may_have_shifted and (index := self._past.index_at(self.step, [identity])) is not None:
            yield Location(index, self._selector(index, None))

    def holds_at(self, identity: int, place: Place) -> bool:
        [stored] = self._past.held_at(self.step, [place])
        return self._selector_if_held(identity, place, stored) is not None

    def _selector_if_held(self, identity: int, place: Place, stored: Any) -> Selector | None:
        return self._selector(place, stored) if stored == [identity] else None

    def align(self, earlier: "Container") -> Alignment | None:
        """Where it may differ from its earlier self; None if it can only be compared whole."""
        edits = self._past.edits_between(earlier.step, self.step)
        if not self.has_places or (self._past.was_reset and RESET in (e.code for e in edits)):
            return None
        fields = dict.fromkeys([edit.place for edit in edits if type(edit.place) is str])
        if fields:
            edits = [edit for edit in edits if type(edit.place) is not str]
        alignment = self._align_items(earlier, edits) if edits else Alignment(())
        alignment.pairs = chain(alignment.pairs, zip(fields, fields, strict=True))
        return alignment

    def _align_items(self, earlier: "Container", edits: list[Edit]) -> Alignment:
        return align_sequence(edits, earlier.size, self.size)

    def counterparts(self, other: "Container") -> Iterator[Counterparts] | None:
        """What two objects of one type hold, side by side, less plain values that are the same.

        None if they cannot be lined up, and so differ.
        """
        ours, theirs = self.fields(), other.fields()
        if ours.keys() != theirs.keys():
            return None
        fields = (Counterparts(0, value, theirs[name]) for name, value in ours.items())
        items = self._item_counterparts(other)
        return None if items is None else chain(items, fields)

    def _item_counterparts(self, other: "Container") -> Iterator[Counterparts] | None:
        pairs = enumerate(zip(self._stored_items(), other._stored_items(), strict=False))
        return (
            Counterparts(position, self._value(ours), other._value(theirs))
            for position, (ours, theirs) in pairs
            if not is_plainly_same(ours, theirs)
        )

    def layout(self, notation: Notation) -> str | Group:
        """`Name(items, field=value)`."""
        if (labels := self.type.labels) and len(labels) == self.size:
            items = notation.picked_out(self.identity, self._places(), self.items())
            arguments: Iterable[Part] = map(_named, labels, items)
        else:
            arguments = self._arguments(notation)
        return Group(f"{self.name}(", chain(arguments, self._field_parts(notation)), ")")

    def _arguments(self, notation: Notation) -> Iterable[Part]:
        return self._item_parts(notation)

    def _item_parts(self, notation: Notation) -> Iterable[Part]:
        parts = (
            str(stored) if type(stored) is int else self._value(stored)
            for stored in self._stored_items()
        )
        return notation.arranged(self.identity, self._places(), parts)

    def _flat_list(self, start: int, stop: int, notation: Notation) -> str | None:
        """Some items between square brackets, if they are plain, unmarked and may fit."""
        if self.identity in notation.changed or self.identity in notation.skipped:
            return None
        if notation.limit is not None and 3 * (stop - start) > notation.limit:
            return None
        inside = flat_text(self._past.items_at(self.step, start, stop), notation)
        return None if inside is None else phrase("[", inside, "]")

    def _field_parts(self, notation: Notation, named: bool = True) -> Iterator[Part]:
        fields = self.fields()
        parts = notation.picked_out(self.identity, fields, fields.values())
        yield from map(_named, fields, parts) if named else parts

    def _batches(self) -> Iterator[range]:
        """Items are read in growing batches: a reader that stops early pays for little."""
        start, size = 0, self.size
        while start < size:
            stop = min(4 * start + _FIRST_BATCH, size)
            yield range(start, stop)
            start = stop

    def _stored_items(self) -> Iterator[Any]:
        for batch in self._batches():
            yield from self._past.items_at(self.step, batch.start, batch.stop)

    def _places(self) -> Iterator[int]:
        for batch in self._batches():
            yield from self._past.slots_at(self.step, batch.start, batch.stop)

    def _value(self, stored: Any) -> Value:
        return view(self.history, stored, self.step)

    def _child(self, place: Place, stored: Any) -> Child:
        if isinstance(place, str):
            return Child(Attribute(place), view(self.history, stored, self.step))
        return Child(self._selector(place, stored), self._value(stored))

    def _selector(self, place: Place, stored: Any) -> Selector:
        if isinstance(place, str):
            return Attribute(place)
        labels = self.type.labels
        return Attribute(labels[place]) if place < len(labels) else Index((place,))


def _named(name: str, part: Part) -> Group:
    return Group(f"{printable(name)}=", (part,), "")
