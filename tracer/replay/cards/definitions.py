"""Imports and definitions in a row, which share a card."""

from collections.abc import Iterator
from functools import cached_property

from tracer.printable import printable
from tracer.replay.cards.kinds import Card
from tracer.replay.changes.variables import VariableChange
from tracer.replay.flow.run import Run
from tracer.replay.text.phrases import MORE
from tracer.replay.text.words import counted
from tracer.replay.values.instances import ClassValue
from tracer.trace.history import History, Stint

_DEFINING = ("import", "def", "class")
_NAMES_SHOWN, _LINES_SHOWN = 8, 6


def _defining_steps(history: History, stint: Stint, done: int, last: int) -> Iterator[int]:
    """A call's own steps after `done`, for as long as they only import or define."""
    while (step := history.next_own_step(stint.call, done)) and step <= last:
        if history.statement(step).kind not in _DEFINING or history.action(step).event != "run":
            return
        yield (done := step)


def definitions_after(run: Run, stint: Stint, done: int, last: int) -> "DefinitionsCard | None":
    """The card for those that come next, if they take more than one step."""
    steps = list(_defining_steps(run.history, stint, done, last))
    return DefinitionsCard(run, stint, done + 1, steps) if steps and steps[-1] > done + 1 else None


class DefinitionsCard(Card):
    """It holds the steps of class bodies, and of the script's own modules that are imported."""

    kind = "definitions"
    values_heading = "values imported"

    def __init__(self, run: Run, stint: Stint, first: int, steps: list[int]) -> None:
        super().__init__(run, stint, first, steps[-1], run.history.statement(steps[0]))
        self._steps = steps

    @cached_property
    def _names(self) -> dict[str, list[str]]:
        """By what was done to them, in order."""
        history, names = self.run.history, dict[str, dict[str, None]]()
        for step in self._steps:
            verb = "import" if history.statement(step).kind == "import" else "define"
            bound = (name for scope, name in history.bound_at(step) if scope is self.stint.call)
            names.setdefault(verb, {}).update(dict.fromkeys(map(printable, bound)))
        return {verb: list(each) for verb, each in names.items() if each}

    def title_within(self, value_width: int) -> str:
        parts = []
        for verb, names in self._names.items():
            shown = names if len(names) <= _NAMES_SHOWN else [*names[: _NAMES_SHOWN - 1], MORE]
            parts.append(f"{verb} {', '.join(shown)}")
        return "; ".join(parts) or self.run.summary(self.statement)

    @property
    def caption(self) -> str:
        return counted(self.last - self.first + 1, "step")

    @property
    def values(self) -> list[VariableChange]:
        """Only data: the title has named the rest."""
        return [
            change
            for change in super().values
            if change.last
            and change.last.kind not in ("code", "opaque")
            and not isinstance(change.last, ClassValue)
        ]

    @property
    def note(self) -> str:
        statements = map(self.run.history.statement, self._steps)
        return " ".join(filter(None, map(self.run.source(self.statement).note, statements)))

    @property
    def code_lines(self) -> dict[int, bool]:
        """The first line of each statement, if there are few."""
        lines = dict.fromkeys((self.run.history.statement(at).line for at in self._steps), True)
        return lines if len(lines) <= _LINES_SHOWN else {}
