"""A grid as lines. A written cell is in square brackets, and one that was read in round ones."""

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from tracer.render.drawing.styles import CHANGED, QUIET, STRONG
from tracer.replay.figures.grids import Grid


def grid_lines(grid: Grid, width: int, is_named: bool = True) -> list[Text]:
    """Its heading, the columns' numbers, and its rows. Columns that do not fit are left out."""
    down, across = grid.letters
    letter_width = max(map(cell_len, down.values()), default=-1) + 1
    margin = len(str(grid.rows[-1])) + 1 + letter_width
    widths = [
        max(
            len(str(column)),
            cell_len(across.get(column, "")),
            *(cell_len(row[at]) for row in grid.cells),
        )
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
    if across:
        letters = (marked_cell(across.get(grid.columns[at], ""), widths[at]) for at in shown)
        lines.append(Text(" " * (margin + 1)) + Text().join(letters))
    for row, cells in zip(grid.rows, grid.cells, strict=True):
        letter = set_cell_size(f" {down.get(row, '')}", letter_width)
        line = Text.assemble((f"{row:>{margin - 1 - letter_width}}", QUIET), letter, (" │", QUIET))
        for at in shown:
            position = row, grid.columns[at]
            line += marked_cell(
                cells[at], widths[at], position in grid.written, position in grid.read
            )
        lines.append(line)
    return lines


def marked_cell(text: str, width: int, is_written: bool = False, is_read: bool = False) -> Text:
    """Aligned to the right, with a column on each side for its brackets."""
    space = " " * (width - cell_len(text))
    if is_written:
        return Text.assemble(space, (f"[{text}]", CHANGED))
    return Text.assemble(space, (f"({text})", STRONG) if is_read else f" {text} ")
