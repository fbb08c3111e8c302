"""What each pane holds for the current card."""

from typing import NamedTuple

from rich.text import Text

from tracer.render.drawing.styles import QUIET
from tracer.render.terminal import cards, library, state
from tracer.render.terminal.lines import Page
from tracer.render.terminal.tables import TableLines, table_lines
from tracer.replay.cards.assembly import ShownCard
from tracer.replay.cards.kinds import Card, PassCard
from tracer.replay.cards.tables import Table
from tracer.replay.figures.plots import picture_of
from tracer.replay.replay import Replay
from tracer.trace.format import Plot
from tracer.viewer.cursor import Cursor

_SOURCE_WINDOW, _FEWEST_PASSES = 150, 3
_OPENS = {
    "loop": "its passes",
    "pass": "this pass",
    "calls": "this call",
    "definitions": "its steps",
}


class Content(NamedTuple):
    """What one pane shows."""

    title: str
    lines: list[Text]
    focus: int = 0
    """The line to keep in view."""
    hint: str = ""
    source_lines: tuple[int, ...] = ()
    """For each line, the source line or the pass that a click on it leads to."""


class Panes:
    """Which panes this replay has, and their lines at the cursor."""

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
        card = self.cursor.card
        if name == "card":
            return self._card(page, card, height)
        if name == "source":
            return self._source(page, card)
        if name == "NumPy":
            return self._library(page, card)
        if name == "plot":
            return self._plots(page, card, height)
        if name == "stack":
            return Content("call stack", state.stack_lines(page, card))
        if name == "output":
            lines = state.printed_lines(page, card)
            return Content("output so far", lines, focus=len(lines) - 1)
        return Content("variables (* changed)", *state.variable_lines(page, card, self.watched))

    def _card(self, page: Page, card: Card, height: int) -> Content:
        """If it is too tall, what the table or the source pane also shows is left out."""
        shown = self.replay.show(card, page.width)
        head = cards.title_lines(page, shown)
        code = cards.code_lines(page, shown) + cards.operand_lines(page, shown)
        values, links = cards.value_lines(page, shown), cards.link_lines(page, shown.links)
        blocks = [cards.tree_lines(page, shown), *cards.figure_blocks(page, shown)]
        blocks.append(cards.built_up_lines(page, shown))
        around = self.cursor.table_around()
        table = around.table if around else card.table
        passes: list[int] = []
        if table and isinstance(card, PassCard):
            room = height - len(head) - len(links) - 1
            current = card.row.index if around else None
            rows, passes = _table_within(page, shown, table, current, room - 1)
            if len(code + values + rows) > room:
                values = []
            if len(code + rows) > room:
                body = card.marked_lines[: max(room - len(rows), 1)]
                ran = {line.number for line in shown.code if line.current}
                code = page.code(card.run.source(card.statement), body, ran)
            passes = [0] * (len(head + code + values + links) + 1) + passes
            blocks.insert(0, rows)
        lines = head + code + values + links + cards.spaced(blocks)
        hint = f"Enter opens {_OPENS[card.kind]}" if card.kind in _OPENS else ""
        return Content(cards.heading(shown), lines, hint=hint, source_lines=tuple(passes))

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
        marked = {link.line for link in self.replay.show(card, page.width).links}
        blocks = library.annotated_lines(page, source, self.replay.links.made, marked)
        lines = [line for block in blocks for line in block]
        focus = sum(map(len, blocks[: min(marked) - 1])) if marked else None
        lines += library.printed_lines(page, side) + library.verdict_lines(page, side)
        return Content(
            f"With NumPy: {source.name}",
            lines,
            len(lines) - 1 if focus is None else focus,
            "w steps through it",
        )

    def _plots(self, page: Page, card: Card, height: int) -> Content:
        from tracer.render.drawing.plots import plot_lines

        pictures = (picture_of(self.replay.run, plot, card.step) for plot in self.plots)
        tall = 9 if height > 50 else 6
        lines = [
            line for each in filter(None, pictures) for line in plot_lines(each, page.width, tall)
        ]
        return Content("plot", lines or [Text("nothing to plot yet", QUIET)])


def _table_within(
    page: Page, shown: ShownCard, table: Table, current: int | None, height: int
) -> TableLines:
    """As many passes as fit: those around the current one, if the loop is open."""
    indexes = table.telling_passes() if current is None else table.passes_around(current, 9)
    indexes = _fewer(table, indexes, current, height - 2) if len(indexes) > height - 2 else indexes
    while True:
        drawn = table_lines(page, shown.fitted(table, indexes), current)
        if len(drawn.lines) <= height or len(indexes) <= _FEWEST_PASSES:
            return drawn
        most = min(len(indexes) * height // len(drawn.lines), len(indexes) - 1)
        indexes = _fewer(table, indexes, current, most)


def _fewer(table: Table, indexes: list[int], current: int | None, most: int) -> list[int]:
    most = min(max(most, _FEWEST_PASSES), len(indexes))
    if current is None:
        return [*indexes[: most - 1], indexes[-1]]
    return table.passes_around(current, most)
