"""A run reduced to what a comparison needs: each variable's values, and each test's ways."""

import keyword
import re
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from tracer.replay.changes.elements import element_changes
from tracer.replay.changes.intervals import Interval
from tracer.replay.flow.run import Run
from tracer.replay.values.containers import Container
from tracer.replay.values.data import as_data
from tracer.replay.values.holders import names_by_identity, paths_to
from tracer.replay.values.scopes import is_code, returned, variable, visible_variables
from tracer.replay.values.value import Value, path_text
from tracer.replay.values.writing import text_of
from tracer.trace.contents import ABSENT
from tracer.trace.history import Call
from tracer.trace.records import RETURN, YIELD

RESULT = "the result"
_TOKEN = re.compile(r"\"[^\"]*\"|'[^']*'|\d[\w.]*|\w+|[^\w\s]")

Variable = tuple[str, str]
"""The function's name (empty for a global), and the variable's own or RESULT."""


class Assignment(NamedTuple):
    """A value that a variable took."""

    step: int
    statement: int
    value: Hashable
    """Equal for values that are the same but for rounding, or list against tuple."""
    call: Call


def _frozen(data: Any) -> Hashable:
    kind = type(data)
    if kind is list or kind is tuple:
        return tuple([each if type(each) is int else _frozen(each) for each in data])
    if kind is float:
        return "nan" if data != data else float(f"{data:.9g}") if abs(data) > 1e-12 else 0
    return frozenset((key, _frozen(each)) for key, each in data.items()) if kind is dict else data


@dataclass
class Profile:
    """One run, as the values that each variable took and the ways that each test went."""

    run: Run
    most_items: int
    """A value with more is known by its beginning, and by what is written into it."""
    assignments: dict[Variable, list[Assignment]] = field(default_factory=lambda: defaultdict(list))
    tests: dict[int, list[tuple[int, bool]]] = field(default_factory=lambda: defaultdict(list))
    """By statement: each step of it, and the way that it went."""
    targets: dict[int, dict[Variable, None]] = field(default_factory=lambda: defaultdict(dict))
    """By statement: the variables that it wrote."""

    def __post_init__(self) -> None:
        history = self.run.history
        written: dict[int, set[int]] = defaultdict(set)
        for edit in history.edits + history.idle_edits:
            written[edit.step].add(edit.number)
        for step in range(1, len(history) + 1):
            action, stint = history.action(step), history.stint(step)
            if action.event in ("true", "false"):
                self.tests[action.statement].append((step, action.event == "true"))
            for scope, name in history.bound_at(step):
                self._note(scope, name, step, variable(history, scope, name, step))
            if step in written:
                self._note_edits(step, written[step])
            if stint.result is not None and history.exit_at(step) in (RETURN, YIELD):
                self._note(stint.call, RESULT, step, returned(history, stint))

    def _note(self, scope: Call, name: str, step: int, value: Value | None) -> None:
        if value and not is_code(value):
            self._add(scope, name, step, self._freeze(value))

    def _add(self, scope: Call, name: str, step: int, frozen: Hashable) -> None:
        named = "" if scope.function.kind == "module" else scope.function.name, name
        statement = self.run.history.action(step).statement
        self.assignments[named].append(Assignment(step, statement, frozen, scope))
        self.targets[statement][named] = None

    def _freeze(self, value: Value | None) -> Hashable:
        data = as_data(value, self.most_items, anonymous=True)
        if data is not ABSENT:
            return _frozen(data)
        return str(text_of(value, 2 * self.most_items, 9)) if value else ""

    def _note_edits(self, step: int, edited: set[int]) -> None:
        history = self.run.history
        call, variables = history.stint(step).call, visible_variables(history, step)
        names, bound = names_by_identity(variables), history.action(step).binds
        ways = (
            way for identity in sorted(edited) for way in paths_to(history, identity, step, names)
        )
        for name in dict.fromkeys(way.name for way in ways if way.name not in bound):
            scope = next(each for each in history.scopes(call) if name in history.bindings(each))
            value = variables[name]
            data: object = as_data(value, self.most_items, anonymous=True)
            if data is ABSENT and isinstance(value, Container):
                # A large value is known by what was written into it.
                changes = element_changes(Interval(history, step - 1, step), value)
                data = [(path_text(each.path), self._freeze(each.new)) for each in changes]
            self._add(scope, name, step, _frozen(data))

    @cached_property
    def statements(self) -> list[int]:
        """Those that ran, in the order of the source."""
        recording = self.run.history.recording
        ran = {action.statement for action in recording.actions}
        spans = {index: recording.statements[index] for index in ran}
        return sorted(
            ran,
            key=lambda index: (spans[index].file, spans[index].line, spans[index].column, index),
        )

    @cached_property
    def shapes(self) -> list[str]:
        """Each of `statements` with its names and spacing taken out."""
        statements = self.run.history.recording.statements
        return [
            " ".join(
                "_"
                if token.isidentifier() and not keyword.iskeyword(token)
                else token.replace('"', "'")
                for token in _TOKEN.findall(self.run.summary(statements[index]))
            )
            for index in self.statements
        ]

    @cached_property
    def counters(self) -> set[Variable]:
        """The variables that a `for` binds."""
        statements = self.run.history.recording.statements
        return {
            each
            for index, written in self.targets.items()
            if statements[index].kind == "for"
            for each in written
        }

    def values(self, named: Variable) -> list[Hashable]:
        """Without repeats in a row."""
        every = [assignment.value for assignment in self.assignments[named]]
        return [value for at, value in enumerate(every) if not at or value != every[at - 1]]
