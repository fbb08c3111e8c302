"""A whole replay as one linear text: the script, every card, and the NumPy side."""

from collections.abc import Iterator
from itertools import chain

from rich.console import Console, Group, RenderableType
from rich.panel import Panel
from rich.segment import Segments
from rich.table import Table
from rich.text import Text

from tracer.render.drawing.styles import QUIET, STRONG
from tracer.render.terminal import cards
from tracer.render.terminal.library import annotated_lines, printed_lines, verdict_lines
from tracer.render.terminal.lines import Page
from tracer.replay.flow.listing import left_out
from tracer.replay.flow.run import Run
from tracer.replay.replay import Replay
from tracer.replay.text.phrases import MORE, clip
from tracer.replay.text.words import counted

SIDE_BY_SIDE = 120
_MAX_CARD_WIDTH = 132
_FRAME = 4


def _as_they_are(console: Console, lines: list[Text]) -> Segments:
    """The lines fit already, so Rich need not wrap them again."""
    for line in lines:
        line.rstrip()
    # Joined, since `render` leaves out the style that a Text has as a whole.
    return Segments(Text("\n").join(lines).render(console, end="\n"))


def _frame(page: Page, heading: str, lines: list[Text]) -> Panel:
    title = Text(clip(heading, page.width - 6), f"not {QUIET}")
    body = _as_they_are(page.console, lines)
    return Panel(body, title=title, title_align="left", width=page.width, border_style=QUIET)


def _listing(page: Page, run: Run, file: int) -> Panel:
    source, inside = run.sources[file], page.narrowed(_FRAME)
    lines, start = list[Text](), 1
    for gap in left_out(run, file):
        lines += inside.code(source, range(start, gap.start), ())
        lines.append(
            Text(f"{page.gutter(source)}{MORE} {counted(len(gap), 'line')} left out", QUIET)
        )
        start = gap.stop
    return _frame(
        page, source.name, lines + inside.code(source, range(start, len(source.lines) + 1), ())
    )


def _library_box(page: Page, replay: Replay) -> Panel:
    assert replay.library and replay.library_source
    inside = page.narrowed(_FRAME)
    blocks = annotated_lines(inside, replay.library_source, replay.links.made)
    lines = [*chain(*blocks), *printed_lines(inside, replay.library)]
    heading = f"With NumPy: {replay.library_source.name}"
    return _frame(page, heading, lines + verdict_lines(inside, replay.library))


def _blocks(page: Page, replay: Replay, start: int) -> Iterator[RenderableType]:
    summary = page.wrap(replay.summary) if replay.summary else []
    yield _as_they_are(page.console, page.wrap(replay.title, STRONG) + summary)
    beside = bool(replay.library) and page.width >= SIDE_BY_SIDE
    half = page.narrowed(page.width // 2 + 1) if beside else page
    scripts = Group(*(_listing(half, replay.run, file) for file in range(len(replay.run.sources))))
    if beside:
        both = Table.grid(padding=(0, 1))
        both.add_row(scripts, _library_box(half, replay))
        yield both
    else:
        yield scripts
    narrow = page.narrowed(max(page.width - _MAX_CARD_WIDTH, 0))
    inside = narrow.narrowed(_FRAME)
    for entry in replay.entries(start):
        shown = replay.show(entry, inside.width)
        yield _frame(narrow, cards.heading(shown), cards.card_lines(inside, shown))
    if replay.library and beside:
        yield _as_they_are(page.console, verdict_lines(page, replay.library))
    elif replay.library:
        yield _library_box(page, replay)


def print_lines(console: Console, lines: list[Text]) -> None:
    console.print(_as_they_are(console, lines), crop=False)


def page_of(console: Console) -> Page:
    return Page(console, max(console.width, 30), console.color_system is not None)


def print_replay(console: Console, replay: Replay, start: int = 0) -> None:
    page = page_of(console)
    for block in _blocks(page, replay, start):
        console.print(Segments(console.render(block, page.options)), crop=False)
