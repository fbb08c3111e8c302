"""The NumPy side as lines."""

from collections.abc import Container

from rich.text import Text

from tracer.render.drawing.styles import BAD, GOOD, QUIET, STRONG
from tracer.render.terminal.lines import Page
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


def listing(page: Page, source: Source, marked: Container[int] = ()) -> list[Text]:
    return page.code(source, range(1, len(source.lines) + 1), marked)
