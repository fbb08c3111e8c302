"""A card put together for a width. The printout, the viewer, Markdown and HTML all draw this."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from tracer.printable import printable
from tracer.replay.cards.fitting import FittedTable, fit
from tracer.replay.cards.folding import InnerLoop
from tracer.replay.cards.kinds import Card, PassCard
from tracer.replay.cards.tables import Table
from tracer.replay.changes.intervals import Interval
from tracer.replay.changes.wording import card_lines, sentence
from tracer.replay.comparison.links import Link, Links
from tracer.replay.figures.grids import Grid, grids_for, with_letters
from tracer.replay.figures.plots import Picture
from tracer.replay.figures.strips import Strip, strips_for
from tracer.replay.flow.evaluation import Access
from tracer.replay.flow.operands import evaluation_of
from tracer.replay.text.phrases import Phrase, clip, width_of
from tracer.replay.text.words import output_lines
from tracer.replay.values.sharing import sharing

MAX_NAME_WIDTH = 14
_MAX_VALUES = _OUTPUT_LINES = 12


@dataclass(frozen=True)
class CodeLine:
    number: int
    text: str
    current: bool


class ValueRow(NamedTuple):
    """A changed variable or a stream, with lines such as `1 → 2`."""

    name: str
    lines: list[Phrase]


@dataclass
class ShownTable:
    heading: str
    fitted: FittedTable
    links: list[Link] = field(default_factory=list)


@dataclass
class PlacedCard:
    """A card, with what a document shows only once and has chosen to show beside this one."""

    card: Card
    number: int | None = None
    inner: list[InnerLoop] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)


class ShownCard:
    """Each part is worked out when it is first drawn. docs/exports.md lists them for templates."""

    def __init__(self, entry: PlacedCard, links: Links, width: int) -> None:
        self.card, self.number, self.pictures = entry.card, entry.number, entry.pictures
        self._inner, self._links, self._width = entry.inner, links, width

    @cached_property
    def title(self) -> str:
        return self.card.title_for(self._width)

    @property
    def caption(self) -> str:
        return " · ".join(filter(None, (self.card.place, self.card.caption)))

    @property
    def note(self) -> str:
        return self.card.note

    @property
    def code(self) -> Sequence[CodeLine]:
        lines = self.card.run.source(self.card.statement).lines
        shown = self.card.code_lines.items()
        return [CodeLine(number, lines[number - 1], is_marked) for number, is_marked in shown]

    @cached_property
    def operands(self) -> str:
        return clip(self.card.operands, 2 * self._width - 20)

    @cached_property
    def values(self) -> list[ValueRow]:
        changes = [each for each in self.card.main_values[:_MAX_VALUES] if not each.stays]
        names = [printable(change.name) for change in changes]
        margin = min(max(map(width_of, (*names, *self.card.output)), default=0), MAX_NAME_WIDTH)
        rows = [
            ValueRow(name, card_lines(change, self._width - max(margin, width_of(name)) - 6))
            for name, change in zip(names, changes, strict=True)
        ]
        card, width = self.card, 3 * self._width
        texts = card.run.streams(card.first, card.step) if card.output else {}
        printed = {name: output_lines(text, _OUTPUT_LINES, width) for name, text in texts.items()}
        return rows + [ValueRow(name, list(map(Phrase, each))) for name, each in printed.items()]

    @cached_property
    def remarks(self) -> list[str]:
        listed, others = self.card.main_values[:_MAX_VALUES], self.card.main_values[_MAX_VALUES:]
        remarks = [sentence(change, self._width - 12) for change in listed if change.stays]
        if changed := [printable(each.name) for each in others if each.is_certain]:
            remarks.append(f"also changed: {', '.join(changed)}")
        return remarks + self.card.remarks + self._new_sharing()

    def _new_sharing(self) -> list[str]:
        """Sharing within a value that an assignment made, or between it and a plain name."""
        card = self.card
        if card.kind != "step" or card.is_failure or card.statement.kind != "assign":
            return []
        bound = {change.subject.variable for change in card.values if change.how != "edited"}
        data = card.run.data_at(card.step, card.stint.call) if bound else {}
        named = {name: data[name] for name in card.statement.names if name in data}
        return [str(each) for each in sharing(named, budget=60) if bound & each.names]

    @cached_property
    def links(self) -> list[Link]:
        return self._links_of(self.card)

    @cached_property
    def built_up(self) -> list[str]:
        """On the card that has a loop's last pass: what NumPy makes in one line instead."""
        card = self.card
        if not isinstance(card, PassCard) or card.last != card.loop.last:
            return []
        linked = {link.array for link in self.links}
        made = (each for each in self._links.built_up(card.loop) if each.name not in linked)
        return [f"line {each.line}: {each.text(self._width - 12)}" for each in made]

    def _links_of(self, card: Card) -> list[Link]:
        if card.kind in ("end", "calls", "definitions"):
            return []
        test = card.loop.test(card.row.index) if isinstance(card, PassCard) else card.step
        return self._links.at(test, card.step)

    @cached_property
    def tree(self) -> list[str]:
        return self.card.tree(self._width)

    @cached_property
    def table(self) -> ShownTable | None:
        table = self.card.table
        return None if table is None else ShownTable(table.heading, self.fitted(table))

    @cached_property
    def inner(self) -> list[ShownTable]:
        return [
            ShownTable(
                card.table.heading_inside(where), self.fitted(card.table), self._links_of(card)
            )
            for where, card in self._inner
        ]

    def fitted(self, table: Table, indexes: list[int] | None = None) -> FittedTable:
        """By default, with the passes that tell the most."""
        return fit(table, indexes or table.telling_passes(), self._width)

    @cached_property
    def grids(self) -> list[Grid]:
        card = self.card
        run, call = card.run, card.stint.call
        if card.kind == "end":
            return []
        grids = grids_for(
            run, call, Interval(run.history, card.first - 1, card.last), self._accesses
        )
        moment = "after the last pass" if card.kind == "loop" else ""
        lettered = (with_letters(grid, run, call, card.last, card.statement) for grid in grids)
        return [replace(grid, moment=moment) for grid in lettered]

    @cached_property
    def strips(self) -> list[Strip]:
        """A grid shows its rows already."""
        return [] if self.grids else strips_for(self.card.run, self.card.last, self._accesses)

    @cached_property
    def _accesses(self) -> list[Access]:
        evaluation = (
            evaluation_of(self.card.run, self.card.last) if self.card.kind == "step" else None
        )
        return evaluation.accesses() if evaluation else []
