"""Reading the records that make and edit objects. Each method is one kind of record."""

from itertools import islice
from math import prod
from typing import Any

from tracer.trace import records
from tracer.trace.checks import as_text, require
from tracer.trace.contents import (
    ABSENT,
    MAPPINGS,
    SETS,
    Contents,
    Edit,
    Place,
    Stored,
    make_contents,
)
from tracer.trace.history import History, TextEdit
from tracer.trace.objects import Holding, ObjectHistory
from tracer.trace.records import APPEND, PUT, REMOVE, REMOVE_FIELD, SET, SET_FIELD, SPLICE

_LONG_SEQUENCE = 64
_LEAF_KINDS = ("value", "function", "class", "module", "opaque")


class Editor:
    """Checks each record, applies it to its object, and notes which objects hold which."""

    def __init__(self, history: History) -> None:
        self.history, self.objects, self.text_lengths = (
            history,
            history.objects,
            history.text_lengths,
        )
        self.highest_reference = -1
        self.early_holders: dict[int, list[Holding]] = {}
        """For objects that are referred to before they are made."""

    def finish(self) -> None:
        missing = self.highest_reference
        require(missing < len(self.objects), f"it refers to object {missing}, which is not there")
        for each in self.objects:
            each.cursor_edits = len(each.edits)

    def check(self, value: Any, depth: int = 0) -> None:
        """Check a value that is not a plain JSON scalar."""
        first = value[0]
        if type(first) is int and len(value) == 1 and first >= 0 and not depth:
            if first > self.highest_reference:
                self.highest_reference = first
        elif len(value) == 2:
            require(first in _LEAF_KINDS and type(value[1]) is str, "a value of no known kind")
        elif type(first) is str and len(value) == 1:
            _ = int(first, 16) if "x" in first else float(first)
        else:
            require(type(first) is list and len(value) == 1 and depth < 3, "a malformed value")
            for item in first:
                if type(item) is list or type(item) is dict:
                    self.check(item, depth + 1)

    def hold(self, value: Any, step: int, holder: int, place: Place) -> None:
        if type(value) is list or type(value) is dict:
            self.check(value)
            if type(number := value[0]) is int:
                if number < len(self.objects):
                    self.objects[number].holders.append((step, holder, place))
                else:
                    self.early_holders.setdefault(number, []).append((step, holder, place))

    def hold_all(self, items: list[Any], step: int, holder: int, start: int, per: int = 1) -> None:
        require(type(items) is list, "an object's items are not a list")
        if len(items) < 8 or not {list, dict}.isdisjoint(map(type, items)):
            # In a long sequence, one place is enough to find a run of the same object by.
            previous, every_place = None, per > 1 or len(items) < _LONG_SEQUENCE
            for offset, item in enumerate(items):
                if (type(item) is list or type(item) is dict) and (every_place or item != previous):
                    self.hold(item, step, holder, start + offset // per)
                previous = item

    def contents(self, step: int, number: int, kind: int, items: Any, fields: Any) -> Contents:
        object_type = self.history.recording.types[kind]
        base = object_type.base
        self.hold_all(items, step, number, 0, 2 if base in MAPPINGS else 1)
        contents = make_contents(object_type, items, fields)
        for name, value in contents.fields.items():
            require(type(name) is str, "a field's name is not text")
            self.hold(value, step, number, name)
        if base == "array":
            require(len(items) == prod(object_type.shape), "an array does not fit its shape")
        elif (base, object_type.detail) == ("scalar", records.LARGE):
            self.history.has_large_values = True
        elif base == "str":
            require(len(items) == 1 and type(items[0]) is str, "a string object holds no text")
            self.text_lengths[number] = len(items[0])
        return contents

    def add(self, number: int, contents: Contents) -> None:
        require(number == len(self.objects), "its objects are out of order")
        self.objects.append(added := ObjectHistory(contents))
        if number in self.early_holders:
            added.holders = self.early_holders.pop(number)

    def new(self, step: int, number: int, kind: int, items: Any, fields: Any) -> None:
        self.add(number, self.contents(step, number, kind, items, fields))

    def text(self, step: int, number: int, source: int, *edit: Any) -> None:
        start, stop, before, after = edit
        require(list(map(type, edit)) == [int, int, str, str], "a malformed text record")
        require(0 <= start <= stop <= self.text_lengths[source], "a text out of range")
        self.text_lengths[number] = len(before) + stop - start + len(after)
        self.add(number, Contents(self.objects[source].first.type, [], {}))
        self.history.texts[number] = TextEdit(source, start, stop, before, after)

    def target(self, number: int, place: int = 0) -> ObjectHistory:
        require(
            0 <= number < len(self.objects), f"it refers to object {number}, which is not there"
        )
        require(place >= 0, "an edit has a negative index")
        return self.objects[number]

    def begin_edits(self, target: ObjectHistory) -> None:
        require(target.first.type.base != "str", "a string is edited")
        target.checkpoint()

    def edit(self, target: ObjectHistory, edit: Edit) -> None:
        old, new = edit.old, edit.new
        if old == new and type(old) is type(new) and (type(old) is int or repr(old) == repr(new)):
            self.history.idle_edits.append(edit)
            return
        if not target.until_checkpoint:
            self.begin_edits(target)
        target.until_checkpoint -= 1
        target.cursor.apply(edit)
        target.edits.append(edit)
        self.history.edits.append(edit)

    def resizable(self, number: int, place: int = 0) -> ObjectHistory:
        target = self.target(number, place)
        require(target.cursor.type.base != "array", "an array changes its size")
        return target

    def set_item(self, step: int, number: int, key: int, new: Stored) -> None:
        target = self.target(number, key)
        old = target.cursor.items[key]
        if new != (old[1] if type(old) is tuple else old):
            self.hold(new, step, number, key)
        self.edit(
            target, Edit(step, number, SET, key, old, (old[0], new) if type(old) is tuple else new)
        )

    def sift(self, step: int, number: int, start: int, stop: int, value: Stored) -> None:
        items = self.target(number, min(start, stop)).cursor.items
        path = records.heap_path(start, stop)
        moved = [items[index] for index in path]
        for index, item in zip(path, [*moved[1:], value], strict=True):
            self.set_item(step, number, index, item)

    def append(self, step: int, number: int, value: Stored) -> None:
        target = self.resizable(number)
        base, place = target.cursor.type.base, len(target.cursor.items)
        require(base not in MAPPINGS, "a dict is appended to")
        if base in SETS:
            place, target.next_slot = target.next_slot, target.next_slot + 1
        self.hold(value, step, number, place)
        self.edit(target, Edit(step, number, APPEND, place, ABSENT, value))

    def put(self, step: int, number: int, key: Stored, value: Stored) -> None:
        target = self.target(number)
        require(target.cursor.type.base in MAPPINGS, "a key is put in what is no dict")
        slot, target.next_slot = target.next_slot, target.next_slot + 1
        self.hold(key, step, number, slot)
        self.hold(value, step, number, slot)
        self.edit(target, Edit(step, number, PUT, slot, ABSENT, (key, value)))

    def remove(self, step: int, number: int, key: int) -> None:
        target = self.resizable(number, key)
        self.edit(target, Edit(step, number, REMOVE, key, target.cursor.items[key], ABSENT))

    def splice(self, step: int, number: int, start: int, count: int, new: list[Stored]) -> None:
        target = (self.target if count == len(new) else self.resizable)(number, min(start, count))
        items = target.cursor.items
        require(type(items) is not dict and start + count <= len(items), "a splice out of range")
        self.hold_all(new, step, number, start)
        stop = start + count
        old = items[start:stop] if type(items) is list else list(islice(items, start, stop))
        self.edit(target, Edit(step, number, SPLICE, start, old, new))

    def set_field(self, step: int, number: int, name: str, value: Stored) -> None:
        target = self.target(number)
        old = target.cursor.fields.get(as_text(name), ABSENT)
        if value != old:
            self.hold(value, step, number, name)
        self.edit(target, Edit(step, number, SET_FIELD, name, old, value))

    def remove_field(self, step: int, number: int, name: str) -> None:
        target = self.target(number)
        self.edit(
            target, Edit(step, number, REMOVE_FIELD, name, target.cursor.fields[name], ABSENT)
        )

    def reset(self, step: int, number: int, kind: int, items: Any, fields: Any) -> None:
        target, contents = self.target(number), self.contents(step, number, kind, items, fields)
        require(contents.type.base != "str", "an object becomes a string")
        target.next_slot, target.was_reset = len(contents.items), True
        self.edit(target, Edit(step, number, records.RESET, None, ABSENT, contents))
