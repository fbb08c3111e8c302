"""A loop's table as lines."""

from typing import NamedTuple

from rich.box import Box
from rich.table import Table
from rich.text import Text

from tracer.render.drawing.styles import CURRENT, QUIET, STRONG, styled
from tracer.render.terminal.lines import Page
from tracer.replay.cards.fitting import GAP, Column, FittedTable

_RULE_UNDER_HEADINGS = Box("    \n    \n ─  \n    \n    \n    \n    \n    \n")
_HEADING_LINES = 2


class TableLines(NamedTuple):
    lines: list[Text]
    passes: list[int]
    """For each line, the pass that it is of, counted from 1; or 0."""


def table_lines(page: Page, fitted: FittedTable, current: int | None = None) -> TableLines:
    rows: list[tuple[Text, int]] = []
    for part in fitted.parts:
        if rows:
            rows.append((Text(), 0))
        rows += _part_lines(page, fitted, part, current)
    if fitted.footnote:
        rows += [(line, 0) for line in page.wrap(fitted.footnote, QUIET)]
    return TableLines([line for line, _ in rows], [number for _, number in rows])


def _part_lines(
    page: Page, fitted: FittedTable, part: list[Column], current: int | None
) -> list[tuple[Text, int]]:
    widths = [column.width for column in part]
    widths[-1] -= max(sum(widths) + GAP * (len(part) - 1) - page.width, 0)
    table = Table(
        box=_RULE_UNDER_HEADINGS, show_edge=False, pad_edge=False, padding=(0, GAP - 1, 0, 0),
        header_style=STRONG, border_style=QUIET, safe_box=False,
    )  # fmt: skip
    for column, width in zip(part, widths, strict=True):
        table.add_column(Text(column.heading), width=width, no_wrap=True)
    heights = []
    for at, row in enumerate(fitted.passes):
        cells = [[styled(line) for line in column.cells[at]] for column in part]
        last_column = Page(page.console, widths[-1])
        cells[-1] = [piece for line in cells[-1] for piece in last_column.wrap(line)]
        if row.index == current:
            cells[0] = [Text(f"{row.index + 1} {CURRENT}"[: widths[0]], "bold reverse")]
        table.add_row(*map(Text("\n").join, cells))
        heights.append(max(map(len, cells)))

    # Rich has no cell that spans columns, so the notes of left-out passes go in afterwards.
    drawn = page.render(table)
    lines, start = [(line, 0) for line in drawn[:_HEADING_LINES]], _HEADING_LINES
    for at, (row, height) in enumerate(zip(fitted.passes, heights, strict=True)):
        if fitted.left_out[at]:
            lines.append((Text(fitted.gap_text(at), QUIET), 0))
        lines += [(line, row.index + 1) for line in drawn[start : start + height]]
        start += height
    return [*lines, (Text(fitted.gap_text(-1), QUIET), 0)] if fitted.left_out[-1] else lines
