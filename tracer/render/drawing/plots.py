"""Plots as lines, drawn by plotille. Groups differ by their marker, not only by colour."""

import itertools

from plotille import Canvas
from rich.console import Console
from rich.text import Text

from tracer.render.drawing.styles import QUIET, STRONG
from tracer.replay.figures.plots import Picture

_MARKERS = "o+x*#%&="
_COLOURS = ("cyan", "magenta", "green", "red", "blue", "yellow")
_POINT, _CENTRE, _MARKED, _BAR = "•", "◆", "◉", "█"


def plot_lines(picture: Picture, room: int, height: int = 8) -> list[Text]:
    (left, right), (bottom, top) = picture.extent()
    labels = [f"{value:.4g}" for value in (top, bottom)]
    margin = max(map(len, labels))
    width = max(min(room - margin - 2, 48), 8)
    groups = picture.group_names()
    if picture.kind == "bars":
        per_bar = max(min(width // len(picture.xs), 4), 1)
        width = min(width, per_bar * len(picture.xs))
    # One unit is one character, so that a point on the far edge is still inside.
    canvas = Canvas(width, height, xmin=0, ymin=0, xmax=width, ymax=height)

    def column(x: float) -> float:
        return (x - left) / (right - left) * (width - 1) + 0.25

    def row(y: float) -> float:
        return (y - bottom) / (top - bottom) * (height - 1) + 0.3

    points = [(column(x), row(y)) for x, y in zip(picture.xs, picture.ys, strict=True)]
    axis = f"{left:.4g}".ljust(width - len(f"{right:.4g}")) + f"{right:.4g}"
    if picture.kind == "line":
        for start, end in itertools.pairwise(points):
            canvas.line(*start, *end)
        canvas.point(*points[-1], marker=_MARKED)
    elif picture.kind == "bars":
        axis = _draw_bars(canvas, picture, [y for _, y in points], row(0), width)
    else:
        for index, point in enumerate(points):
            grouped = index < len(picture.groups)
            marker = (
                _MARKERS[groups.index(picture.groups[index]) % len(_MARKERS)] if grouped else _POINT
            )
            canvas.point(*point, marker=_MARKED if index in picture.marked else marker)
        for x, y in picture.centres:
            canvas.point(column(x), row(y), marker=_CENTRE)

    key = [f"{marker} {name}" for marker, name in zip(_MARKERS, groups, strict=False)]
    if picture.centres:
        key.append(f"{_CENTRE} centre")
    if picture.kind == "scatter":
        key += [f"{_MARKED} point {name}" for name in picture.marked.values()]
    lines = list(Text("   ".join([picture.title, *key]), QUIET).wrap(Console(), room))
    for index, drawn in enumerate(canvas.plot("\n").replace("\u2800", " ").split("\n")):
        label = {0: labels[0], height - 1: labels[1]}.get(index, "")
        line = Text(drawn.rstrip())
        for marker, colour in zip(_MARKERS + _BAR, (*_COLOURS, *_COLOURS[:2], "cyan"), strict=True):
            line.highlight_words([marker], colour)
        line.highlight_words([_CENTRE, _MARKED], STRONG)
        lines.append(Text.assemble((f"{label:>{margin}} {'┤' if label else '│'}", QUIET)) + line)
    lines.append(Text(f"{' ' * margin} └{'─' * width}", QUIET))
    return [*lines, Text(" " * (margin + 2) + axis.rstrip()[: room - margin - 2], QUIET)]


def _draw_bars(canvas: Canvas, picture: Picture, tops: list[float], zero: float, width: int) -> str:
    """Return the line beneath: the names of the marked bars."""
    per_bar, names = width / len(tops), ""
    for index, top in enumerate(tops):
        start = int(index * per_bar)
        block = "▒" if index in picture.marked else _BAR
        for x in range(start, start + max(int(per_bar) - 1, 1)):
            for y in range(round(min(zero, top) - 0.3), round(max(zero, top) - 0.3) + 1):
                canvas.point(x + 0.25, y + 0.3, marker=block if picture.ys[index] else "_")
        if index in picture.marked:
            names = f"{names} ".lstrip(" " * (not names)).ljust(start) + picture.marked[index]
    return names
