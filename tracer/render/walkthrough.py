"""What a template is given: a replay and its lesson, as plain data. docs/exports.md lists it."""

from dataclasses import dataclass

from tracer.printable import printable
from tracer.render.highlight import Tokens, tokens_of
from tracer.render.prose import Addresses, Section, sections_of
from tracer.replay.cards.assembly import CodeLine, PlacedCard, ShownCard
from tracer.replay.cards.folding import children
from tracer.replay.figures.plots import Picture
from tracer.replay.flow.source import Source
from tracer.replay.replay import Replay
from tracer.replay.text.words import output_lines

WIDTH = 88
_BEFORE_THE_SCRIPT, _LIBRARY_SECTION = "by hand", "with numpy"
_SMALL_RUN = 3000
_OPENED_IN_SMALL_RUN, _OPENED_IN_LARGE_RUN = 420, 1500
_MAX_DEPTH = 12
_TABLE_COST, _PICTURE_COST = 8, 5


@dataclass(frozen=True)
class HighlightedLine(CodeLine):
    tokens: Tokens


@dataclass(frozen=True)
class Script:
    """A whole source file."""

    name: str
    lines: list[HighlightedLine]

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)


class WalkthroughCard(ShownCard):
    """A card with its code highlighted, and room for the cards inside it."""

    def __init__(self, replay: Replay, entry: PlacedCard) -> None:
        super().__init__(entry, replay.links, WIDTH)
        self.opened: list[WalkthroughCard] = []

    @property
    def code(self) -> list[HighlightedLine]:
        tokens = tokens_of(self.card.run.source(self.card.statement))
        return [
            HighlightedLine(line.number, line.text, line.current, tokens[line.number - 1])
            for line in super().code
        ]


@dataclass(frozen=True)
class ShownLibrary:
    script: Script
    output: str
    match: bool | None
    verdict: str
    made: list[tuple[int, str]]
    """Each line that made something, and what that is."""


def script_of(source: Source) -> Script:
    pairs = enumerate(zip(source.lines, tokens_of(source), strict=False), 1)
    lines = [HighlightedLine(number, text, False, tokens) for number, (text, tokens) in pairs]
    return Script(source.name, lines)


class Walkthrough:
    """Its public attributes are a template's variables."""

    def __init__(self, replay: Replay, addresses: Addresses) -> None:
        self._replay, lesson = replay, replay.lesson
        self.title = replay.title
        self.chapter = printable(lesson.chapter) if lesson else ""
        self.steps = len(replay.history)
        self.scripts = [script_of(source) for source in replay.run.sources]
        self.output = "\n".join(output_lines(replay.history.printed()))
        self.library: ShownLibrary | None = None
        if (side := replay.library) and replay.library_source:
            output, verdict = (
                "\n".join(output_lines(side.output)),
                " ".join(output_lines(side.verdict)),
            )
            made = [(each.end_line, each.text(WIDTH - 16)) for each in replay.links.made]
            self.library = ShownLibrary(
                script_of(replay.library_source), output, side.match, verdict, made
            )
        self.summary, *sections = sections_of(lesson.text if lesson else "", addresses)
        headings = [section.heading.lower() for section in sections]
        self.with_numpy: Section | None = None
        split = headings.index(_BEFORE_THE_SCRIPT) + 1 if _BEFORE_THE_SCRIPT in headings else 0
        if _LIBRARY_SECTION in headings:
            split = headings.index(_LIBRARY_SECTION)
            self.with_numpy = sections.pop(split)
        self.before, self.after = sections[:split], sections[split:]
        self.cards = [WalkthroughCard(replay, entry) for entry in replay.entries()]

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
            shown.opened = [WalkthroughCard(replay, PlacedCard(card)) for card in chosen]
            waiting += [(each, depth + 1) for each in shown.opened]
            drawn: list[Picture] = []
            for each in shown.opened:
                if each.card.kind == "pass" and room > _PICTURE_COST:
                    pictures = replay.pictures(each.card.step)
                    each.pictures, drawn = [new for new in pictures if new not in drawn], pictures
                    room -= _PICTURE_COST * (len(each.pictures) + len(each.grids))
                else:
                    each.grids = []
