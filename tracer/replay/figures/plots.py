"""Plots: which numbers they show at a step."""

from dataclasses import dataclass, field
from itertools import islice
from math import isfinite
from typing import Literal

from tracer.printable import printable
from tracer.replay.changes.subjects import Subject
from tracer.replay.flow.run import Run
from tracer.replay.values.containers import Container
from tracer.replay.values.data import as_data
from tracer.replay.values.scopes import value_named
from tracer.trace.format import Plot
from tracer.trace.history import Call, History

MAX_POINTS = 400
_CALLS_SEARCHED = 20


@dataclass(frozen=True)
class Picture:
    """A plot's numbers. `groups` labels each point, and `marked` names those to pick out."""

    kind: Literal["scatter", "bars", "line"]
    title: str
    xs: list[float]
    ys: list[float]
    groups: list[str] = field(default_factory=list)
    centres: list[tuple[float, float]] = field(default_factory=list)
    marked: dict[int, str] = field(default_factory=dict)

    def extent(self) -> tuple[tuple[float, float], tuple[float, float]]:
        """The ranges of x and of y. Neither is empty."""
        xs = self.xs + [x for x, _ in self.centres]
        ys = self.ys + [y for _, y in self.centres]
        return _range(xs), _range([*ys, 0.0] if self.kind == "bars" else ys)

    def group_names(self) -> list[str]:
        return sorted(set(self.groups))


def _range(values: list[float]) -> tuple[float, float]:
    low, high = min(values), max(values)
    return (low, high) if high > low else (low, low + max(abs(low), 1.0))


def _numbers(data: object) -> list[float] | None:
    if not isinstance(data, list) or not data:
        return None
    plottable = all(isinstance(each, int | float) and abs(each) < 1e100 for each in data)
    return [float(each) for each in data] if plottable else None


def _points(data: object) -> list[tuple[float, float]]:
    rows = [_numbers(row) for row in data] if isinstance(data, list) else []
    points = [(row[0], row[1]) for row in rows if row and len(row) >= 2]
    return points if len(points) == len(rows) else []


def picture_of(run: Run, plot: Plot, step: int) -> Picture | None:
    """None while the variables do not hold what the plot needs."""
    history = run.history
    calls = [stint.call for stint in islice(history.stack(step), _CALLS_SEARCHED)]

    def data(name: str | None) -> object:
        for call in calls:
            if name and (value := value_named(history, call, name, step)):
                return as_data(value, most=10 * MAX_POINTS)
        return None

    title = printable(plot.variable)
    if plot.kind == "line":
        return _history_line(history, calls, plot.variable, step)
    indexes = {printable(name): data(name) for name in plot.marks}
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
        points, title = (
            list(zip(xs or (), ys or (), strict=False)),
            f"{printable(plot.y)} by {title}",
        )
    else:
        points = _points(data(plot.variable))
    if not points:
        return None
    labels = data(plot.labels)
    groups = [printable(str(label))[:12] for label in labels] if isinstance(labels, list) else []
    centres = _points(data(plot.centres)) or _points([data(plot.centres)])
    xs, ys = ([point[axis] for point in points] for axis in (0, 1))
    return Picture("scatter", title, xs, ys, groups[: len(points)], centres, marked)


def _history_line(history: History, calls: list[Call], name: str, step: int) -> Picture | None:
    root, _, attribute = name.partition(".")
    scopes = (scope for call in calls for scope in history.scopes(call))
    scope = next((each for each in scopes if root in history.bindings(each)), None)
    if scope is None:
        return None
    subject, owner = Subject(scope, root), value_named(history, scope, root, step)
    if attribute and isinstance(owner, Container):
        subject = subject.of_attribute(owner.field_spelt(attribute), owner)
    steps = subject.binds(history, 0, step)
    count = len(steps)
    sampled = sorted({*range(0, count, count // MAX_POINTS + 1), count - 1}) if count else []
    values = {at + 1.0: as_data(subject.value_at(history, steps[at]), 2) for at in sampled}
    pairs = [(x, y) for x, value in values.items() for y in _numbers([value]) or () if isfinite(y)]
    if not pairs:
        return None
    xs, ys = [x for x, _ in pairs], [y for _, y in pairs]
    return Picture("line", f"{printable(name)}, value by value", xs, ys)


def natural_plots(run: Run, step: int) -> list[Plot]:
    """A plot for each visible variable that has one: a scatter, bars, or a history."""
    plots = []
    for name in run.data_at(step):
        candidates = (Plot(kind, name) for kind in ("scatter", "bars", "line"))
        plots += [plot for plot in candidates if picture_of(run, plot, step)][:1]
    return plots
