"""A 2-D list or array as a grid, with the cells that changed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from tracer.printable import printable
from tracer.replay.changes.elements import element_changes
from tracer.replay.changes.intervals import Interval
from tracer.replay.changes.likeness import likeness
from tracer.replay.changes.wording import progression
from tracer.replay.flow.evaluation import Access
from tracer.replay.flow.indexes import indexing_at
from tracer.replay.flow.run import Run
from tracer.replay.sequences import window
from tracer.replay.values.arrays import ArrayValue
from tracer.replay.values.containers import Container
from tracer.replay.values.linear import ListValue
from tracer.replay.values.notation import BRIEF_DIGITS
from tracer.replay.values.scopes import value_named
from tracer.replay.values.value import Index, Value, ValuePath
from tracer.replay.values.writing import text_of
from tracer.trace.format import Statement
from tracer.trace.history import Call

_CELL_WIDTH, _FITS_A_LINE = 9, 34
_SEARCHED_CHANGES = 2000
_SAMPLED_ROWS = 30

Position = tuple[int, int]


@dataclass(frozen=True)
class Grid:
    """A window on the value, around the cells that changed."""

    name: str
    size: tuple[int, int]
    rows: range
    columns: range
    cells: list[list[str]]
    written: set[Position]
    """The cells that changed, and those that a single step gave the value that they had."""
    moment: str = ""
    """When it is, if that is not the step of its card's values."""
    read: frozenset[Position] = frozenset()
    letters: tuple[dict[int, str], dict[int, str]] = ({}, {})
    """For the rows and for the columns, if they are indexed along a string."""


def grid_of(
    interval: Interval,
    name: str,
    value: Value,
    most: tuple[int, int] = (12, 12),
    accesses: Sequence[Access] = (),
) -> Grid | None:
    """The value is from the end of the interval. None if it is no grid."""
    if not isinstance(value, Container) or not (size := _size_of(value)):
        return None
    changes = islice(element_changes(interval, value), _SEARCHED_CHANGES)
    paths, read = (each.path for each in changes if each.new), _read_cells(value, size, accesses)
    centre = max(map(_position, paths), default=max(read, default=(0, 0)))
    rows, columns = (window(*each) for each in zip(centre, size, most, strict=True))
    if isinstance(value, ListValue) and any(_row_length(value.item(at)) != size[1] for at in rows):
        return None
    positions = [(row, column) for row in rows for column in columns]
    has = {position: _cell(value, position) for position in positions}
    earlier = value.at(interval.before)
    had = {position: _cell(earlier, position) for position in positions}
    written = {
        position for position in positions if _differs(interval, had[position], has[position])
    }
    if interval.last - interval.before == 1:
        written |= _idle_writes(value, rows, size[1]).intersection(positions)
    elif 2 * len(written) > len(positions):
        written = set()  # To mark most of the cells would say nothing, and hide their values.
    texts = {at: text_of(cell, _CELL_WIDTH, BRIEF_DIGITS) for at, cell in has.items() if cell}
    cells: list[list[str]] = [[texts[row, column] for column in columns] for row in rows]
    return Grid(printable(name), size, rows, columns, cells, written, read=frozenset(read))


def grids_for(
    run: Run, call: Call, interval: Interval, accesses: Sequence[Access]
) -> Iterator[Grid]:
    """Of the edited values that are too large to read well on a line, and those read by index."""
    changes = run.shown_changes(call, interval.before + 1, interval.last)
    edited = {
        each.name: each.last
        for each in changes
        if each.elements and not progression(each, _FITS_A_LINE, BRIEF_DIGITS, picks_out=False)
    }
    names = (each.name for each in accesses if each.is_computed)
    indexed = {name: value_named(run.history, call, name, interval.last) for name in names}
    shown: set[int | None] = set()
    for name, value in (edited | indexed).items():
        if value and value.identity not in shown:
            grid = grid_of(interval, name, value, accesses=accesses)
            if grid and (
                max(grid.size) > 2 if name in edited else grid.read and min(grid.size) > 2
            ):
                shown.add(value.identity)
                yield grid


def _read_cells(
    grid: Container, size: tuple[int, int], accesses: Sequence[Access]
) -> set[Position]:
    read, rows = set[Position](), dict[int | None, int]()
    for _, holder, key, is_read, _ in accesses:
        if holder.identity == grid.identity and (item := holder.item(key)):
            if isinstance(key, int):
                rows[item.identity] = key % size[0]
            elif isinstance(key, tuple) and is_read:
                read.add((key[0] % size[0], key[1] % size[1]))
    for _, holder, key, is_read, _ in accesses:
        if is_read and holder.identity in rows and isinstance(key, int):
            read.add((rows[holder.identity], key % size[1]))
    return read


def with_letters(grid: Grid, run: Run, call: Call, step: int, statement: Statement) -> Grid:
    """An axis gets the letters of a string that the code indexes by the same variable."""
    indexing = indexing_at(run.source(statement), statement.line)

    def letters(axis: int) -> dict[int, str]:
        """Only if exactly one string fits the axis."""
        offsets = indexing.along(grid.name, axis)
        named = ((value_named(run.history, call, name, step), by) for name, by in offsets)
        fitting = {
            (str(text.data), by)
            for text, by in named
            if text and text.kind == "text" and by <= 0 and text.size - by == grid.size[axis]
        }
        if len(fitting) != 1:
            return {}
        text, by = fitting.pop()
        shown = (at for at in (grid.rows, grid.columns)[axis] if at + by >= 0)
        return {at: repr(text[at + by])[1:-1] for at in shown}

    return replace(grid, letters=(letters(0), letters(1)))


def _size_of(value: Container) -> tuple[int, int] | None:
    if isinstance(value, ArrayValue):
        return (value.shape[0], value.shape[1]) if len(value.shape) == 2 and value.size else None
    if not isinstance(value, ListValue) or value.size < 2:
        return None
    sample = (*islice(value.items(), _SAMPLED_ROWS), value.item(-1))
    width, *others = set(map(_row_length, sample))
    return (value.size, width) if width > 1 and not others else None


def _row_length(row: Value | None) -> int:
    """0 for what is no flat list."""
    is_flat = isinstance(row, ListValue) and next(row.held_objects(3), None) is None
    return row.size if row and is_flat else 0


def _position(path: ValuePath) -> Position:
    indexes = [index for each in path if isinstance(each, Index) for index in each.position]
    row, column, *_ = *indexes, 0, 0
    return row, column


def _cell(grid: Value, position: Position) -> Value | None:
    if isinstance(grid, ArrayValue):
        return grid.item(position)
    row = grid.item(position[0])
    return row and row.item(position[1])


def _differs(interval: Interval, old: Value | None, new: Value | None) -> bool:
    return old is None or new is None or likeness(interval, old, new) == "different"


def _idle_writes(grid: Container, rows: range, width: int) -> set[Position]:
    edits = [edit for edit in grid.history.idle_edits_at(grid.step) if type(edit.place) is int]
    if isinstance(grid, ArrayValue):
        return {divmod(edit.place, width) for edit in edits if edit.number == grid.identity}
    held = {at: row.identity for at in rows if (row := grid.item(at))}
    return {(at, edit.place) for edit in edits for at in held if held[at] == edit.number}
