"""A whole trace, ready to be shown: the run, its cards, and the NumPy side."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from tracer.replay import folding
from tracer.replay.cards import Card, LoopCard
from tracer.replay.links import Link, Links
from tracer.replay.pictures import Grid, Picture, grids_for, picture_of
from tracer.replay.places import sharing, variables_in
from tracer.replay.run import Run
from tracer.replay.source import Source
from tracer.replay.text import visible
from tracer.trace.format import Document, Lesson, Settings
from tracer.trace.loading import open_recording


def summary_of(lesson: Lesson) -> str:
    """Its first paragraph, as plain text."""
    paragraph = " ".join(lesson.text.partition("\n\n")[0].split())
    plain = re.sub(r"\[([^][]*)\]\([^()]*\)", r"\1", paragraph).replace("`", "")
    return "" if plain.startswith("#") else visible(plain)


@dataclass(frozen=True)
class Entry:
    """A top-level card, with what a linear document shows beside it."""

    number: int
    card: Card
    inner: list[tuple[str, LoopCard]]
    shared: list[str]
    """Sharing that this card's step brought about."""
    pictures: list[Picture]
    """The declared plots, where a loop has changed them and where they reach their last form."""


class Replay:
    def __init__(self, document: Document, name: str, settings: Settings | None = None) -> None:
        self.document = document
        self.lesson, self.library = document.lesson, document.library
        self.settings = settings or (self.lesson.settings if self.lesson else Settings())
        self.history = open_recording(document.recording, name)
        self.run = Run(self.history, document.end, self.settings)
        self.library_source: Source | None = None
        self._links: Links | None = None
        if self.library:
            self._links = Links(self.run, open_recording(self.library.recording, name))
            self.library_source = Source(self.library.recording.files[0])

    @property
    def title(self) -> str:
        return visible(self.lesson.title) if self.lesson else self.run.sources[0].name

    @property
    def summary(self) -> str:
        return summary_of(self.lesson) if self.lesson else ""

    @cached_property
    def cards(self) -> Sequence[Card]:
        return folding.top_cards(self.run, self.settings.fold)

    def entries(self, start: int = 0) -> Iterator[Entry]:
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
            yield Entry(index + 1, card, inner, self.new_sharing(card), fresh)
            drawn = worthy or drawn

    def links(self, card: Card) -> list[Link]:
        return self._links.at(card) if self._links else []

    def sharing(self, card: Card) -> list[str]:
        return sharing(self.history, card.step, self.run.data_at(card.step, card.stint.call))

    def new_sharing(self, card: Card) -> list[str]:
        """Sharing within a value that an assignment made, or between it and a plain name."""
        if card.kind != "step" or card.statement.kind != "assign":
            return []
        changed = {change.name for change in card.values if not change.edited}
        data = self.run.data_at(card.step, card.stint.call) if changed else {}
        named = {name: data[name] for name in card.statement.names if name in data}
        return [
            sentence
            for sentence in sharing(self.history, card.step, named, budget=60)
            if changed & variables_in(sentence)
        ]

    def grids(self, card: Card) -> list[Grid]:
        """For a loop: as the whole of it leaves them."""
        changes = self.run.changes(card.stint.call, card.first, card.last)
        return grids_for(self.run, changes, card.first, card.last)

    def _unmarked_pictures(self, step: int) -> list[Picture]:
        return [replace(picture, marked={}) for picture in self.pictures(step)]

    def pictures(self, step: int) -> list[Picture]:
        found = (picture_of(self.run, plot, step) for plot in self.settings.plots)
        return [picture for picture in found if picture]
