"""A card's parts as lines."""

from itertools import groupby, pairwise
from operator import attrgetter

from rich.cells import cell_len
from rich.text import Text

from tracer.render.drawing.grids import grid_lines
from tracer.render.drawing.strips import strip_lines
from tracer.render.drawing.styles import BAD, QUIET, STRONG, styled
from tracer.render.terminal.lines import Page, pad
from tracer.render.terminal.tables import table_lines
from tracer.replay.cards.assembly import MAX_NAME_WIDTH, ShownCard, ShownTable
from tracer.replay.changes.wording import ARROW
from tracer.replay.comparison.links import Link
from tracer.replay.text.phrases import Phrase


def heading(shown: ShownCard) -> str:
    return " · ".join(filter(None, (str(shown.number or ""), shown.caption)))


def card_lines(page: Page, shown: ShownCard) -> list[Text]:
    """All of it."""
    lines = title_lines(page, shown) + code_lines(page, shown)
    lines += operand_lines(page, shown) + value_lines(page, shown)
    tables = [shown.table, *shown.inner] if shown.table else shown.inner
    blocks = [tree_lines(page, shown), *(_table_block(page, table) for table in tables)]
    blocks += [*figure_blocks(page, shown), built_up_lines(page, shown)]
    if shown.pictures:
        from tracer.render.drawing.plots import plot_lines

        blocks += [plot_lines(picture, page.width) for picture in shown.pictures]
    return lines + link_lines(page, shown.links) + spaced(blocks)


def figure_blocks(page: Page, shown: ShownCard) -> list[list[Text]]:
    grids = [grid_lines(grid, page.width) for grid in shown.grids]
    return grids + [strip_lines(strip, page.width) for strip in shown.strips]


def spaced(blocks: list[list[Text]]) -> list[Text]:
    """With an empty line before each block that has any lines."""
    return [line for block in blocks if block for line in (Text(), *block)]


def title_lines(page: Page, shown: ShownCard) -> list[Text]:
    """With the narration, if there is any."""
    lines = page.wrap(shown.title, BAD if shown.card.is_failure else STRONG)
    return lines + page.hang(Text("note: ", "italic"), Text(shown.note)) if shown.note else lines


def code_lines(page: Page, shown: ShownCard) -> list[Text]:
    code, card = shown.code, shown.card
    marked = {line.number for line in code if line.current}
    return page.code(card.run.source(card.statement), [line.number for line in code], marked)


def operand_lines(page: Page, shown: ShownCard) -> list[Text]:
    lead = Text.assemble(("that is  ", QUIET))
    return page.hang(lead, Text(shown.operands)) if shown.operands else []


def value_lines(page: Page, shown: ShownCard) -> list[Text]:
    margin = min(max((cell_len(row.name) for row in shown.values), default=0), MAX_NAME_WIDTH)
    lines: list[Text] = []
    for name, phrases in shown.values:
        label = pad(Text(f"  {name}"), margin + 2) + "  "
        parts = [part for each in phrases for part in _stacked(each, page.width - label.cell_len)]
        for at, part in enumerate(parts):
            lines += page.hang(Text(" " * label.cell_len) if at else label, part)
    for remark in shown.remarks:
        lines += page.hang(Text("  "), Text(remark), extra=2)
    return [Text(shown.card.values_heading, QUIET), *lines] if lines else []


def _stacked(line: Phrase, width: int) -> list[Text]:
    """If `a → b → c` is too wide, a value a line, so that elements line up."""
    starts = [span.start - len(ARROW.lstrip()) for span in line.spans if span.role == "new"]
    is_whole = any(span.role == "old" and not span.start for span in line.spans)
    if cell_len(line) <= width or not is_whole:
        return [styled(line)]
    first, *later = (styled(line.part(*ends)) for ends in pairwise([0, *starts, len(line)]))
    for each in (first, *later):
        each.rstrip()
    return [Text("  ") + first, *later]


def link_lines(page: Page, links: list[Link]) -> list[Text]:
    lines = []
    for claim, alike in groupby(sorted(links, key=attrgetter("claim")), attrgetter("claim")):
        lines.append(Text(f"NumPy {claim}", QUIET))
        for link in alike:
            prefix = Text.assemble((f"  line {link.line}: ", QUIET), f"{link.element} of ")
            lines += page.hang(prefix, styled(link.text(page.width - prefix.cell_len - 8)))
    return lines


def built_up_lines(page: Page, shown: ShownCard) -> list[Text]:
    lines = [part for each in shown.built_up for part in page.hang(Text("  "), Text(each))]
    return (
        [Text("NumPy makes in one line what this loop builds up", QUIET), *lines] if lines else []
    )


def tree_lines(page: Page, shown: ShownCard) -> list[Text]:
    return [piece for line in shown.tree for piece in page.wrap(line)]


def _table_block(page: Page, table: ShownTable) -> list[Text]:
    rows = table_lines(page, table.fitted).lines
    return [*page.wrap(table.heading, QUIET), *rows, *link_lines(page, table.links)]
