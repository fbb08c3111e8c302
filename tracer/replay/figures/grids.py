"""A 2-D list or array as a grid, with the cells that changed."""

from dataclasses import dataclass
from itertools import islice

from tracer.printable import printable
from tracer.replay.changes.elements import element_changes
from tracer.replay.changes.intervals import Interval
from tracer.replay.changes.likeness import likeness
from tracer.replay.changes.variables import VariableChange
from tracer.replay.changes.wording import progression
from tracer.replay.sequences import window
from tracer.replay.values.arrays import ArrayValue
from tracer.replay.values.containers import Container
from tracer.replay.values.linear import ListValue
from tracer.replay.values.notation import BRIEF_DIGITS
from tracer.replay.values.value import Index, Value, ValuePath
from tracer.replay.values.writing import text_of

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


def grid_of(
    interval: Interval, name: str, value: Value, most: tuple[int, int] = (12, 12), moment: str = ""
) -> Grid | None:
    """The value is from the end of the interval. None if it is no grid."""
    if not isinstance(value, Container) or not (size := _size_of(value)):
        return None
    changes = islice(element_changes(interval, value), _SEARCHED_CHANGES)
    paths = (each.path for each in changes if each.new)
    centre = max(map(_position, paths), default=(0, 0))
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
    texts = {at: text_of(cell, _CELL_WIDTH, BRIEF_DIGITS) for at, cell in has.items() if cell}
    cells: list[list[str]] = [[texts[row, column] for column in columns] for row in rows]
    return Grid(printable(name), size, rows, columns, cells, written, moment)


def grids_for(changes: list[VariableChange], moment: str = "") -> list[Grid]:
    """Grids of the edited variables that are too large to read well on a line."""
    grids: dict[int | None, Grid] = {}
    for change in changes:
        value = change.last
        if not change.elements or value is None or value.identity in grids:
            continue
        if not progression(change, _FITS_A_LINE, BRIEF_DIGITS, picks_out=False):
            grid = grid_of(change.interval, change.name, value, moment=moment)
            if grid and max(grid.size) > 2:
                grids[value.identity] = grid
    return list(grids.values())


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
