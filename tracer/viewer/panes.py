"""What each pane holds for the current card."""

from typing import NamedTuple

from rich.text import Text

from tracer.render.terminal import cards, library, state
from tracer.render.terminal.lines import QUIET, Page
from tracer.render.terminal.tables import grid_lines, table_lines
from tracer.replay.cards import Card, PassCard
from tracer.replay.pictures import picture_of
from tracer.replay.replay import Replay
from tracer.replay.tables import Table
from tracer.trace.format import Plot
from tracer.viewer.cursor import Cursor

_SOURCE_WINDOW = 150
_OPENS = {"loop": "its passes", "pass": "this pass", "calls": "this call"}


class Content(NamedTuple):
    title: str
    lines: list[Text]
    focus: int = 0
    """The line to keep in view."""
    hint: str = ""
    source_lines: tuple[int, ...] = ()
    """For each line, the source line or the pass that a click on it leads to."""


class Panes:
    def __init__(self, replay: Replay, cursor: Cursor) -> None:
        self.replay, self.cursor = replay, cursor
        self.plots: tuple[Plot, ...] = replay.settings.plots
        self.watched = ""
        self.withheld: set[str] = set()

    def available(self) -> list[str]:
        has_calls = len(self.replay.history.calls) > 1
        optional = {"NumPy": self.replay.library, "plot": self.plots, "stack": has_calls}
        order = ("card", "NumPy", "variables", "source", "plot", "stack", "output")
        return [name for name in order if optional.get(name, True) and name not in self.withheld]

    def content(self, name: str, page: Page, height: int) -> Content:
        replay, card = self.replay, self.cursor.card
        if name == "card":
            return self._card(page, card, height)
        if name == "source":
            return self._source(page, card)
        if name == "NumPy":
            return self._library(page, card)
        if name == "plot":
            return self._plots(page, card, height)
        if name == "stack":
            return Content("call stack", state.stack_lines(page, replay, card))
        if name == "output":
            lines = state.printed_lines(page, replay, card)
            return Content("output so far", lines, focus=len(lines) - 1)
        lines = state.variable_lines(page, replay, card, self.watched)
        changed = (at for at, line in enumerate(lines) if line.plain.startswith("*"))
        return Content("variables (* changed)", lines, focus=next(changed, 0))

    def _card(self, page: Page, card: Card, height: int) -> Content:
        """If it is too tall, what the table or the source pane also shows is left out."""
        head = cards.title_lines(page, card) + cards.note_lines(page, card)
        code = cards.code_lines(page, card)
        values = cards.value_lines(page, card, self.replay.new_sharing(card))
        links = cards.link_lines(page, self.replay.links(card))
        around = self.cursor.table_around()
        table = card.table or (around.table if around else None)
        below = cards.tree_lines(page, card)
        below += [line for grid in self.replay.grids(card) for line in grid_lines(page, grid)]
        passes: list[int] = []
        if table and isinstance(card, PassCard):
            room = height - len(head) - len(links) - 1
            rows, passes = _table_within(page, table, card.row.index, bool(around), room - 1)
            if len(code + values + rows) > room:
                values = []
            if len(code + rows) > room:
                marked = card.marked_lines[: max(room - len(rows), 1)]
                code = page.code(card.run.source(card.statement), marked, marked)
            passes = [0] * (len(head + code + values + links) + 1) + passes
            below = rows + [Text()] * bool(below) + below
        lines = head + code + values + links + [Text()] * bool(below) + below
        hint = f"Enter opens {_OPENS[card.kind]}" if card.kind in _OPENS else ""
        return Content(cards.heading(card), lines, hint=hint, source_lines=tuple(passes))

    def _source(self, page: Page, card: Card) -> Content:
        source = card.run.source(card.statement)
        first = max(card.line - _SOURCE_WINDOW, 1)
        lines, numbers = list[Text](), list[int]()
        for number in range(first, min(card.line + _SOURCE_WINDOW, len(source.lines)) + 1):
            pieces = page.code_line(source, number, card.marked_lines)
            lines += pieces
            numbers += [number] * len(pieces)
        focus = numbers.index(card.line) if card.line in numbers else 0
        return Content(source.name, lines, focus, source_lines=tuple(numbers))

    def _library(self, page: Page, card: Card) -> Content:
        side, source = self.replay.library, self.replay.library_source
        assert side and source
        marked = {link.line for link in self.replay.links(card)}
        lines = library.listing(page, source, marked)
        focus = next((at for at, line in enumerate(lines) if line.plain.startswith("▶")), None)
        lines += library.printed_lines(page, side) + library.verdict_lines(page, side)
        return Content(
            f"With NumPy: {source.name}", lines, len(lines) - 1 if focus is None else focus
        )

    def _plots(self, page: Page, card: Card, height: int) -> Content:
        from tracer.render.terminal.plots import plot_lines

        pictures = (picture_of(self.replay.run, plot, card.step) for plot in self.plots)
        tall = 9 if height > 50 else 6
        lines = [line for each in filter(None, pictures) for line in plot_lines(page, each, tall)]
        return Content("plot", lines or [Text("nothing to plot yet", QUIET)])


def _table_within(
    page: Page, table: Table, current: int, is_open: bool, height: int
) -> tuple[list[Text], list[int]]:
    """As many passes as fit, and for each line the pass that it is of, counted from 1."""
    indexes = table.passes_around(current, 9) if is_open else table.telling_passes()
    while True:
        lines = table_lines(page, table, indexes, current if is_open else None)
        if len(lines) <= height or len(indexes) <= 3:
            break
        fewer = max(min(len(indexes) * height // len(lines), len(indexes) - 1), 3)
        indexes = (
            table.passes_around(current, fewer) if is_open else [*indexes[: fewer - 1], indexes[-1]]
        )
    passes, latest = [], 0
    for line in lines:
        word = line.plain.partition(" ")[0]
        latest = int(word) if word.isdigit() else latest if not word else 0
        passes.append(latest)
    return lines, passes
