"""The NumPy side as lines."""

from collections.abc import Container, Iterable

from rich.text import Text

from tracer.render.drawing.styles import BAD, GOOD, QUIET, STRONG
from tracer.render.terminal.lines import Page
from tracer.replay.flow.source import Source
from tracer.replay.text.phrases import MORE
from tracer.replay.text.words import counted, output_lines
from tracer.trace.format import Library

VERDICT_MARKS = {True: "✓", False: "✗", None: "!"}


def verdict_lines(page: Page, library: Library) -> list[Text]:
    style = {True: GOOD, False: BAD, None: STRONG}[library.match]
    mark = Text.assemble((f"{VERDICT_MARKS[library.match]} ", style))
    return page.hang(mark, Text.assemble((" ".join(output_lines(library.verdict)), style)))


def printed_lines(page: Page, library: Library) -> list[Text]:
    lines = [piece for line in output_lines(library.output) for piece in page.wrap(line)]
    return [Text("its output", QUIET), *lines] if lines else []


def listing(
    page: Page, source: Source, marked: Container[int] = (), gaps: Iterable[range] = ()
) -> list[Text]:
    lines, start = list[Text](), 1
    margin = " " * (len(str(len(source.lines))) + 3)
    for gap in gaps:
        lines += page.code(source, range(start, gap.start), marked)
        lines.append(Text(f"{margin}│ {MORE} {counted(len(gap), 'line')} left out", QUIET))
        start = gap.stop
    return lines + page.code(source, range(start, len(source.lines) + 1), marked)
