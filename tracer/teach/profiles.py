"""A run reduced to what a comparison needs: each variable's values, and each test's ways."""

import keyword
import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from tracer.replay.data import as_data
from tracer.replay.differences import elements_of
from tracer.replay.places import names_by_object, paths_to
from tracer.replay.run import Run
from tracer.replay.steps import exit_at
from tracer.replay.text import Writer
from tracer.trace.history import Call
from tracer.trace.objects import ABSENT, Edit, Value
from tracer.trace.records import RETURN, YIELD

RESULT = "the result"
_TOKEN = re.compile(r"\"[^\"]*\"|'[^']*'|\d[\w.]*|\w+|[^\w\s]")

Variable = tuple[str, str]
"""The function's name (empty for a global), and the variable's own or RESULT."""


class Assignment(NamedTuple):
    step: int
    statement: int
    value: Any
    """Hashable, and equal for values that are the same but for rounding, or list against tuple."""
    call: Call


def _frozen(data: Any) -> Any:
    kind = type(data)
    if kind is list or kind is tuple:
        return tuple([each if type(each) is int else _frozen(each) for each in data])
    if kind is float:
        return "nan" if data != data else float(f"{data:.9g}") if abs(data) > 1e-12 else 0
    return frozenset((key, _frozen(each)) for key, each in data.items()) if kind is dict else data


@dataclass
class Profile:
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
        edits: dict[int, list[Edit]] = defaultdict(list)
        for edit in history.edits + history.idle_edits:
            edits[edit[0]].append(edit)
        for step in range(1, len(history) + 1):
            action, stint = history.action(step), history.stint(step)
            if action.event in ("true", "false"):
                self.tests[action.statement].append((step, action.event == "true"))
            for scope, name in history.bound_at(step):
                self._note(scope, name, step, history.value(scope, name, step))
            if step in edits:
                self._note_edits(step, edits[step])
            if (
                stint.exit in (RETURN, YIELD)
                and stint.result is not None
                and exit_at(history, step)
            ):
                self._note(stint.call, RESULT, step, stint.result)

    def _note(self, scope: Call, name: str, step: int, value: Value) -> None:
        if value is not ABSENT and not self.run.is_code(value, step):
            self._add(scope, name, step, self._freeze(value, step))

    def _add(self, scope: Call, name: str, step: int, frozen: Any) -> None:
        variable = "" if scope.function.kind == "module" else scope.function.name, name
        statement = self.run.history.action(step).statement
        self.assignments[variable].append(Assignment(step, statement, frozen, scope))
        self.targets[statement][variable] = None

    def _freeze(self, value: Value, step: int) -> Any:
        if type(value) is not list:
            return _frozen(value)
        data = as_data(self.run.history, value, step, self.most_items, anonymous=True)
        return (
            Writer(self.run.history, step, 9).text(value, 2 * self.most_items)
            if data is ABSENT
            else _frozen(data)
        )

    def _note_edits(self, step: int, edits: list[Edit]) -> None:
        history = self.run.history
        call = history.stint(step).call
        variables = history.visible(step)
        names, reached = names_by_object(variables), dict[str, list[tuple[Edit, str]]]()
        for edit in edits:
            for name, path in paths_to(history, edit[1], step, names):
                reached.setdefault(name, []).append((edit, path))
        bound = history.action(step).binds
        for name, found in reached.items():
            if name in bound:
                continue
            scope = next(each for each in history.scopes(call) if name in history.bindings(each))
            data = as_data(history, variables[name], step, self.most_items, anonymous=True)
            if data is ABSENT:  # A large value is known by what was written into it.
                elements = (
                    each for edit, path in found for each in elements_of(history, edit, path)
                )
                data = [
                    (each.label, self._freeze(*each.new) if each.new.value is not ABSENT else "")
                    for each in elements
                ]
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

    def values(self, variable: Variable) -> list[Any]:
        """Without repeats in a row."""
        every = [assignment.value for assignment in self.assignments[variable]]
        return [value for at, value in enumerate(every) if not at or value != every[at - 1]]
