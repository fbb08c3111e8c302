"""Fitting a table into a width, giving up as little as possible."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from tracer.printable import printable
from tracer.replay.cards.tables import UNCHANGED, Note, Pass, Table, inner_remark
from tracer.replay.changes.variables import VariableChange
from tracer.replay.changes.wording import brief, latest, progression
from tracer.replay.text.phrases import MORE, Phrase, clip, width_of
from tracer.replay.text.words import counted
from tracer.replay.values.notation import BRIEF_DIGITS, SUMMARY_DIGITS

GAP = 2
_BRIEF_WIDTH = 34
_NOTE_WIDTH = 44
_TEST_HEADING_WIDTHS = 44, 22, 13

Cell = Sequence[str]
"""Its lines."""


class _Form(NamedTuple):
    """One way to write a column."""

    cells: list[Cell]
    is_partial: bool = False
    """It shows only parts of the values, so every other column gives up its room first."""
    heading: str = ""


class Column:
    """A heading, and a cell for each row. `narrower` has other ways to write them."""

    def __init__(
        self, heading: str, form: _Form, narrower: Iterator[_Form], is_variable: bool
    ) -> None:
        self.heading, self.cells = form.heading or heading, form.cells
        self.is_partial, self.is_variable, self._forms = form.is_partial, is_variable, narrower
        lines = (line for cell in self.cells for line in cell)
        self.width = max(map(width_of, (self.heading, *lines)))

    @cached_property
    def narrowed(self) -> "Column | None":
        """The next form that saves any room."""
        columns = (
            Column(self.heading, form, self._forms, self.is_variable) for form in self._forms
        )
        return next((column for column in columns if column.width < self.width), None)

    def forms(self) -> Iterator["Column"]:
        """From this one to the narrowest."""
        column: Column | None = self
        while column:
            yield column
            column = column.narrowed


def _column(heading: str, forms: Iterable[_Form], is_variable: bool = False) -> Column:
    """The forms go from fullest to narrowest, and each is made only if it is needed."""
    remaining = (form for form in forms if form.cells)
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
    numbers = _column("pass", [_Form([[str(index + 1)] for index in indexes])])
    room = width - numbers.width - GAP
    inner = (
        []
        if table.run.settings.columns
        else [name for name in table.variables if name in table.loop.inner_names]
    )
    columns = [
        _column(printable(name), _forms([row.change_of(subject) for row in passes], room), True)
        for name, subject in table.variables.items()
        if name not in inner
    ]
    columns += _note_columns(passes, room)
    for count in range(1, len(columns) + 1):
        if parts := _arrange(columns, count, room):
            break
    else:
        parts = [[*each.forms()][-1:] for each in columns]
    edges = zip([-1, *indexes], [*indexes, len(table)], strict=True)
    left_out = [after - before - 1 for before, after in edges]
    return FittedTable(
        passes, left_out, [[numbers, *part] for part in parts or [[]]], inner_remark(inner)
    )


def _arrange(columns: list[Column], count: int, room: int) -> list[list[Column]] | None:
    """Narrow the columns until they fit in `count` parts; then give back what room is over."""

    def in_parts(trial: list[Column]) -> list[list[Column]] | None:
        parts: list[list[Column]] = [[]]
        for column in trial:
            if parts[-1] and sum(each.width + GAP for each in parts[-1]) + column.width > room:
                parts.append([])
            parts[-1].append(column)
        return parts if len(parts) <= count and all(each.width <= room for each in trial) else None

    trial = columns[:]
    while not in_parts(trial):
        narrowable = [(at, each.narrowed) for at, each in enumerate(trial) if each.narrowed]
        if not narrowable:
            return None
        index, narrowed = min(narrowable, key=lambda at: (at[1].is_partial, -trial[at[0]].width))
        trial[index] = narrowed
    for index in sorted(range(len(trial)), key=lambda at: not trial[at].is_partial):
        forms = columns[index].forms()
        trial[index] = next(f for f in forms if in_parts([*trial[:index], f, *trial[index + 1 :]]))
    return in_parts(trial)


def _forms(changes: list[VariableChange | None], room: int) -> Iterator[_Form]:
    """Every value of each pass; or else the last, with its changes marked; or else just those."""

    def form(write: Callable[[VariableChange], Cell]) -> _Form:
        return _Form([write(each) if each else [UNCHANGED] for each in changes], is_partial=True)

    def uniform(write: Callable[[VariableChange], Phrase | None]) -> _Form:
        """Empty unless every cell can be written this way."""
        cells: list[Cell] = []
        for change in changes:
            if (text := write(change) if change else UNCHANGED) is None:
                return _Form([])
            cells.append([text])
        return _Form(cells)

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
    subjects = list(dict.fromkeys(n.subject for row in notes for n in row if n.kind == "test"))
    for subject in subjects:
        tests = [[n for n in row if (n.kind, n.subject) == ("test", subject)] for row in notes]
        columns.append(_column(subject, _test_forms(subject, subjects, tests, room)))

    def others(width: int) -> _Form:
        rows = notes if width == widths[0] else (row.notes(width) for row in passes)
        cells: list[Cell] = [[str(note) for note in row if note.kind != "test"] for row in rows]
        return _Form(cells, is_partial=width == widths[-1])

    if kinds := {note.kind for row in notes for note in row} - {"test"}:
        title = "calls" if kinds == {"call"} else "output" if kinds == {"output"} else "also"
        columns.append(_column(title, map(others, widths)))
    return columns


def _test_forms(
    subject: str, subjects: list[str], tests: list[list[Note]], room: int
) -> Iterator[_Form]:
    """With the operands' values, under ever shorter headings; or else just the way that it went."""

    def heading(width: int) -> str:
        """If another test begins alike, its end tells it apart."""
        text = clip(subject, min(width, room))
        if sum(clip(each, min(width, room)) == text for each in subjects) == 1:
            return text
        return clip(subject[::-1], min(width, room))[::-1]

    explained: list[Cell] = [[each.explained() for each in row] or [UNCHANGED] for row in tests]
    outcomes: list[Cell] = [[each.outcome for each in row] or [UNCHANGED] for row in tests]
    for width in _TEST_HEADING_WIDTHS:
        yield _Form(explained, heading=heading(width))
    for width in _TEST_HEADING_WIDTHS[1:]:
        yield _Form(outcomes, heading=heading(width))
