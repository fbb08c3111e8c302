"""Grids and plots: which numbers they show at a step. Drawing them is the renderers' work."""

from bisect import bisect_right
from dataclasses import dataclass, field
from math import isfinite
from typing import Any

from tracer.replay.changes import VariableChange
from tracer.replay.data import as_data
from tracer.replay.run import Run
from tracer.replay.tables import window
from tracer.replay.text import BRIEF_DIGITS, Writer, visible
from tracer.trace.format import Plot
from tracer.trace.history import Call, History
from tracer.trace.objects import ABSENT, Value, number_of
from tracer.trace.records import SET, SPLICE

MAX_POINTS = 400
_CELL_WIDTH = 9
_MARKED_EDITS = 2000


@dataclass(frozen=True)
class Grid:
    """A window on a 2-D list or array, around the cells that were written."""

    name: str
    size: tuple[int, int]
    rows: range
    columns: range
    cells: list[list[str]]
    written: set[tuple[int, int]]


def grid_of(
    history: History,
    name: str,
    value: Value,
    steps: tuple[int, int],
    most: tuple[int, int] = (12, 12),
) -> Grid | None:
    """The grid after the last of the steps, with what they wrote; None if the value is no grid."""
    first, last = steps
    if (number := number_of(value)) is None:
        return None
    contents = history.contents(number, last)
    items, shape = contents.items, contents.type.shape
    if len(shape) == 2 and items:
        size = shape[0], shape[1]
        written = {divmod(index, size[1]) for index in _written(history, number, first, last)}
    elif contents.type.base == "list" and len(items) > 1:
        widths = {_row_length(history, row, last) for row in (*items[:30], items[-1])}
        if len(widths) > 1 or (width := widths.pop()) < 2:
            return None
        size, written = (len(items), width), _written_in_rows(history, number, first, last)
    else:
        return None
    centre = max(written, default=(0, 0))
    rows, columns = (window(*each) for each in zip(centre, size, most, strict=True))
    writer, cells = Writer(history, last, BRIEF_DIGITS), []
    for row in rows:
        if shape:
            values = [items[row * size[1] + column] for column in columns]
        elif _row_length(history, items[row], last) == size[1]:
            values = history.contents(items[row][0], last).items[columns.start : columns.stop]
        else:
            return None
        cells.append([writer.text(each, _CELL_WIDTH) for each in values])
    return Grid(visible(name), size, rows, columns, cells, written)


def _row_length(history: History, value: Value, step: int) -> int:
    number = number_of(value)
    contents = None if number is None else history.contents(number, step)
    is_row = contents and contents.type.base == "list"
    return len(contents.items) if contents and is_row and _is_flat(contents.items) else -1


def _is_flat(items: list[Value]) -> bool:
    return all(number_of(item) is None for item in items[:3])


def _written(history: History, number: int, first: int, last: int) -> set[int]:
    edits = history.objects[number].edits
    span = history.objects[number].edits_between(first - 1, last)[-_MARKED_EDITS:]
    found = [edits[index] for index in span]
    idle = history.idle_edits_at(last) if first == last else []
    places = set()
    for _, target, code, place, old, new in (*found, *idle):
        if target == number and code == SPLICE:
            places |= {
                place + at
                for at, pair in enumerate(zip(old, new, strict=False))
                if pair[0] != pair[1]
            }
        elif target == number and code == SET:
            places.add(place)
    return places


def _written_in_rows(history: History, number: int, first: int, last: int) -> set[tuple[int, int]]:
    span = history.edits_between(first - 1, last)[-_MARKED_EDITS:]
    edits = [*(history.edits[index] for index in span), *history.idle_edits_at(last)]
    edited, rows = {edit[1] for edit in edits}, history.contents(number, last).items
    written = set()
    replaced = _written(history, number, first, last)
    for index, row in enumerate(rows if edited else ()):
        if index in replaced:
            written |= {(index, column) for column in range(_row_length(history, row, last))}
        elif type(row) is list and type(row[0]) is int and row[0] in edited:
            written |= {(index, column) for column in _written(history, row[0], first, last)}
    return written


def grids_for(run: Run, changes: list[VariableChange], first: int, last: int) -> list[Grid]:
    """Grids of the changed variables that are too large to read well on a line."""
    grids: dict[Any, Grid] = {}
    for change in changes:
        value = change.moments[-1].value
        if change.edited and not change.whole(34, BRIEF_DIGITS):
            grid = grid_of(run.history, change.name, value, (first, last))
            if grid and max(grid.size) > 2:
                grids.setdefault(value[0], grid)
    return list(grids.values())


