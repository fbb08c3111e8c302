"""A loop as a table: a row a pass, and a column a changed variable."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter

from tracer.replay.changes import VariableChange, possible_change
from tracer.replay.loops import Loop
from tracer.replay.run import Run
from tracer.replay.steps import output_between
from tracer.replay.text import BRIEF_DIGITS, clip, counted, visible
from tracer.replay.unseen import has_large_values, holds_large_value
from tracer.trace.history import Stint

UNCHANGED = "—"
MAX_ROWS = 12
_FIRST_ROWS, _LAST_ROWS, _RARE_ROWS = 5, 2, 4
_CALLS_IN_A_ROW = 2
_STREAM_NAMES = ("stdin", "stdout", "stderr")


def window(centre: int, size: int, most: int) -> range:
    """At most `most` indexes below `size`, centred on one as far as the ends allow."""
    start = min(max(centre - most // 2, 0), max(size - most, 0))
    return range(start, min(start + most, size))


def calls_between(stint: Stint, first: int, last: int) -> range:
    """The indexes of the calls that `stint` made between two steps."""
    start = attrgetter("first")
    return range(
        bisect_left(stint.children, first, key=start), bisect_right(stint.children, last, key=start)
    )


def outputs(run: Run, first: int, last: int, limit: int) -> list[tuple[str, str]]:
    """What was printed and typed between two steps: each stream's name, and its text on a line."""
    history = run.history
    span = history.outputs_between(first - 1, last)
    if len(span) > limit:
        last = history.outputs[span.start + limit][0]
    found = []
    for stream in (1, 2, 0) if span else ():
        if text := output_between(history, first - 1, last, (stream,)):
            line = text[: limit + 2].removesuffix("\n").replace("\n", " ⏎ ") or "⏎"
            found.append((_STREAM_NAMES[stream], clip(visible(line.expandtabs(4)), limit)))
    return found


def inner_remark(names: list[str]) -> str:
    """Stands for the variables of inner loops, whose own tables show them."""
    return visible(f"inner loops also change {', '.join(names)}") if names else ""


@dataclass(frozen=True)
class Note:
    """Something that a pass did besides changing variables."""

    kind: str
    subject: str
    outcome: str

    def __str__(self) -> str:
        return (
            f"{self.subject} {self.outcome}".strip()
            if self.kind != "test"
            else (f"{self.subject}: {self.outcome}")
        )


class Pass:
    def __init__(self, run: Run, loop: Loop, index: int) -> None:
        self.run, self.loop, self.index = run, loop, index
        self.first, self.last = loop.bounds(index)

    @cached_property
    def assignments(self) -> list[VariableChange]:
        return self.run.changes(self.loop.stint.call, self.first, self.last)

    @cached_property
    def changes(self) -> dict[str, VariableChange]:
        changes = {change.name: change for change in self.assignments if not change.stays}
        history = self.run.history
        if has_large_values(history):
            for name, value in self.run.data_at(self.last, self.loop.stint.call).items():
                if name not in changes and holds_large_value(history, value, self.last):
                    changes[name] = possible_change(history, name, value, self.first - 1, self.last)
        return changes

    def notes(self, width: int = 100) -> list[Note]:
        return [*self._ways(), *self._calls(width)] + [
            Note("output", f"{stream} ←", text)
            for stream, text in outputs(self.run, self.first, self.last, max(width - 9, 12))
        ]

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
                yield Note("test", source.condition(statement), way)
            elif statement.kind in ("break", "continue", "return") and "run" in events:
                yield Note("jump", statement.kind, "")
            if "raise" in events:
                error = self.run.history.exception(events["raise"][0]).partition(":")[0]
                yield Note("jump", "raises", visible(error))

    def _calls(self, width: int) -> Iterator[Note]:
        stint = self.loop.stint
        made = calls_between(stint, self.first, self.last)
        shown = made if len(made) <= _CALLS_IN_A_ROW else made[: _CALLS_IN_A_ROW - 1]
        for index in shown:
            yield Note("call", self.run.call_line(stint.children[index], width, BRIEF_DIGITS), "")
        if len(made) > len(shown):
            yield Note("call", f"and {counted(len(made) - len(shown), 'more call')}", "")


class Table:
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
    def variables(self) -> list[str]:
        loop = self.loop
        changes = self.run.changes(loop.stint.call, loop.first, loop.last)
        changed = [change.name for change in changes if not change.stays]
        return [name for name in self.run.settings.columns if name in changed] or changed

    @property
    def columns(self) -> list[str]:
        return ["pass", *map(visible, self.variables)]

    @property
    def rows(self) -> list[list[str]]:
        return [self.cells(row) for row in self]

    def cells(self, row: Pass) -> list[str]:
        changes = (row.changes.get(name) for name in self.variables)
        return [str(row.index + 1), *(each.line() if each else UNCHANGED for each in changes)]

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
