"""A loop as a table: a row a pass, and a column a changed variable."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Literal

from tracer.printable import printable
from tracer.replay.changes.intervals import Interval
from tracer.replay.changes.subjects import Subject
from tracer.replay.changes.variables import VariableChange, follow, unseen_change
from tracer.replay.changes.wording import one_line
from tracer.replay.flow.calls import by_call, call_line, ending_text, stints_between
from tracer.replay.flow.loops import Loop
from tracer.replay.flow.operands import written_in
from tracer.replay.flow.run import Run
from tracer.replay.sequences import window
from tracer.replay.text.phrases import phrase
from tracer.replay.text.words import counted
from tracer.replay.values.notation import BRIEF_DIGITS
from tracer.trace.records import RETURN

UNCHANGED = phrase("—", role="old")
MAX_ROWS = 20
"""So many fit a screen of 24 lines."""
_FIRST_ROWS, _LAST_ROWS, _RARE_ROWS = 5, 2, 4
_CALLS_IN_A_ROW = 2


def inner_remark(names: list[str]) -> str:
    """Stands for the variables of inner loops, whose own tables show them."""
    return printable(f"inner loops also change {', '.join(names)}") if names else ""


@dataclass(frozen=True)
class Note:
    """Something that a pass did besides changing variables."""

    kind: Literal["test", "jump", "call", "output"]
    subject: str
    outcome: str = ""
    operands: Callable[[], str] | None = None
    """For a test: its condition with the values written in, or nothing."""

    def explained(self) -> str:
        operands = self.operands() if self.operands else ""
        return f"{operands}: {self.outcome}" if operands else self.outcome

    def __str__(self) -> str:
        if self.kind == "test":
            return f"{self.subject}: {self.outcome}"
        return f"{self.subject} {self.outcome}" if self.outcome else self.subject


class Pass:
    """One pass of a loop, counted from 0: a row of its table."""

    def __init__(self, run: Run, loop: Loop, index: int) -> None:
        self.run, self.loop, self.index = run, loop, index
        self.first, self.last = loop.bounds(index)

    @cached_property
    def _interval(self) -> Interval:
        return Interval(self.run.history, self.first - 1, self.last)

    def change_of(self, subject: Subject) -> VariableChange | None:
        """None only if it is known to be unchanged."""
        change = follow(self._interval, subject)
        return unseen_change(self._interval, subject) if change is None or change.stays else change

    def notes(self, width: int = 100) -> list[Note]:
        outputs = self.run.outputs(self.first, self.last, max(width - 9, 12))
        printed = (Note("output", f"{stream} ←", text) for stream, text in outputs.items())
        notes, stint = [*self._ways(), *self._calls(width), *printed], self.loop.stint
        if stint.exit == RETURN and self.last == stint.last:
            notes.append(Note("jump", ending_text(self.run, stint, width - 8, BRIEF_DIGITS)))
        return notes

    def _ways(self) -> Iterator[Note]:
        """The tests, jumps and inner loops that stand directly in the loop's body."""
        recording, loop = self.run.history.recording, self.loop
        ran: dict[int, dict[str, tuple[int, int]]] = {}
        for index, steps, span in loop.occurrences(self.first, self.last):
            action = recording.actions[index]
            if recording.statements[action.statement].loop == loop.header:
                ran.setdefault(action.statement, {})[action.event] = steps[span.start], len(span)
        for number, events in sorted(ran.items(), key=lambda pair: min(pair[1].values())):
            statement = recording.statements[number]
            source = self.run.source(statement)
            if statement.kind in ("for", "while"):
                heading = source.summary(statement).removesuffix(":").partition(" in ")[0]
                passes = counted(events.get("true", (0, 0))[1], "pass")
                yield Note("test", heading if statement.kind == "for" else "while", passes)
            elif "true" in events or "false" in events:
                way = "yes" if "true" in events else "no"
                step = events["true" if "true" in events else "false"][0]
                operands = partial(written_in, self.run, step)
                yield Note("test", source.condition(statement), way, operands)
            elif statement.kind in ("break", "continue") and "run" in events:
                yield Note("jump", statement.kind)
            if "raise" in events:
                error = self.run.history.exception_name(events["raise"][0])
                yield Note("jump", "raises", printable(error))

    def _calls(self, width: int) -> Iterator[Note]:
        made = by_call(stints_between(self.loop.stint, self.first, self.last))
        shown = made if len(made) <= _CALLS_IN_A_ROW else made[: _CALLS_IN_A_ROW - 1]
        for stints in shown:
            yield Note("call", call_line(self.run, stints, width, BRIEF_DIGITS))
        if len(made) > len(shown):
            yield Note("call", f"and {counted(len(made) - len(shown), 'more call')}")


class Table:
    """All the passes of one run of a loop. Rows are made when they are asked for."""

    def __init__(self, run: Run, loop: Loop) -> None:
        self.run, self.loop = run, loop

    def __len__(self) -> int:
        return len(self.loop)

    def __getitem__(self, index: int) -> Pass:
        if not 0 <= index < len(self):
            raise IndexError(index)
        return Pass(self.run, self.loop, index)

    def __iter__(self) -> Iterator[Pass]:
        return map(self.__getitem__, range(len(self)))

    @property
    def heading(self) -> str:
        return f"all {counted(len(self), 'pass')}"

    def heading_inside(self, where: str) -> str:
        statement = self.loop.statement
        header = self.run.summary(statement).removesuffix(":")
        return f"inside {where}: {counted(len(self), 'pass')} of line {statement.line}, {header}"

    @cached_property
    def variables(self) -> dict[str, Subject]:
        """The columns' subjects, by name."""
        call, steps = self.loop.stint.call, (self.loop.first, self.loop.last)
        shown = self.run.shown_changes(call, *steps)
        changed = {each.name: each.subject for each in shown if not each.stays}
        if not self.run.settings.columns:
            return changed
        every = {
            each.name: each.subject for each in self.run.changes(call, *steps) if not each.stays
        }
        every |= changed
        return {name: every[name] for name in self.run.settings.columns if name in every} or changed

    @property
    def columns(self) -> list[str]:
        return ["pass", *map(printable, self.variables)]

    @property
    def rows(self) -> list[list[str]]:
        return [self.cells(row) for row in self]

    def cells(self, row: Pass) -> list[str]:
        changes = map(row.change_of, self.variables.values())
        texts = (one_line(each, picks_out=False) if each else UNCHANGED for each in changes)
        return [str(row.index + 1), *map(str, texts)]

    def telling_passes(self, most: int = MAX_ROWS) -> list[int]:
        """All of a short loop. Of a long one: the first, the last and the rare ones."""
        size = len(self)
        if size <= most:
            return list(range(size))
        ends = {*range(_FIRST_ROWS), *range(size - _LAST_ROWS, size)}
        rare = [index for index in self.loop.rare_passes if index not in ends]
        return sorted({*ends, *rare[:_RARE_ROWS]})

    def passes_around(self, index: int, most: int) -> list[int]:
        return list(window(index, len(self), most))
