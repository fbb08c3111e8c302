"""One pass over a log, which checks every record and builds the History.

Anything inconsistent raises here, so that no later lookup can fail.
"""

from itertools import islice
from math import prod
from typing import Any

from tracer.trace import records
from tracer.trace.format import File, Function, Recording, Statement
from tracer.trace.history import Call, History, Stint
from tracer.trace.objects import (
    ABSENT,
    MAPPINGS,
    SETS,
    Contents,
    Edit,
    ObjectHistory,
    Value,
    make_contents,
)
from tracer.trace.records import APPEND, PUT, REMOVE, REMOVE_FIELD, RETURN, SET, SET_FIELD, SPLICE

_LEAF_KINDS = ("value", "function", "class", "module", "opaque")


def index(recording: Recording) -> History:
    if not recording.functions:  # The child died before the script began.
        recording.statements.append(Statement(0, "module", 1, 0, 1, 0))
        recording.functions.append(Function("__main__", "module", len(recording.statements) - 1, 0))
    _check_tables(recording)
    indexer = _Indexer(recording)
    indexer.read_log()
    return indexer.history


def _require(condition: object, complaint: str) -> None:
    if not condition:
        raise ValueError(complaint)


def _check_tables(recording: Recording) -> None:
    def refers(index: int, table: list[Any], name: str) -> None:
        _require(0 <= index < len(table), f"it refers to {name} {index}, which is not there")

    lengths = [_line_count(file) for file in recording.files]
    for number, statement in enumerate(recording.statements):
        refers(statement.file, lengths, "file")
        last = statement.body_end or statement.end_line
        in_order = 1 <= statement.line <= statement.end_line <= last <= lengths[statement.file]
        _require(in_order, f"statement {number} is not within its file")
        _require(statement.loop is None or 0 <= statement.loop < number, "a loop holds itself")
    for function in recording.functions:
        refers(function.statement, recording.statements, "statement")
    _require(recording.functions[0].kind == "module", "its first function is not the script")
    for action in recording.actions:
        refers(action.statement, recording.statements, "statement")
        _require(
            (action.function is not None) == (action.event == "call"), "a call has no function"
        )
        refers(action.function or 0, recording.functions, "function")
    for kind in recording.types:
        _require(len(kind.shape) <= 64 and min(kind.shape, default=0) >= 0, "an impossible shape")


def _line_count(file: File) -> int:
    return file.source.count("\n") + 1


