"""Which cards a run is shown as, and which cards each one opens into."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from tracer.replay.cards.definitions import DefinitionsCard, definitions_after
from tracer.replay.cards.failures import EndCard, step_card
from tracer.replay.cards.kinds import CallsCard, Card, LoopCard, PassCard, StepCard
from tracer.replay.cards.tables import MAX_ROWS
from tracer.replay.flow.calls import call_text, stints_between
from tracer.replay.flow.exceptions import fatal_step
from tracer.replay.flow.loops import Loop, loop_starting_at
from tracer.replay.flow.run import Run
from tracer.replay.sequences import LazySequence
from tracer.trace.format import Fold
from tracer.trace.history import Stint
from tracer.trace.objects import edits_between

SHORT_TRACE = 40
SHORT_LOOP = 3
_FEW_CALLS = 3
_TIMES_A_FUNCTION_IS_OPENED = 2
_RECURSION_SEARCH = 200
_MAX_OPENED_DEPTH = 30
_PASSES_SEARCHED, _LONGEST_SAMPLE = 3, 200


class InnerLoop(NamedTuple):
    """A loop that ran somewhere inside a card."""

    where: str
    """The passes and calls that it ran in, such as `pass 2, merge([1], [2])`."""
    card: LoopCard


def top_cards(run: Run, fold: Fold) -> Sequence[Card]:
    history = run.history
    steps = len(history)
    ends_by_itself = run.end.reason in ("finished", "exit") and not run.end.message and steps > 0
    has_end = not ends_by_itself and fatal_step(run) != steps
    if fold == "never":
        return LazySequence(
            steps + has_end,
            lambda index: step_card(run, index + 1) if index < steps else EndCard(run),
        )
    if fold == "auto" and steps <= SHORT_TRACE:
        return [*_step_by_step(run), EndCard(run)] if has_end else list(_step_by_step(run))
    opener = _Opener(run)
    cards = list(opener.cards(history.roots[0]))
    threads = history.roots[1:]
    if len(threads) > 4 * _FEW_CALLS:
        cards.append(CallsCard(run, threads))
    else:
        cards += [card for stint in threads for card in opener.call(stint)]
    if threads:
        cards.sort(key=attrgetter("last"))
    last = cards[-1] if cards else None
    raised = isinstance(last, StepCard) and last.step == fatal_step(run)
    return cards if ends_by_itself or raised else [*cards, EndCard(run)]


def _step_by_step(run: Run) -> Iterator[Card]:
    history, done = run.history, 0
    script = history.roots[0]
    while done < len(history):
        # Threads' steps may lie among the definitions, which would hide them.
        may_group = history.stint(done) is script and len(history.roots) == 1
        group = definitions_after(run, script, done, script.last) if may_group else None
        card = group or step_card(run, done + 1)
        yield card
        done = card.last


class _Opener:
    """At the top level, the first calls of each function are shown card by card."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._times_opened: dict[int, int] = {}

    def cards(self, stint: Stint) -> Iterator[Card]:
        for card in _sequence(self._run, stint, stint.first, stint.last, SHORT_LOOP):
            if isinstance(card, CallsCard) and len(card.stints) == 1:
                yield from self.call(card.stints[0])
            else:
                yield card

    def call(self, stint: Stint) -> Iterator[Card]:
        function = id(stint.call.function)
        times = self._times_opened[function] = self._times_opened.get(function, 0) + 1
        fresh = times <= _TIMES_A_FUNCTION_IS_OPENED and stint.depth < _MAX_OPENED_DEPTH
        if fresh and stint.call.function.kind != "class" and not _recurs(stint):
            yield from self.cards(stint)
        else:
            yield CallsCard(self._run, [stint])


def _recurs(stint: Stint) -> bool:
    found = stint.children[:_RECURSION_SEARCH]
    for inner in found:
        if inner.call.function is stint.call.function:
            return True
        found += inner.children[: max(_RECURSION_SEARCH - len(found), 0)]
    return False


