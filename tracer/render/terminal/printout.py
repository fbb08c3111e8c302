"""A whole replay as one linear text: the script, every card, and the NumPy side."""

from collections.abc import Iterator
from itertools import zip_longest

from rich.console import Console
from rich.text import Text

from tracer.render.terminal import cards
from tracer.render.terminal.library import listing, printed_lines, verdict_lines
from tracer.render.terminal.lines import QUIET, STRONG, Page, pad
from tracer.render.terminal.tables import grid_lines, table_lines
from tracer.replay.replay import Entry, Replay
from tracer.replay.text import clip

SIDE_BY_SIDE = 120
_MAX_CARD_WIDTH = 132
_FRAME = 4


def frame(page: Page, heading: str, lines: list[Text]) -> list[Text]:
    heading = f" {clip(heading, page.width - 6)} "
    top = Text.assemble(("╭─", QUIET), heading)
    top.append("─" * (page.width - top.cell_len - 1) + "╮", QUIET)
    body = [
        Text.assemble(("│ ", QUIET), pad(line, page.width - _FRAME), (" │", QUIET))
        for line in lines
    ]
    return [top, *body, Text(f"╰{'─' * (page.width - 2)}╯", QUIET)]


def entry_lines(page: Page, replay: Replay, entry: Entry) -> list[Text]:
    card = entry.card
    lines = (
        cards.title_lines(page, card) + cards.note_lines(page, card) + cards.code_lines(page, card)
    )
    lines += cards.value_lines(page, card, entry.shared) + cards.link_lines(
        page, replay.links(card)
    )
    blocks = [cards.tree_lines(page, card)]
    if card.table:
        table = table_lines(page, card.table, card.table.telling_passes())
        blocks.append([Text(card.table.heading, QUIET), *table])
    for where, inner in entry.inner:
        assert inner.table
        table = table_lines(page, inner.table, inner.table.telling_passes())
        links = cards.link_lines(page, replay.links(inner))
        blocks.append([*page.wrap(inner.table.heading_inside(where), QUIET), *table, *links])
    blocks += [grid_lines(page, grid) for grid in replay.grids(card)]
    if entry.pictures:
        from tracer.render.terminal.plots import plot_lines

        blocks += [plot_lines(page, picture) for picture in entry.pictures]
    return lines + [line for block in blocks if block for line in (Text(), *block)]


def _library_box(page: Page, replay: Replay) -> list[Text]:
    assert replay.library and replay.library_source
    inside = page.narrowed(_FRAME)
    lines = [*listing(inside, replay.library_source), *printed_lines(inside, replay.library)]
    heading = f"With NumPy: {replay.library_source.name}"
    return frame(page, heading, lines + verdict_lines(inside, replay.library))


def _blocks(page: Page, replay: Replay, start: int) -> Iterator[list[Text]]:
    yield page.wrap(replay.title, STRONG) + (page.wrap(replay.summary) if replay.summary else [])
    beside = bool(replay.library) and page.width >= SIDE_BY_SIDE
    half = page.narrowed(page.width // 2 + 1) if beside else page
    scripts = [
        line
        for source in replay.run.sources
        for line in frame(half, source.name, listing(half.narrowed(_FRAME), source))
    ]
    if beside:
        pairs = zip_longest(scripts, _library_box(half, replay), fillvalue=Text())
        scripts = [pad(left, half.width + 1) + right for left, right in pairs]
    yield scripts
    narrow = page.narrowed(max(page.width - _MAX_CARD_WIDTH, 0))
    for entry in replay.entries(start):
        lines = entry_lines(narrow.narrowed(_FRAME), replay, entry)
        yield frame(narrow, cards.heading(entry.card, entry.number), lines)
    if replay.library:
        yield verdict_lines(page, replay.library) if beside else _library_box(page, replay)


def print_lines(console: Console, lines: list[Text]) -> None:
    if console.color_system is None:  # Rich would only take the styles off again, slowly.
        console.file.write("".join(line.plain.rstrip() + "\n" for line in lines))
    else:
        console.print(Text("\n").join(lines), soft_wrap=True)


def page_of(console: Console) -> Page:
    return Page(console, max(console.width, 30), console.color_system is not None)


def print_replay(console: Console, replay: Replay, start: int = 0) -> None:
    for block in _blocks(page_of(console), replay, start):
        print_lines(console, block)