class _Indexer:
    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self.history = History(recording)
        self.objects = self.history.objects
        self.highest_reference = -1
        self.early_holders: dict[int, list[tuple[int, int, Any]]] = {}
        self.text_lengths = self.history.text_lengths
        self.stint: Stint | None = None
        self.thread, self.thread_name = 0, ""
        self.other_threads: dict[int, Stint | None] = {}
        self.running: Stint | None = None
        """The stint whose run of steps is open."""
        self.open_call(0, 1)

    def read_log(self) -> None:
        history, log, objects = self.history, self.history.log, self.objects
        actions = self.recording.actions
        sizes = [1 + len(action.binds) + (action.event == "raise") for action in actions]
        functions = [action.function for action in actions]
        note_position, note_edit = history.positions.append, history.edits.append
        steps_by_action, check = history.steps_by_action, self.check
        handlers = self._handlers()
        position, end, step, in_run = 0, len(log), 1, False
        while position < end:
            code = log[position]
            if code >= 0:
                if not in_run or functions[code] is not None:
                    self.open_run(step, functions[code])
                    in_run = True
                note_position(position)
                steps_by_action[code].append(step)
                step += 1
                size = sizes[code]
                if size == 2:
                    if type(log[position + 1]) is list:
                        check(log[position + 1])
                elif size > 2:
                    for value in log[position + 1 : position + size]:
                        if type(value) is list:
                            check(value)
                position += size
            elif code == SET:
                _, number, key, new = log[position : position + 4]
                position += 4
                target = objects[number]
                old = target.cursor.items[key]
                if type(new) is list or type(old) is tuple or old == new or (number | key) < 0:
                    self.set_item(step, number, key, new)
                    continue
                if not target.until_checkpoint:
                    self.begin_edits(target)
                target.until_checkpoint -= 1
                target.cursor.items[key] = new
                edit = step, number, SET, key, old, new
                target.edits.append(edit)
                note_edit(edit)
            elif code == RETURN:
                self.leave(step, code, log[position + 1])
                position += 2
                in_run = False
            else:
                handle, size = handlers[code]
                handle(step, *log[position + 1 : position + size])
                position += size
                in_run = in_run and code > records.RESUME
        _require(position == end, "its log ends in the middle of a record")
        self.finish(step)

    def _handlers(self) -> dict[int, tuple[Any, int]]:
        def leaving(code: int) -> Any:
            return lambda step, value=None: self.leave(step, code, value)

        return {
            records.NEW: (self.new, 5),
            APPEND: (self.append, 3),
            SPLICE: (self.splice, 5),
            PUT: (self.put, 4),
            REMOVE: (self.remove, 3),
            SET_FIELD: (self.set_field, 4),
            REMOVE_FIELD: (self.remove_field, 3),
            records.RESET: (self.reset, 5),
            records.BIND: (self.bind, 4),
            records.UNBIND: (self.bind, 3),
            records.OUTPUT: (self.output, 3),
            records.SIFT: (self.sift, 5),
            records.TEXT: (self.text, 7),
            records.RESUME: (self.resume, 2),
            records.THREAD: (self.switch_thread, 3),
            records.YIELD: (leaving(records.YIELD), 2),
            records.AWAIT: (leaving(records.AWAIT), 1),
            records.UNWIND: (leaving(records.UNWIND), 1),
        }

    def check(self, value: Any, depth: int = 0) -> None:
        """Check a value that is not a plain JSON scalar."""
        first = value[0]
        if type(first) is int and len(value) == 1 and first >= 0 and not depth:
            if first > self.highest_reference:
                self.highest_reference = first
        elif len(value) == 2:
            _require(first in _LEAF_KINDS and type(value[1]) is str, "a value of no known kind")
        elif type(first) is str and len(value) == 1:
            _ = int(first, 16) if "x" in first else float(first)
        else:
            _require(type(first) is list and len(value) == 1 and depth < 3, "a malformed value")
            for item in first:
                if type(item) is list or type(item) is dict:
                    self.check(item, depth + 1)

    def hold(self, value: Any, step: int, holder: int, place: Any) -> None:
        if type(value) is list or type(value) is dict:
            self.check(value)
            if type(number := value[0]) is int:
                if number < len(self.objects):
                    self.objects[number].holders.append((step, holder, place))
                else:
                    self.early_holders.setdefault(number, []).append((step, holder, place))

    def hold_all(
        self, items: list[Value], step: int, holder: int, start: int, per: int = 1
    ) -> None:
        _require(type(items) is list, "an object's items are not a list")
        if len(items) < 8 or not {list, dict}.isdisjoint(map(type, items)):
            for offset, item in enumerate(items):
                if type(item) is list or type(item) is dict:
                    self.hold(item, step, holder, start + offset // per)

    def contents(self, step: int, number: int, kind: int, items: Any, fields: Any) -> Contents:
        object_type = self.recording.types[kind]
        base = object_type.base
        self.hold_all(items, step, number, 0, 2 if base in MAPPINGS else 1)
        contents = make_contents(object_type, items, fields)
        for name, value in contents.fields.items():
            _require(type(name) is str, "a field's name is not text")
            self.hold(value, step, number, name)
        if base == "array":
            _require(len(items) == prod(object_type.shape), "an array does not fit its shape")
        elif base == "str":
            _require(len(items) == 1 and type(items[0]) is str, "a string object holds no text")
            self.text_lengths[number] = len(items[0])
        return contents

    def add(self, number: int, contents: Contents) -> None:
        _require(number == len(self.objects), "its objects are out of order")
        self.objects.append(added := ObjectHistory(contents))
        if number in self.early_holders:
            added.holders = self.early_holders.pop(number)

    def new(self, step: int, number: int, kind: int, items: Any, fields: Any) -> None:
        self.add(number, self.contents(step, number, kind, items, fields))

    def text(self, step: int, number: int, source: int, *edit: Any) -> None:
        start, stop, before, after = edit
        _require(0 <= (start | 0) <= (stop | 0) <= self.text_lengths[source], "a text out of range")
        self.text_lengths[number] = len("" + before) + stop - start + len("" + after)
        self.add(number, Contents(self.objects[source].first.type, [], {}))
        self.history.texts[number] = (source, *edit)

    def target(self, number: int, place: int = 0) -> ObjectHistory:
        _require(
            0 <= number < len(self.objects), f"it refers to object {number}, which is not there"
        )
        _require(place >= 0, "an edit has a negative index")
        return self.objects[number]

    def begin_edits(self, target: ObjectHistory) -> None:
        _require(target.first.type.base != "str", "a string is edited")
        target.checkpoint()

    def edit(self, target: ObjectHistory, edit: Edit) -> None:
        old, new = edit[4:]
        if old == new and type(old) is type(new) and (type(old) is int or repr(old) == repr(new)):
            self.history.idle_edits.setdefault(edit[0], []).append(edit)
            return
        if not target.until_checkpoint:
            self.begin_edits(target)
        target.until_checkpoint -= 1
        target.cursor.apply(edit)
        target.edits.append(edit)
        self.history.edits.append(edit)

    def resizable(self, number: int, place: int = 0) -> ObjectHistory:
        target = self.target(number, place)
        _require(target.cursor.type.base != "array", "an array changes its size")
        return target

    def set_item(self, step: int, number: int, key: int, new: Value) -> None:
        target = self.target(number, key)
        old = target.cursor.items[key]
        if new != (old[1] if type(old) is tuple else old):
            self.hold(new, step, number, key)
        self.edit(
            target, (step, number, SET, key, old, (old[0], new) if type(old) is tuple else new)
        )

    def sift(self, step: int, number: int, start: int, stop: int, value: Value) -> None:
        items = self.target(number, min(start, stop)).cursor.items
        path = records.heap_path(start, stop)
        moved = [items[index] for index in path]
        for index, item in zip(path, [*moved[1:], value], strict=True):
            self.set_item(step, number, index, item)

    def append(self, step: int, number: int, value: Value) -> None:
        target = self.resizable(number)
        base, place = target.cursor.type.base, len(target.cursor.items)
        _require(base not in MAPPINGS, "a dict is appended to")
        if base in SETS:
            place, target.next_slot = target.next_slot, target.next_slot + 1
        self.hold(value, step, number, place)
        self.edit(target, (step, number, APPEND, place, ABSENT, value))

    def put(self, step: int, number: int, key: Value, value: Value) -> None:
        target = self.target(number)
        _require(target.cursor.type.base in MAPPINGS, "a key is put in what is no dict")
        slot, target.next_slot = target.next_slot, target.next_slot + 1
        self.hold(key, step, number, slot)
        self.hold(value, step, number, slot)
        self.edit(target, (step, number, PUT, slot, ABSENT, (key, value)))

    def remove(self, step: int, number: int, key: int) -> None:
        target = self.resizable(number, key)
        self.edit(target, (step, number, REMOVE, key, target.cursor.items[key], ABSENT))

    def splice(self, step: int, number: int, start: int, count: int, new: list[Value]) -> None:
        target = (self.target if count == len(new) else self.resizable)(number, min(start, count))
        items = target.cursor.items
        _require(type(items) is not dict and start + count <= len(items), "a splice out of range")
        self.hold_all(new, step, number, start)
        stop = start + count
        old = items[start:stop] if type(items) is list else list(islice(items, start, stop))
        self.edit(target, (step, number, SPLICE, start, old, new))

    def set_field(self, step: int, number: int, name: str, value: Value) -> None:
        target = self.target(number)
        old = target.cursor.fields.get("" + name, ABSENT)
        if value != old:
            self.hold(value, step, number, name)
        self.edit(target, (step, number, SET_FIELD, name, old, value))

    def remove_field(self, step: int, number: int, name: str) -> None:
        target = self.target(number)
        self.edit(target, (step, number, REMOVE_FIELD, name, target.cursor.fields[name], ABSENT))

    def reset(self, step: int, number: int, kind: int, items: Any, fields: Any) -> None:
        target, contents = self.target(number), self.contents(step, number, kind, items, fields)
        _require(contents.type.base != "str", "an object becomes a string")
        target.next_slot = len(contents.items)
        self.edit(target, (step, number, records.RESET, None, ABSENT, contents))

    def bind(self, step: int, number: int, name: str, value: Value = ABSENT) -> None:
        call = self.history.calls[number]
        if type(value) is list:
            self.check(value)
        call.bound_by_record = call.bound_by_record or {}
        call.bound_by_record.setdefault("" + name, {})[step] = value
        self.history.bound_by_record.setdefault(step, []).append((call, name))

    def output(self, step: int, stream: int, text: str) -> None:
        _require(stream in (0, 1, 2), "output to no known stream")
        self.history.outputs.append((step, stream, "" + text))

    def open_call(self, function_index: int, step: int) -> Stint:
        function, calls = self.recording.functions[function_index], self.history.calls
        calls.append(call := Call(function))
        if not 0 <= function.module < len(calls):
            raise ValueError("a function belongs to no module")
        # A module that is reloaded keeps its variables where they were.
        return self.push(calls[function.module] if function.kind == "module" else call, step)

    def resume(self, step: int, number: int) -> None:
        self.push(self.history.calls[number], step)

    def push(self, call: Call, step: int) -> Stint:
        below = self.stint
        stint = self.stint = Stint(call, below, step, self.thread_name)
        if below is None:
            self.history.roots.append(stint)
        elif below.children:
            below.children.append(stint)
        else:
            below.children = [stint]
        return stint

    def open_run(self, step: int, called_function: int | None) -> None:
        if self.running:
            self.close_run(step)
        stint = self.stint if called_function is None else self.open_call(called_function, step)
        if stint is None:
            raise ValueError("a step is in no call")
        self.running = stint
        stint.call.runs.append(step)
        self.history.run_starts.append(step)
        self.history.run_stints.append(stint)

    def close_run(self, step: int) -> None:
        if stint := self.running:
            stint.call.runs.append(step)
            stint.last, self.running = step - 1, None

    def leave(self, step: int, code: int, value: Value) -> None:
        self.close_run(step)
        stint: Any = self.stint
        if type(value) is list:
            self.check(value)
        below = self.stint = stint.below
        stint.exit, stint.result = code, value
        if below is None:
            _require(stint is not self.history.roots[0], "the script returns")
        elif stint.last < stint.first:  # A generator that was closed with no step to show.
            below.children.pop()
        else:
            below.last = stint.last

    def switch_thread(self, step: int, number: int, name: str) -> None:
        self.other_threads[self.thread] = self.stint
        self.thread, self.thread_name = number, "" + name if number else ""
        self.stint = self.other_threads.pop(number, None)

    def finish(self, step: int) -> None:
        self.close_run(step)
        missing = self.highest_reference
        _require(missing < len(self.objects), f"it refers to object {missing}, which is not there")
        for stint in (self.stint, *self.other_threads.values()):
            while stint and stint.below:
                if stint.last < stint.first:
                    stint.below.children.remove(stint)
                stint.below.last, stint = max(stint.below.last, stint.last), stint.below
        roots = self.history.roots
        roots[1:] = [stint for stint in roots[1:] if stint.last >= stint.first]
        for each in self.objects:
            each.cursor_edits = len(each.edits)
