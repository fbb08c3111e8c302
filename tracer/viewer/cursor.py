"""Where the reader is: a path from a top-level card down through the cards that are open."""

from collections.abc import Sequence
from dataclasses import dataclass

from tracer.replay.cards.folding import children, index_of_step
from tracer.replay.cards.kinds import CallsCard, Card, LoopCard, PassCard
from tracer.replay.flow.loops import enclosing_loops


@dataclass
class Level:
    """The cards that one card opens into, and which of them is chosen."""

    cards: Sequence[Card]
    index: int

    def __post_init__(self) -> None:
        self.card = self.cards[self.index]


class Cursor:
    """Each move returns whether it went anywhere."""

    def __init__(self, cards: Sequence[Card]) -> None:
        self.path = [Level(cards, 0)]

    @property
    def card(self) -> Card:
        return self.path[-1].card

    def _choose(self, depth: int, index: int) -> None:
        self.path[depth:] = [Level(self.path[depth].cards, index)]

    def first(self) -> bool:
        self._choose(0, 0)
        return True

    def last(self) -> bool:
        self._choose(0, len(self.path[0].cards) - 1)
        return True

    def move(self, by: int) -> bool:
        """To the next or previous card. Leaving an open pass opens the one beside it."""
        for depth in reversed(range(len(self.path))):
            level = self.path[depth]
            if 0 <= level.index + by < len(level.cards):
                was_open = depth < len(self.path) - 1 and level.card.kind == "pass"
                self._choose(depth, level.index + by)
                if was_open and self.card.kind == "pass":
                    self.unfold(at_end=by < 0)
                return True
            if by < 0 and depth and self.path[depth - 1].card.kind != "pass":
                del self.path[depth:]
                return True
        return False

    def unfold(self, at_end: bool = False) -> bool:
        if inside := children(self.card):
            self.path.append(Level(inside, len(inside) - 1 if at_end else 0))
        return bool(inside)

    def fold(self) -> bool:
        return len(self.path) > 1 and bool(self.path.pop())

    def go_to(self, step: int, stop_at: PassCard | None = None) -> bool:
        """Open whatever holds a step, down to the step itself or to a given pass."""
        depth = next(
            (
                at
                for at, level in enumerate(self.path)
                if not level.card.first <= step <= level.card.last
            ),
            len(self.path) - 1,
        )
        depth = 0 if stop_at or self.card.run.history.roots[1:] else depth
        self._choose(depth, self._holder(self.path[depth].cards, step))
        while not _is_same_pass(self.card, stop_at) and (inside := children(self.card)):
            self.path.append(Level(inside, self._holder(inside, step)))
        return True

    def _holder(self, cards: Sequence[Card], step: int) -> int:
        history = self.card.run.history
        index = index_of_step(cards, step)
        if history.roots[1:] and isinstance(cards, list):  # Threads' cards overlap in time.
            wanted = history.stint(step).thread
            for later in range(index, len(cards)):
                card = cards[later]
                stints = card.stints if isinstance(card, CallsCard) else [card.stint]
                threads = {each.thread for each in stints}
                if wanted in threads and card.first <= step:
                    return later
        return index

    def move_pass(self, by: int) -> bool:
        """To the next or previous pass of the innermost loop that has one."""
        card, run = self.card, self.card.run
        if isinstance(card, PassCard):
            step = card.loop.test(card.row.index)
        else:
            step = min(card.step, len(run.history))
        for stint in run.history.stack(step) if step else ():
            own = run.history.next_own_step(stint.call, step - 1)
            for loop in enclosing_loops(run.history, own) if own else ():
                index = loop.pass_at(step) + by
                if 0 <= index < len(loop):
                    return self.go_to(loop.test(index), stop_at=PassCard(run, loop, index))
        return False

    def table_around(self) -> LoopCard | None:
        """The loop of which the current card is a pass."""
        outer = self.path[-2].card if len(self.path) > 1 else None
        return outer if isinstance(outer, LoopCard) else None

    def trail(self) -> str:
        """Such as `card 6 of 12 › pass 2 › 3 of 5`."""
        top, *inner = self.path
        parts = [f"card {top.index + 1:,} of {len(top.cards):,}"]
        for level in inner[-4:]:
            card = level.card
            if isinstance(card, PassCard):
                parts.append(f"pass {card.row.index + 1:,}" if card.kind == "pass" else "loop")
            else:
                parts.append(
                    "call" if card.kind == "calls" else f"{level.index + 1} of {len(level.cards)}"
                )
        if len(inner) > 4:
            parts.insert(1, "…")
        return " › ".join(parts)


def _is_same_pass(card: Card, wanted: PassCard | None) -> bool:
    if wanted is None or card.kind != "pass":
        return False
    return (card.first, card.last, card.line) == (wanted.first, wanted.last, wanted.line)
