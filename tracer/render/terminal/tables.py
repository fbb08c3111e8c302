"""Loop tables and grids as lines."""

from itertools import zip_longest

from rich.cells import cell_len
from rich.text import Text

from tracer.render.terminal.lines import CHANGED, CURRENT, QUIET, STRONG, Page, pad, progression
from tracer.replay.fitting import GAP, Column, FittedTable, fit
from tracer.replay.pictures import Grid
from tracer.replay.tables import UNCHANGED, Table

_SPACE = Text(" " * GAP)


def table_lines(
    page: Page, table: Table, indexes: list[int], current: int | None = None
) -> list[Text]:
    fitted = fit(table, indexes, page.width)
    lines: list[Text] = []
    for part in fitted.parts:
        lines += [Text()] * bool(lines) + _part_lines(page, fitted, part, current)
    return lines + (page.wrap(fitted.footnote, QUIET) if fitted.footnote else [])


def _part_lines(
    page: Page, fitted: FittedTable, part: list[Column], current: int | None
) -> list[Text]:
    widths = [column.width() for column in part]
    widths[-1] -= max(sum(widths) + GAP * (len(part) - 1) - page.width, 0)

    def row(cells: list[list[Text]]) -> list[Text]:
        cells[-1] = [
            piece for line in cells[-1] for piece in Page(page.console, widths[-1]).wrap(line)
        ]
        joined = [
            _SPACE.join(pad(cell, width) for cell, width in zip(line, widths, strict=True))
            for line in zip_longest(*cells, fillvalue=Text())
        ]
        for line in joined:
            line.rstrip()
        return joined

    lines = row([[Text.assemble((column.heading, STRONG))] for column in part])
    lines.append(Text((" " * GAP).join("─" * width for width in widths), QUIET))
    for at, shown in enumerate(fitted.passes):
        lines += [Text(fitted.gap_text(at), QUIET)] * bool(fitted.left_out[at])
        cells = [[_cell(line, column) for line in column.cells[at]] for column in part]
        if shown.index == current:
            cells[0] = [
                Text.assemble((f"{shown.index + 1} {CURRENT}"[: widths[0]], "bold reverse"))
            ]
        lines += row(cells)
    return lines + [Text(fitted.gap_text(-1), QUIET)] * bool(fitted.left_out[-1])


def _cell(line: str, column: Column) -> Text:
    if line == UNCHANGED:
        return Text.assemble((line, QUIET))
    return progression(line) if column.is_variable else Text(line)


def grid_lines(page: Page, grid: Grid) -> list[Text]:
    """A written cell is in square brackets."""
    margin = len(str(grid.rows[-1])) + 1
    widths = [
        max(len(str(column)), *(cell_len(row[at]) for row in grid.cells))
        for at, column in enumerate(grid.columns)
    ]
    shown = list(range(len(widths)))
    written = [column - grid.columns.start for _, column in grid.written]
    while len(shown) > 1 and margin + 2 + sum(widths[at] + 2 for at in shown) > page.width:
        shown.pop(-1 if shown[-1] > max(written, default=0) else 0)
    partial = (len(grid.rows), len(shown)) != grid.size
    heading = f"{grid.name} ({'part of ' * partial}{grid.size[0]} × {grid.size[1]})"
    numbers = "".join(f" {grid.columns[at]:>{widths[at]}} " for at in shown)
    lines = [Text(heading, QUIET), Text(" " * (margin + 1) + numbers.rstrip(), QUIET)]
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
