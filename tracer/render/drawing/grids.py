"""A grid as lines. A written cell is in square brackets."""

from rich.cells import cell_len
from rich.text import Text

from tracer.render.drawing.styles import CHANGED, QUIET
from tracer.replay.figures.grids import Grid


def grid_lines(grid: Grid, width: int, is_named: bool = True) -> list[Text]:
    """Its heading, the columns' numbers, and its rows. Columns that do not fit are left out."""
    margin = len(str(grid.rows[-1])) + 1
    widths = [
        max(len(str(column)), *(cell_len(row[at]) for row in grid.cells))
        for at, column in enumerate(grid.columns)
    ]
    shown = list(range(len(widths)))
    written = [column - grid.columns.start for _, column in grid.written]
    while len(shown) > 1 and margin + 2 + sum(widths[at] + 2 for at in shown) > width:
        shown.pop(-1 if shown[-1] > max(written, default=0) else 0)
    extent = "" if (len(grid.rows), len(shown)) == grid.size else "part of "
    name, moment = f"{grid.name} " if is_named else "", f", {grid.moment}" if grid.moment else ""
    heading = Text(f"{name}({extent}{grid.size[0]} × {grid.size[1]}){moment}", QUIET)
    heading.truncate(width, overflow="ellipsis")
    numbers = "".join(f" {grid.columns[at]:>{widths[at]}} " for at in shown)
    lines = [heading, Text(" " * (margin + 1) + numbers.rstrip(), QUIET)]
    for row, cells in zip(grid.rows, grid.cells, strict=True):
        line = Text.assemble((f"{row:>{margin - 1}} │", QUIET))
        for at in shown:
            space = " " * (widths[at] - cell_len(cells[at]))
            if (row, grid.columns[at]) in grid.written:
                line.append(space).append(f"[{cells[at]}]", CHANGED)
            else:
                line.append(f" {space}{cells[at]} ")
        lines.append(line)
    return lines