def _sequence(
    run: Run, stint: Stint, first: int, last: int, short_loop: int, within: Card | None = None
) -> Iterator[Card]:
    """The cards for some of a call's steps. `within` is the card that opens into them."""
    history, done = run.history, first - 1
    while done < last:
        step = history.next_own_step(stint.call, done)
        if step is None or step > last:
            yield from _calls(run, stint, done + 1, last)
            return
        loop = loop_starting_at(history, stint, step)
        may_group = not isinstance(within, DefinitionsCard)
        if may_group and (definitions := definitions_after(run, stint, done, last)):
            yield definitions
            done = definitions.last
        elif loop and not (isinstance(within, PassCard) and loop.header == within.loop.header):
            if len(loop) > short_loop:
                yield LoopCard(run, loop)
            else:
                yield from (PassCard(run, loop, index) for index in range(len(loop)))
            done = max(loop.last, step)
        else:
            if step > done + 1:
                yield from _calls(run, stint, done + 1, step)
            yield step_card(run, step)
            done = step


def _calls(run: Run, stint: Stint, first: int, last: int) -> Iterator[Card]:
    calls = stints_between(stint, first, last)
    if len(calls) > _FEW_CALLS:
        yield CallsCard(run, calls)
    else:
        yield from (CallsCard(run, [call]) for call in calls)


def children(card: Card) -> Sequence[Card]:
    """What a card opens into. Inner loops of more than one pass get tables of their own."""
    run = card.run
    if isinstance(card, LoopCard):
        return LazySequence(len(card.loop), lambda index: PassCard(run, card.loop, index))
    if isinstance(card, PassCard | DefinitionsCard):
        return list(_sequence(run, card.stint, card.first, card.last, 1, within=card))
    if not isinstance(card, CallsCard):
        return []
    if len(card.stints) > 1:
        return LazySequence(len(card.stints), lambda index: CallsCard(run, [card.stints[index]]))
    return list(_sequence(run, card.stints[0], card.first, card.last, 1))


def index_of_step(cards: Sequence[Card], step: int) -> int:
    """The card that holds a step, or failing that the next one."""
    return min(bisect_left(cards, step, key=attrgetter("last")), len(cards) - 1)


def cards_within(cards: Sequence[Card], steps: range) -> Iterator[Card]:
    """Those that show just these steps. A card that reaches past either end is opened."""

    def from_start(siblings: Sequence[Card]) -> Iterator[Card]:
        indexes = range(index_of_step(siblings, steps.start), len(siblings))
        return (siblings[index] for index in indexes)

    pending = [from_start(cards)]
    while pending:
        card = next(pending[-1], None)
        if card is None or card.first >= steps.stop + (card.kind == "end"):
            pending.pop()
        elif card.first >= steps.start and card.last < steps.stop:
            yield card
        elif card.last >= steps.start and (inside := children(card)):
            pending.append(from_start(inside))


def inner_tables(card: Card, shown: set[int], earliest: bool = False) -> Iterator[InnerLoop]:
    """One table for each loop inside a card, and where it ran, less those in `shown`.

    It is taken from the pass in which most happens, or else from the `earliest` that has it.
    """
    if isinstance(card, PassCard):
        shown.add(card.loop.header)
    pending: list[tuple[str, Card]] = [("", card)]
    opened = set()
    while pending:
        where, current = pending.pop()
        if isinstance(current, LoopCard) and current is not card:
            if current.loop.header in shown:
                continue
            shown.add(current.loop.header)
            yield InnerLoop(where, current)
        inside = () if isinstance(current, DefinitionsCard) else children(current)
        if isinstance(current, CallsCard):
            call = current.stints[0]
            if len(current.stints) > 1:
                inside = inside[:1]
            elif id(call.call.function) in opened:
                continue
            else:
                opened.add(id(call.call.function))
                where = _further_in(where, call_text(card.run, call.call, 44, digits=4))
        elif isinstance(current, LoopCard):
            indexes = range(len(inside)) if earliest else _busiest_passes(current.loop)
            inside = [inside[index] for index in indexes[:_PASSES_SEARCHED]]
        elif isinstance(current, PassCard):
            where = _further_in(where, f"pass {current.row.index + 1}")
        pending += [(where, each) for each in reversed(inside) if not isinstance(each, StepCard)]


def _busiest_passes(loop: Loop) -> Sequence[int]:
    """Among the first: by their edits, and then their steps, unless they are too long to show."""

    def activity(index: int) -> tuple[int, int]:
        first, last = loop.bounds(index)
        edits = len(edits_between(loop.history.edits, first - 1, last))
        return (edits, last - first) if last - first < _LONGEST_SAMPLE else (0, 0)

    return sorted(range(min(len(loop), MAX_ROWS)), key=activity, reverse=True)


def _further_in(where: str, place: str) -> str:
    return f"{where}, {place}" if where else place
