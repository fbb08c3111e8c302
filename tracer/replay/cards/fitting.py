"""Fitting a table into a width, giving up as little as possible."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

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


@dataclass
class Column:
    """`forms` are ways to write the column, each with a cell a row, from fullest to narrowest."""

    heading: str
    forms: list[list[Cell]]
    is_variable: bool = True

    @property
    def cells(self) -> list[Cell]:
        return self.forms[0]

    def width(self, form: int = 0) -> int:
        lines = (line for cell in self.forms[form] for line in cell)
        return max(map(width_of, (self.heading, *lines)))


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
    numbers = Column("pass", [[[str(index + 1)] for index in indexes]], is_variable=False)
    room = width - numbers.width() - GAP
    inner = (
        []
        if table.run.settings.columns
        else [name for name in table.variables if name in table.loop.inner_names]
    )
    columns = [
        _variable_column(printable(name), [row.change_of(name) for row in passes], room)
        for name in table.variables
        if name not in inner
    ]
    columns += _note_columns(passes, room)
    for count in range(1, len(columns) + 1):
        if parts := _arrange(columns, count, room):
            break
    else:
        parts = [[Column(each.heading, each.forms[-1:], each.is_variable)] for each in columns]
    edges = zip([-1, *indexes], [*indexes, len(table)], strict=True)
    left_out = [after - before - 1 for before, after in edges]
    return FittedTable(
        passes, left_out, [[numbers, *part] for part in parts or [[]]], inner_remark(inner)
    )


def _arrange(columns: list[Column], count: int, room: int) -> list[list[Column]] | None:
    """Narrow the columns, greatest saving first, until they fit in `count` parts."""
    trial = [Column(each.heading, each.forms[:], each.is_variable) for each in columns]
    while True:
        parts: list[list[Column]] = [[]]
        for column in trial:
            if parts[-1] and sum(each.width() + GAP for each in parts[-1]) + column.width() > room:
                parts.append([])
            parts[-1].append(column)
        if len(parts) <= count and all(column.width() <= room for column in trial):
            return parts
        narrowable = [column for column in trial if len(column.forms) > 1]
        if not narrowable:
            return None
        del max(narrowable, key=lambda each: (each.width(), -each.width(1))).forms[0]


def _variable_column(heading: str, changes: list[VariableChange | None], room: int) -> Column:
    """Every value of each pass; or else the last, with its changes marked; or else just those."""

    def form(write: Callable[[VariableChange], Cell]) -> list[Cell]:
        return [write(change) if change else [UNCHANGED] for change in changes]

    def uniform(write: Callable[[VariableChange], Phrase | None]) -> list[Cell]:
        """Empty unless every cell can be written this way."""
        texts = [write(change) if change else UNCHANGED for change in changes]
        return [[text] for text in texts if text] if all(texts) else []

    def shortest(change: VariableChange, width: int) -> Cell:
        text = None if change.how == "edited" else latest(change, width, BRIEF_DIGITS)
        return [text] if text else brief(change, width)

    widest = min(_BRIEF_WIDTH, room)
    forms = [
        uniform(lambda change: progression(change, room, SUMMARY_DIGITS)),
        uniform(lambda change: progression(change, room, BRIEF_DIGITS)),
        uniform(lambda change: latest(change, room, BRIEF_DIGITS)),
        form(lambda change: brief(change, min(_BRIEF_WIDTH + 14, room))),
        form(lambda change: brief(change, widest)),
        form(lambda change: shortest(change, widest)),
        form(lambda change: shortest(change, min(widest, 20))),
    ]
    column = Column(heading, list(filter(None, forms)))
    narrowing = [0]
    for index in range(1, len(column.forms)):
        if column.width(index) < column.width(narrowing[-1]):
            narrowing.append(index)
    return Column(heading, [column.forms[index] for index in narrowing])


def _note_columns(passes: list[Pass], room: int) -> list[Column]:
    """A column for each test and inner loop, and one for calls, jumps and output."""
    widths = [min(width, room) for width in (2 * _NOTE_WIDTH, _NOTE_WIDTH, 28)]
    notes = [[row.notes(width) for row in passes] for width in widths]
    tests = dict.fromkeys(note.subject for row in notes[0] for note in row if note.kind == "test")
    columns = []
    for subject in tests:
        cells: list[Cell] = [
            [note.outcome for note in row if note.kind == "test" and note.subject == subject]
            for row in notes[0]
        ]
        heading: str = clip(subject, min(_TEST_HEADING_WIDTH, room))
        columns.append(
            Column(heading, [[cell or [UNCHANGED] for cell in cells]], is_variable=False)
        )
    forms: list[list[Cell]] = [
        [[str(note) for note in row if note.kind != "test"] for row in rows] for rows in notes
    ]
    if any(forms[0]):
        kinds = {note.kind for row in notes[0] for note in row} - {"test"}
        heading = "calls" if kinds == {"call"} else "output" if kinds == {"output"} else "also"
        columns.append(Column(heading, forms, is_variable=False))
    return columns
