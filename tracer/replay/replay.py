"""A whole trace, ready to be shown: the run, its cards, and the NumPy side."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from tracer.errors import TracerError
from tracer.printable import printable
from tracer.replay.cards import folding
from tracer.replay.cards.assembly import PlacedCard, ShownCard
from tracer.replay.cards.kinds import Card
from tracer.replay.cards.selected import selected_cards
from tracer.replay.comparison.links import Links
from tracer.replay.figures.plots import Picture, picture_of
from tracer.replay.flow.run import Run
from tracer.replay.flow.source import Source
from tracer.trace.format import Document, Fold, Lesson, Settings
from tracer.trace.loading import open_recording


def summary_of(lesson: Lesson) -> str:
    """Its first paragraph, as plain text."""
    paragraph = " ".join(lesson.text.partition("\n\n")[0].split())
    plain = re.sub(r"\[([^][]*)\]\([^()]*\)", r"\1", paragraph).replace("`", "")
    return "" if plain.startswith("#") else printable(plain)


class Replay:
    """What every screen and export starts from. `name` is the trace's, for messages."""

    def __init__(self, document: Document, name: str, settings: Settings | None = None) -> None:
        self.document = document
        self.lesson, self.library = document.lesson, document.library
        self.settings = settings or (self.lesson.settings if self.lesson else Settings())
        self.history = open_recording(document.recording, name)
        self.run = Run(self.history, document.end, self.settings)
        side = self.library.recording if self.library else None
        self.links = Links(self.run, open_recording(side, name) if side else None)
        self.library_source = Source(side.files[0]) if side else None
        self.steps = range(1, len(self.history) + 1)
        """Those that are shown."""

    @property
    def title(self) -> str:
        return printable(self.lesson.title) if self.lesson else self.run.sources[0].name

    @property
    def summary(self) -> str:
        return summary_of(self.lesson) if self.lesson else ""

    @cached_property
    def cards(self) -> Sequence[Card]:
        return self.cards_with(self.settings.fold)

    def cards_with(self, fold: Fold) -> Sequence[Card]:
        return selected_cards(self.run, folding.top_cards(self.run, fold), bool(self.document.only))

    def narrow_to(self, steps: slice) -> None:
        """Show only the steps from `start` to `stop`, both included, or else to the end."""
        total = len(self.history)
        self.steps = range(steps.start, min(total if steps.stop is None else steps.stop, total) + 1)
        if not (self.steps and self.steps.start):
            raise TracerError(f"--steps names none of the steps, which are 1 to {total:,}")
        self.cards = list(folding.cards_within(self.cards, self.steps))

    def entries(self, start: int = 0) -> Iterator[PlacedCard]:
        """The top-level cards as a document has them.

        Each inner loop gets one table. A declared plot shows where a loop has changed it, and
        where it reaches its last form.
        """
        shown: set[int] = set()
        drawn, final = list[Picture](), self._unmarked_pictures(len(self.history))
        for index in range(start, len(self.cards)):
            card = self.cards[index]
            inner = list(folding.inner_tables(card, shown))
            pictures = self._unmarked_pictures(card.last)
            worthy = (
                pictures if card.kind != "step" else [each for each in pictures if each in final]
            )
            fresh = [picture for picture in worthy if picture not in drawn]
            yield PlacedCard(card, index + 1, inner, fresh)
            drawn = worthy or drawn

    def show(self, card: Card | PlacedCard, width: int) -> ShownCard:
        return ShownCard(
            card if isinstance(card, PlacedCard) else PlacedCard(card), self.links, width
        )

    def _unmarked_pictures(self, step: int) -> list[Picture]:
        return [replace(picture, marked={}) for picture in self.pictures(step)]

    def pictures(self, step: int) -> list[Picture]:
        found = (picture_of(self.run, plot, step) for plot in self.settings.plots)
        return [picture for picture in found if picture]
