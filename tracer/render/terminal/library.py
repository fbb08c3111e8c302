"""The NumPy side as lines."""

from collections.abc import Container

from rich.text import Text

from tracer.render.drawing.styles import BAD, GOOD, QUIET, STRONG
from tracer.render.terminal.lines import Page
from tracer.replay.comparison.made import Made
from tracer.replay.flow.source import Source
from tracer.replay.text.words import output_lines
from tracer.trace.format import Library

VERDICT_MARKS = {True: "✓", False: "✗", None: "!"}


def verdict_lines(page: Page, library: Library) -> list[Text]:
    style = {True: GOOD, False: BAD, None: STRONG}[library.match]
    mark = Text.assemble((f"{VERDICT_MARKS[library.match]} ", style))
    return page.hang(mark, Text.assemble((" ".join(output_lines(library.verdict)), style)))


def printed_lines(page: Page, library: Library) -> list[Text]:
    lines = [piece for line in output_lines(library.output) for piece in page.wrap(line)]
    return [Text("its output", QUIET), *lines] if lines else []


def annotated_lines(
    page: Page, source: Source, made: list[Made], marked: Container[int] = ()
) -> list[list[Text]]:
    """For each source line: itself, and under a statement's last line what the statement made."""
    blocks = [page.code_line(source, at, marked) for at in range(1, len(source.lines) + 1)]
    gutter = Text.assemble((f"{page.gutter(source)}  ↳ ", QUIET))
    for each in made:
        text = Text(each.text(page.width - gutter.cell_len), QUIET)
        blocks[min(each.end_line, len(blocks)) - 1] += page.hang(gutter, text)
    return blocks