@dataclass(frozen=True)
class Picture:
    """A plot's numbers. `groups` labels each point, and `marked` names those to pick out."""

    kind: str
    title: str
    xs: list[float]
    ys: list[float]
    groups: list[str] = field(default_factory=list)
    centres: list[tuple[float, float]] = field(default_factory=list)
    marked: dict[int, str] = field(default_factory=dict)

    def extent(self) -> tuple[tuple[float, float], tuple[float, float]]:
        """The ranges of x and of y. Neither is empty."""
        xs = self.xs + [x for x, _ in self.centres]
        ys = self.ys + [y for _, y in self.centres] + [0.0] * (self.kind == "bars")
        return _range(xs), _range(ys)

    def group_names(self) -> list[str]:
        return sorted(set(self.groups))


def _range(values: list[float]) -> tuple[float, float]:
    low, high = min(values), max(values)
    return (low, high) if high > low else (low, low + max(abs(low), 1.0))


def _numbers(data: Any) -> list[float] | None:
    if not isinstance(data, list | tuple) or not data:
        return None
    plottable = all(isinstance(each, int | float) and abs(each) < 1e100 for each in data)
    return [float(each) for each in data] if plottable else None


def _points(data: Any) -> list[tuple[float, float]]:
    rows = [_numbers(row) for row in data] if isinstance(data, list) else []
    points = [(row[0], row[1]) for row in rows if row and len(row) >= 2]
    return points if len(points) == len(rows) else []


def picture_of(run: Run, plot: Plot, step: int) -> Picture | None:
    """None while the variables do not hold what the plot needs."""
    history = run.history
    calls = [stint.call for _, stint in zip(range(20), history.stack(step), strict=False)]

    def data(name: str | None) -> Any:
        for call in calls if name else ():
            if found := history.variables_named(call, [name or ""], step):
                return as_data(history, next(iter(found.values())), step, most=10 * MAX_POINTS)
        return ABSENT

    title = visible(plot.variable)
    if plot.kind == "line":
        return _history_line(history, calls, plot.variable, step)
    indexes = {visible(name): data(name) for name in plot.marks}
    marked: dict[int, str] = {}
    for name, index in indexes.items():
        if type(index) is int:
            marked[index] = f"{marked[index]},{name}" if index in marked else name
    if plot.kind == "bars":
        heights = _numbers(data(plot.variable))
        if not heights or len(heights) > MAX_POINTS:
            return None
        return Picture("bars", title, list(map(float, range(len(heights)))), heights, marked=marked)
    if plot.y:
        xs, ys = _numbers(data(plot.variable)), _numbers(data(plot.y))
        points, title = list(zip(xs or (), ys or (), strict=False)), f"{visible(plot.y)} by {title}"
    else:
        points = _points(data(plot.variable))
    if not points:
        return None
    labels = data(plot.labels)
    groups = [visible(str(label))[:12] for label in labels] if isinstance(labels, list) else []
    centres = _points(data(plot.centres)) or _points([data(plot.centres)])
    xs, ys = ([point[axis] for point in points] for axis in (0, 1))
    return Picture("scatter", title, xs, ys, groups[: len(points)], centres, marked)


def _history_line(history: History, calls: list[Call], name: str, step: int) -> Picture | None:
    scopes = (scope for call in calls for scope in history.scopes(call))
    scope = next((each for each in scopes if name in history.bindings(each)), None)
    if scope is None:
        return None
    steps = history.bindings(scope)[name]
    count = bisect_right(steps, step)
    sampled = sorted({*range(0, count, count // MAX_POINTS + 1), count - 1}) if count else []
    values = [as_data(history, history.value(scope, name, steps[at]), step, 2) for at in sampled]
    pairs = [
        (at + 1.0, float(value))
        for at, value in zip(sampled, values, strict=True)
        if _numbers([value]) and isfinite(value)
    ]
    if not pairs:
        return None
    xs, ys = [x for x, _ in pairs], [y for _, y in pairs]
    return Picture("line", f"{visible(name)}, value by value", xs, ys)


def natural_plots(run: Run, step: int) -> list[Plot]:
    """A plot for each visible variable that has one: a scatter, bars, or a history."""
    plots = []
    for name in run.data_at(step):
        candidates = (Plot(kind, name) for kind in ("scatter", "bars", "line"))
        plots += [plot for plot in candidates if picture_of(run, plot, step)][:1]
    return plots
