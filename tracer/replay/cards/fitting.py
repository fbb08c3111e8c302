"""Fitting a table into a width, giving up as little as possible."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter

from tracer.printable import printable
from tracer.replay.cards.tables import UNCHANGED, Pass, Table, inner_remark
from tracer.replay.changes.variables import VariableChange
from tracer.replay.changes.wording import brief, latest, progression
from tracer.replay.text.phrases import MORE, Phrase, clip, width_of
from tracer.replay.text.words import counted
from tracer.replay.values.notation import BRIEF_DIGITS, SUMMARY_DIGITS

GAP = 2
_BRIEF_WIDTH = 34
_NOTE_WIDTH = 44
_TEST_HEADING_WIDTH = 22

Cell = Sequence[str]
"""Its lines."""


class Column:
    """A heading, and a cell for each row. `narrower` has other ways to write those cells."""

    def __init__(
        self, heading: str, cells: list[Cell], narrower: Iterator[list[Cell]], is_variable: bool
    ) -> None:
        self.heading, self.cells, self.is_variable = heading, cells, is_variable
        self.width = max(map(width_of, (heading, *(line for cell in cells for line in cell))))
        self._forms = narrower

    @cached_property
    def narrowed(self) -> "Column | None":
        """The next form that saves any room."""
        columns = (
            Column(self.heading, cells, self._forms, self.is_variable) for cells in self._forms
        )
        return next((column for column in columns if column.width < self.width), None)

    @property
    def narrowest(self) -> "Column":
        return self.narrowed.narrowest if self.narrowed else self


def _column(heading: str, forms: Iterable[list[Cell]], is_variable: bool = False) -> Column:
    """The forms go from fullest to narrowest, and each is made only if it is needed."""
    remaining = filter(None, forms)
    return Column(heading, next(remaining), remaining, is_variable)


@dataclass
class FittedTable:
    """`parts` stand one above the other, if the columns do not all fit side by side."""

    passes: list[Pass]
    left_out: list[int]
    """How many passes are left out before each row, and after the last."""
    parts: list[list[Column]]
    footnote: str

    def gap_text(self, row: int) -> str:
        return (
            f"{MORE} {counted(self.left_out[row], 'pass')} left out" if self.left_out[row] else ""
        )


def fit(table: Table, indexes: list[int], width: int) -> FittedTable:
    passes = [table[index] for index in indexes]
    numbers = _column("pass", [[[str(index + 1)] for index in indexes]])
    room = width - numbers.width - GAP
    inner = (
        []
        if table.run.settings.columns
        else [name for name in table.variables if name in table.loop.inner_names]
    )
    columns = [
        _column(printable(name), _forms([row.change_of(name) for row in passes], room), True)
        for name in table.variables
        if name not in inner
    ]
    columns += _note_columns(passes, room)
    for count in range(1, len(columns) + 1):
        if parts := _arrange(columns, count, room):
            break
    else:
        parts = [[each.narrowest] for each in columns]
    edges = zip([-1, *indexes], [*indexes, len(table)], strict=True)
    left_out = [after - before - 1 for before, after in edges]
    return FittedTable(
        passes, left_out, [[numbers, *part] for part in parts or [[]]], inner_remark(inner)
    )


def _arrange(columns: list[Column], count: int, room: int) -> list[list[Column]] | None:
    """Narrow the columns, widest first, until they fit in `count` parts."""
    trial = columns[:]
    while True:
        parts: list[list[Column]] = [[]]
        for column in trial:
            if parts[-1] and sum(each.width + GAP for each in parts[-1]) + column.width > room:
                parts.append([])
            parts[-1].append(column)
        if len(parts) <= count and all(column.width <= room for column in trial):
            return parts
        by_width = sorted(trial, key=attrgetter("width"), reverse=True)
        widest = next((column for column in by_width if column.narrowed), None)
        if widest is None or widest.narrowed is None:
            return None
        trial[trial.index(widest)] = widest.narrowed


def _forms(changes: list[VariableChange | None], room: int) -> Iterator[list[Cell]]:
    """Every value of each pass; or else the last, with its changes marked; or else just those."""

    def form(write: Callable[[VariableChange], Cell]) -> list[Cell]:
        return [write(change) if change else [UNCHANGED] for change in changes]

    def uniform(write: Callable[[VariableChange], Phrase | None]) -> list[Cell]:
        """Empty unless every cell can be written this way."""
        cells: list[Cell] = []
        for change in changes:
            if (text := write(change) if change else UNCHANGED) is None:
                return []
            cells.append([text])
        return cells

    def shortest(change: VariableChange, width: int) -> Cell:
        text = None if change.how == "edited" else latest(change, width, BRIEF_DIGITS)
        return [text] if text else brief(change, width)

    widest = min(_BRIEF_WIDTH, room)
    yield uniform(lambda change: progression(change, room, SUMMARY_DIGITS))
    yield uniform(lambda change: progression(change, room, BRIEF_DIGITS))
    yield uniform(lambda change: latest(change, room, BRIEF_DIGITS))
    yield form(lambda change: brief(change, min(_BRIEF_WIDTH + 14, room)))
    yield form(lambda change: brief(change, widest))
    yield form(lambda change: shortest(change, widest))
    yield form(lambda change: shortest(change, min(widest, 20)))


def _note_columns(passes: list[Pass], room: int) -> list[Column]:
    """A column for each test and inner loop, and one for calls, jumps and output."""
    widths = [min(width, room) for width in (2 * _NOTE_WIDTH, _NOTE_WIDTH, 28)]
    notes = [row.notes(widths[0]) for row in passes]
    columns = []
    for subject in dict.fromkeys(n.subject for row in notes for n in row if n.kind == "test"):
        outcomes = (
            [n.outcome for n in row if (n.kind, n.subject) == ("test", subject)] for row in notes
        )
        heading = clip(subject, min(_TEST_HEADING_WIDTH, room))
        columns.append(_column(heading, [[cell or [UNCHANGED] for cell in outcomes]]))

    def others(width: int) -> list[Cell]:
        rows = notes if width == widths[0] else (row.notes(width) for row in passes)
        return [[str(note) for note in row if note.kind != "test"] for row in rows]

    if kinds := {note.kind for row in notes for note in row} - {"test"}:
        title = "calls" if kinds == {"call"} else "output" if kinds == {"output"} else "also"
        columns.append(_column(title, map(others, widths)))
    return columns
