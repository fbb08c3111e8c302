"""What a template is given: a replay and its lesson, as plain data. docs/exports.md lists it."""

from dataclasses import dataclass, field

from tracer.render.highlight import Tokens, tokens_of
from tracer.render.prose import Addresses, Section, sections_of
from tracer.replay.cards import Card
from tracer.replay.fitting import FittedTable, fit
from tracer.replay.folding import children
from tracer.replay.links import Link
from tracer.replay.pictures import Grid, Picture
from tracer.replay.replay import Replay
from tracer.replay.source import Source
from tracer.replay.tables import Table
from tracer.replay.text import output_lines, visible

WIDTH = 88
_BEFORE_THE_SCRIPT, _LIBRARY_SECTION = "by hand", "with numpy"
_SMALL_RUN = 3000
_OPENED_IN_SMALL_RUN, _OPENED_IN_LARGE_RUN = 420, 1500
_MAX_DEPTH = 12
_TABLE_COST, _PICTURE_COST = 8, 5


@dataclass(frozen=True)
class Line:
    number: int
    text: str
    tokens: Tokens
    current: bool = False


@dataclass(frozen=True)
class Script:
    name: str
    lines: list[Line]

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)


@dataclass
class ShownTable:
    heading: str
    fitted: FittedTable
    links: list[Link] = field(default_factory=list)


@dataclass
class ShownCard:
    card: Card
    number: int | None
    title: str
    caption: str
    note: str
    code: list[Line]
    values: list[tuple[str, list[str]]]
    """Each changed variable or stream, with lines such as `1 → 2`."""
    remarks: list[str]
    links: list[Link]
    tree: list[str]
    table: ShownTable | None
    inner: list[ShownTable] = field(default_factory=list)
    grids: list[Grid] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    opened: list["ShownCard"] = field(default_factory=list)
    """The cards inside it, as far as a page has room for them."""


@dataclass(frozen=True)
class ShownLibrary:
    script: Script
    output: str
    match: bool | None
    verdict: str


def script_of(source: Source) -> Script:
    pairs = zip(source.lines, tokens_of(source), strict=False)
    return Script(source.name, [Line(number, *pair) for number, pair in enumerate(pairs, 1)])


def _table(table: Table, heading: str) -> ShownTable:
    return ShownTable(heading, fit(table, table.telling_passes(), WIDTH))


def _shown(replay: Replay, card: Card, number: int | None, shared: list[str]) -> ShownCard:
    tokens = tokens_of(card.run.source(card.statement))
    changed = [change for change in card.main_values if not change.stays]
    values = [(visible(change.name), change.readable(WIDTH - 12)) for change in changed]
    stays = [change.sentence(WIDTH) for change in card.main_values if change.stays]
    return ShownCard(
        card, number, card.title_for(WIDTH), " · ".join(filter(None, (card.place, card.caption))),
        card.note,
        [Line(line.number, line.text, tokens[line.number - 1], line.current) for line in card.code],
        values + [(stream, [text]) for stream, text in card.output],
        stays + card.remarks + shared, replay.links(card), card.tree(WIDTH),
        _table(card.table, card.table.heading) if card.table else None,
    )  # fmt: skip


class Walkthrough:
    def __init__(self, replay: Replay, addresses: Addresses) -> None:
        self._replay, lesson = replay, replay.lesson
        self.title = replay.title
        self.chapter = visible(lesson.chapter) if lesson else ""
        self.steps = len(replay.history)
        self.scripts = [script_of(source) for source in replay.run.sources]
        self.output = "\n".join(output_lines(replay.history.printed()))
        self.library: ShownLibrary | None = None
        if (side := replay.library) and replay.library_source:
            output, verdict = (
                "\n".join(output_lines(side.output)),
                " ".join(output_lines(side.verdict)),
            )
            self.library = ShownLibrary(
                script_of(replay.library_source), output, side.match, verdict
            )
        self.summary, *sections = sections_of(lesson.text if lesson else "", addresses)
        headings = [section.heading.lower() for section in sections]
        self.with_numpy: Section | None = None
        split = headings.index(_BEFORE_THE_SCRIPT) + 1 if _BEFORE_THE_SCRIPT in headings else 0
        if _LIBRARY_SECTION in headings:
            split = headings.index(_LIBRARY_SECTION)
            self.with_numpy = sections.pop(split)
        self.before, self.after = sections[:split], sections[split:]
        self.cards = []
        for entry in replay.entries():
            shown = _shown(replay, entry.card, entry.number, entry.shared)
            shown.grids, shown.pictures = replay.grids(entry.card), entry.pictures
            for where, loop in entry.inner:
                assert loop.table
                shown.inner.append(_table(loop.table, loop.table.heading_inside(where)))
                shown.inner[-1].links = replay.links(loop)
            self.cards.append(shown)

    def open_cards(self) -> None:
        """Fill in `opened`, outermost cards first, until the page is as large as it should be."""
        replay = self._replay
        room = _OPENED_IN_SMALL_RUN if self.steps <= _SMALL_RUN else _OPENED_IN_LARGE_RUN
        waiting = [(shown, 0) for shown in self.cards]
        for shown, depth in waiting:
            inside, table = children(shown.card), shown.card.table
            chosen = [inside[at] for at in table.telling_passes()] if table else inside[:40]
            cost = sum(1 + _TABLE_COST * (card.kind == "loop") for card in chosen)
            if cost > room or depth > _MAX_DEPTH:
                continue
            room -= cost
            shown.opened = [_shown(replay, card, None, []) for card in chosen]
            waiting += [(each, depth + 1) for each in shown.opened]
            drawn: list[Picture] = []
            for each in shown.opened:
                if each.card.kind == "pass" and room > _PICTURE_COST:
                    pictures = replay.pictures(each.card.step)
                    each.pictures, drawn = [new for new in pictures if new not in drawn], pictures
                    each.grids = replay.grids(each.card)
                    room -= _PICTURE_COST * len(each.pictures + each.grids)
