"""A recording, indexed so that any step's state is a few binary searches away."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple

from msgspec import Struct

from tracer.trace.contents import ABSENT, Absent, Edit, Stored
from tracer.trace.format import Action, Function, Recording, Statement
from tracer.trace.objects import ObjectHistory, edits_between, step_of

STDIN, STDOUT, STDERR = 0, 1, 2
_SMALL_CALL = 300
_RECENT_TEXTS = 8
_RUNS_SEARCHED = 2000
_NO_CHILDREN: list["Stint"] = []
"""Shared by the calls that make none, which are most."""


class Output(Struct, gc=False):
    """Text that a step printed, or read from standard input."""

    step: int
    stream: int
    text: str


class TextEdit(NamedTuple):
    """How a long string was made from an earlier one: `before + source[start:stop] + after`."""

    source: int
    start: int
    stop: int
    before: str
    after: str


class Stint:
    """A call from its start, or from where it resumes, until it returns or pauses."""

    __slots__ = ("below", "call", "children", "depth", "exit", "first", "last", "result", "thread")

    def __init__(self, call: "Call", below: "Stint | None", first: int, thread: str) -> None:
        self.call, self.below, self.first, self.thread = call, below, first, thread
        self.depth: int = below.depth + 1 if below else 0
        self.children = _NO_CHILDREN
        self.last = first - 1
        """Its last step, or that of a call that it made."""
        self.exit = 0
        """The code of the record that ended it, if any did."""
        self.result: Stored = None

    def stack(self) -> Iterator["Stint"]:
        """This one, then those beneath it."""
        stint: Stint | None = self
        while stint:
            yield stint
            stint = stint.below


class Call:
    """One call of a function, or the run of a module or a class body. It has the variables."""

    __slots__ = ("bound_by_record", "function", "lookups", "runs")

    def __init__(self, function: Function) -> None:
        self.function = function
        self.runs: list[int] = []
        """Where each unbroken run of its own steps starts, and where it stops."""
        self.bound_by_record: dict[str, dict[int, Stored | Absent]] | None = None
        self.lookups: tuple[dict[int, list[int]], dict[str, list[int]]] | None = None


class History:
    """Steps count from 1. The state at step 0 is that before the first."""

    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self.log: list[Any] = recording.log
        self.positions = [0]
        """Where each step's record is in the log."""
        self.steps_by_action: list[list[int]] = [[] for _ in recording.actions]
        self.run_starts: list[int] = []
        self.run_stints: list[Stint] = []
        self.calls: list[Call] = []
        self.roots: list[Stint] = []
        """The script's own stint, then those with which other threads begin."""
        self.objects: list[ObjectHistory] = []
        self.texts: dict[int, TextEdit] = {}
        self.edits: list[Edit] = []
        self.idle_edits: list[Edit] = []
        """Assignments to elements of the values that they already had."""
        self.bound_by_record: dict[int, list[tuple[Call, str]]] = {}
        self.outputs: list[Output] = []
        self.text_lengths: dict[int, int] = {}
        self.has_large_values = False
        self._recent_texts: dict[int, str] = {}

    def __len__(self) -> int:
        return len(self.positions) - 1

    def action(self, step: int) -> Action:
        index: int = self.log[self.positions[step]]
        return self.recording.actions[index]

    def action_index(self, step: int) -> int:
        index: int = self.log[self.positions[step]]
        return index

    def statement(self, step: int) -> Statement:
        return self.recording.statements[self.action(step).statement]

    def exception(self, step: int) -> str:
        return str(self.log[self.positions[step] + 1 + len(self.action(step).binds)])

    def exception_name(self, step: int) -> str:
        return self.exception(step).partition(":")[0]

    def stint(self, step: int) -> Stint:
        return self.run_stints[bisect_right(self.run_starts, step) - 1] if step else self.roots[0]

    def scopes(self, call: Call) -> list[Call]:
        """Where the call's names are looked up: its own variables, then its module's."""
        module = self.calls[call.function.module]
        return [module] if call.function.kind == "module" else [call, module]

    def next_own_step(self, call: Call, after: int) -> int | None:
        place = bisect_right(call.runs, after + 1)
        if place % 2:
            return after + 1
        return call.runs[place] if place < len(call.runs) else None

    def previous_own_step(self, call: Call, before: int) -> int | None:
        place = bisect_right(call.runs, before - 1)
        if place % 2:
            return before - 1
        return call.runs[place - 1] - 1 if place else None

    def own_steps_by_action(self, call: Call) -> dict[int, list[int]]:
        return self._lookups(call)[0]

    def bindings(self, scope: Call) -> dict[str, list[int]]:
        """For each name, in order of first appearance: the steps that bind or unbind it."""
        return (scope.lookups or self._lookups(scope))[1]

    def _lookups(self, call: Call) -> tuple[dict[int, list[int]], dict[str, list[int]]]:
        if call.lookups is None:
            by_action = self._group_by_action(call)
            parts: dict[str, list[list[int]]] = {}
            for action, steps in by_action.items():
                for name in self.recording.actions[action].binds:
                    parts.setdefault(name, []).append(steps)
            for name, bound in (call.bound_by_record or {}).items():
                parts.setdefault(name, []).append(list(bound))
            merged = {
                name: lists[0] if len(lists) == 1 else sorted(chain(*lists))
                for name, lists in parts.items()
            }
            call.lookups = by_action, dict(sorted(merged.items(), key=lambda pair: pair[1][0]))
        return call.lookups

    def _group_by_action(self, call: Call) -> dict[int, list[int]]:
        runs, groups = call.runs, dict[int, list[int]]()
        size = sum(runs[1::2]) - sum(runs[::2])
        if size > _SMALL_CALL:
            # Unless the function overlaps itself, its steps in this range are this call's.
            for action, steps in enumerate(self.steps_by_action):
                within = steps[bisect_left(steps, runs[0]) : bisect_left(steps, runs[-1])]
                if within and self.stint(within[0]).call.function is call.function:
                    groups[action] = within
            if sum(map(len, groups.values())) == size:
                return groups
            groups = {}
        log, positions = self.log, self.positions
        for step in chain(*map(range, runs[::2], runs[1::2])):
            groups.setdefault(log[positions[step]], []).append(step)
        return groups

    def value(self, scope: Call, name: str, step: int) -> Stored | Absent:
        """A variable's value after a step, or ABSENT."""
        steps = self.bindings(scope).get(name, ())
        place = bisect_right(steps, step)
        return self._bound(scope, name, steps[place - 1]) if place else ABSENT

    def _bound(self, scope: Call, name: str, step: int) -> Stored | Absent:
        by_record = scope.bound_by_record and scope.bound_by_record.get(name)
        if by_record and step in by_record and not self._step_binds(scope, name, step):
            return by_record[step]
        stored: Stored = self.log[self.positions[step] + 1 + self.action(step).binds.index(name)]
        return stored

    def _step_binds(self, scope: Call, name: str, step: int) -> bool:
        """A step's own bindings come after the records that belong to it."""
        return (
            step <= len(self) and name in self.action(step).binds and self.stint(step).call is scope
        )

    def variables(self, scope: Call, step: int) -> dict[str, Stored]:
        found = {}
        for name, steps in self.bindings(scope).items():
            if steps[0] > step:
                break
            value = self._bound(scope, name, steps[bisect_right(steps, step) - 1])
            if value is not ABSENT:
                found[name] = value
        return found

    def visible(self, step: int, call: Call | None = None) -> dict[str, Stored]:
        """Locals over globals."""
        found: dict[str, Stored] = {}
        for scope in reversed(self.scopes(call or self.stint(step).call)):
            found.update(self.variables(scope, step))
        return found

    def variables_named(self, call: Call, names: Iterable[str], step: int) -> dict[str, Stored]:
        """Those of the names that are visible."""
        found = {}
        for name in names:
            for scope in self.scopes(call):
                if (value := self.value(scope, name, step)) is not ABSENT:
                    found[name] = value
                    break
        return found

    def variable_names(self) -> set[str]:
        by_steps = {name for action in self.recording.actions for name in action.binds}
        return by_steps | {name for bound in self.bound_by_record.values() for _, name in bound}

    def bound_at(self, step: int) -> list[tuple[Call, str]]:
        """The variables that a step binds or unbinds, of whichever call."""
        call = self.stint(step).call
        own = [(call, name) for name in self.action(step).binds]
        others = self.bound_by_record.get(step)
        return list(dict.fromkeys(own + others)) if others else own

    def string(self, number: int) -> str:
        """A `str` object, rebuilt from the edits that made it."""
        chain_of_edits, known, recent = [], number, self._recent_texts
        while known in self.texts and known not in recent:
            chain_of_edits.append(self.texts[known])
            known = self.texts[known].source
        text: str = recent[known] if known in recent else self.objects[known].first.items[0]
        for _, start, stop, before, after in reversed(chain_of_edits):
            text = text if stop - start == len(text) else text[start:stop]
            text = before + text if before else text
            text += after
        recent[number] = text
        if len(recent) > _RECENT_TEXTS:
            del recent[next(iter(recent))]
        return text

    def record_size(self, step: int) -> int:
        """How many items and characters the log has for this step."""
        records = self.log[self.positions[step - 1] : self.positions[step]]
        return sum(len(record) for record in records if type(record) in (list, str))

    def has_edits_between(self, before: int, last: int) -> bool:
        index = bisect_right(self.edits, before, key=step_of)
        return index < len(self.edits) and self.edits[index].step <= last

    def edited_between(self, before: int, last: int) -> dict[int, None]:
        """The objects edited after one step and up to another, in order of first edit."""
        span = edits_between(self.edits, before, last)
        return dict.fromkeys([edit.number for edit in self.edits[span.start : span.stop]])

    def idle_edits_at(self, step: int) -> list[Edit]:
        span = edits_between(self.idle_edits, step - 1, step)
        return self.idle_edits[span.start : span.stop]

    def outputs_between(self, before: int, last: int) -> range:
        """The indexes in `outputs`. What follows the last step counts as that step's."""
        stop = (
            len(self.outputs)
            if last >= len(self)
            else bisect_right(self.outputs, last, key=step_of)
        )
        return range(bisect_right(self.outputs, before, key=step_of), stop)

    def text_between(self, before: int, last: int, stream: int) -> str:
        span = self.outputs_between(before, last)
        pieces = self.outputs[span.start : span.stop]
        return "".join(piece.text for piece in pieces if piece.stream == stream)

    def printed(self) -> str:
        return self.text_between(0, len(self), STDOUT)

    def stack(self, step: int) -> Iterator[Stint]:
        return self.stint(step).stack()

    def deepest_step(self, before: int, last: int) -> int | None:
        """The start of the first of the deepest calls that some steps make, among their first."""
        start = bisect_right(self.run_starts, before)
        runs = range(start, min(bisect_right(self.run_starts, last), start + _RUNS_SEARCHED))
        deepest = max(runs, key=lambda index: self.run_stints[index].depth, default=None)
        return None if deepest is None else self.run_starts[deepest]

    def exit_at(self, step: int) -> int:
        """The code with which this step leaves its call, or 0."""
        stint = self.stint(step)
        following = self.next_own_step(stint.call, step) if stint.exit else None
        return stint.exit if following is None or following > stint.last else 0
