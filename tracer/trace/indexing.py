"""One pass over a log, which checks every record and builds the History.

Anything inconsistent raises here, so that no later lookup can fail.
"""

from typing import Any

from tracer.trace import records
from tracer.trace.checks import as_text, check_tables, require
from tracer.trace.contents import ABSENT, Absent, Edit, Stored
from tracer.trace.editing import Editor
from tracer.trace.format import Function, Recording, Statement
from tracer.trace.history import Call, History, Output, Stint
from tracer.trace.records import APPEND, PUT, REMOVE, REMOVE_FIELD, RETURN, SET, SET_FIELD, SPLICE


def index(recording: Recording) -> History:
    if not recording.functions:  # The child died before the script began.
        recording.statements.append(Statement(0, "module", 1, 0, 1, 0))
        recording.functions.append(Function("__main__", "module", len(recording.statements) - 1, 0))
    check_tables(recording)
    indexer = _Indexer(recording)
    indexer.read_log()
    return indexer.history


class _Indexer:
    """Follows the log's calls and threads, and hands the records about objects to an Editor."""

    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self.history = History(recording)
        self.editor = Editor(self.history)
        self.stint: Stint | None = None
        self.thread, self.thread_name = 0, ""
        self.other_threads: dict[int, Stint | None] = {}
        self.running: Stint | None = None
        """The stint whose run of steps is open."""
        self.history.calls.append(Call(recording.functions[0]))
        self.push(self.history.calls[0], 1)

    def read_log(self) -> None:
        history, log, objects = self.history, self.history.log, self.history.objects
        actions = self.recording.actions
        sizes = [1 + len(action.binds) + (action.event == "raise") for action in actions]
        table = self.recording.functions
        functions = [None if each.function is None else table[each.function] for each in actions]
        note_position, note_edit = history.positions.append, history.edits.append
        steps_by_action, check = history.steps_by_action, self.editor.check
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
                if type(new) is list or type(old) is tuple or (number | key) < 0:
                    self.editor.set_item(step, number, key, new)
                    continue
                edit = Edit(step, number, SET, key, old, new)
                if old == new and type(old) is type(new):
                    history.idle_edits.append(edit)
                    continue
                if not target.until_checkpoint:
                    self.editor.begin_edits(target)
                target.until_checkpoint -= 1
                target.cursor.items[key] = new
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
        require(position == end, "its log ends in the middle of a record")
        self.finish(step)

    def _handlers(self) -> dict[int, tuple[Any, int]]:
        def leaving(code: int) -> Any:
            return lambda step, value=None: self.leave(step, code, value)

        return {
            records.NEW: (self.editor.new, 5),
            APPEND: (self.editor.append, 3),
            SPLICE: (self.editor.splice, 5),
            PUT: (self.editor.put, 4),
            REMOVE: (self.editor.remove, 3),
            SET_FIELD: (self.editor.set_field, 4),
            REMOVE_FIELD: (self.editor.remove_field, 3),
            records.RESET: (self.editor.reset, 5),
            records.BIND: (self.bind, 4),
            records.UNBIND: (self.bind, 3),
            records.OUTPUT: (self.output, 3),
            records.SIFT: (self.editor.sift, 5),
            records.TEXT: (self.editor.text, 7),
            records.RESUME: (self.resume, 2),
            records.THREAD: (self.switch_thread, 3),
            records.YIELD: (leaving(records.YIELD), 2),
            records.AWAIT: (leaving(records.AWAIT), 1),
            records.UNWIND: (leaving(records.UNWIND), 1),
        }

    def bind(self, step: int, number: int, name: str, value: Stored | Absent = ABSENT) -> None:
        call = self.history.calls[number]
        if type(value) is list:
            self.editor.check(value)
        call.bound_by_record = call.bound_by_record or {}
        call.bound_by_record.setdefault(as_text(name), {})[step] = value
        self.history.bound_by_record.setdefault(step, []).append((call, name))

    def output(self, step: int, stream: int, text: str) -> None:
        require(stream in (0, 1, 2), "output to no known stream")
        self.history.outputs.append(Output(step, stream, as_text(text)))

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

    def open_run(self, step: int, called: Function | None) -> None:
        """Start a run of steps, in a new call of a function or else in the running one."""
        history, stint = self.history, self.running
        if stint:
            stint.call.runs.append(step)
            stint.last = step - 1
        if called is None:
            stint = self.stint
        else:
            calls = history.calls
            calls.append(Call(called))
            # A module that is reloaded keeps its variables where they were.
            module = calls[called.module]
            stint = self.push(module if called.kind == "module" else calls[-1], step)
        if stint is None:
            raise ValueError("a step is in no call")
        self.running = stint
        stint.call.runs.append(step)
        history.run_starts.append(step)
        history.run_stints.append(stint)

    def close_run(self, step: int) -> None:
        if stint := self.running:
            stint.call.runs.append(step)
            stint.last, self.running = step - 1, None

    def leave(self, step: int, code: int, value: Stored) -> None:
        self.close_run(step)
        stint: Any = self.stint
        if type(value) is list:
            self.editor.check(value)
        below = self.stint = stint.below
        stint.exit, stint.result = code, value
        if below is None:
            require(stint is not self.history.roots[0], "the script returns")
        elif stint.last < stint.first:  # A generator that was closed with no step to show.
            below.children.pop()
        else:
            below.last = stint.last

    def switch_thread(self, step: int, number: int, name: str) -> None:
        self.other_threads[self.thread] = self.stint
        self.thread, self.thread_name = number, as_text(name) if number else ""
        self.stint = self.other_threads.pop(number, None)

    def finish(self, step: int) -> None:
        self.close_run(step)
        self.editor.finish()
        for stint in (self.stint, *self.other_threads.values()):
            while stint and stint.below:
                if stint.last < stint.first:
                    stint.below.children.remove(stint)
                stint.below.last, stint = max(stint.below.last, stint.last), stint.below
        roots = self.history.roots
        roots[1:] = [stint for stint in roots[1:] if stint.last >= stint.first]
