"""The state at a card: its variables, its call stack and the output so far."""

from itertools import islice
from typing import NamedTuple

from tracer.replay.cards.kinds import Card
from tracer.replay.changes.intervals import Interval
from tracer.replay.figures.grids import Grid, grid_of
from tracer.replay.flow.calls import Setting, call_text
from tracer.replay.text.phrases import MORE, width_of
from tracer.replay.text.words import counted, output_lines
from tracer.replay.values.notation import BRIEF_DIGITS
from tracer.replay.values.sharing import sharing
from tracer.replay.values.writing import text_of

_MAX_VARIABLES, _MAX_CALLS, _MAX_SHARING = 60, 20, 6
_OUTPUT_PIECES = 600
_VALUE_LINES = 3


class ShownVariable(NamedTuple):
    name: str
    is_changed: bool
    text: str
    grid: Grid | None
    """If it reads better than the text."""


class ShownCall(NamedTuple):
    text: str
    line: int | None


def variables_at(card: Card, width: int) -> list[ShownVariable]:
    """If there are too many, the changed ones come first. The width is for names and values."""
    data = card.run.data_at(card.step, card.stint.call)
    changes = card.run.changes(card.stint.call, card.first, card.step) if card.kind != "end" else []
    changed = {change.name for change in changes if change.is_certain}
    names = list(data)
    if len(names) > _MAX_VARIABLES:
        names = sorted(names, key=lambda name: name not in changed)[:_MAX_VARIABLES]
    room = width - min(max(map(width_of, names), default=0), 14)
    interval = Interval(card.run.history, min(card.first - 1, card.step), card.step)
    shown = []
    for name in names:
        text = text_of(data[name], room)
        if text.is_cut:
            text = text_of(data[name], _VALUE_LINES * (room - 6), BRIEF_DIGITS)
        is_long = width_of(text) > (24 if name in changed else 2 * room)
        grid = grid_of(interval, name, data[name], most=(10, 12)) if is_long else None
        shown.append(ShownVariable(name, name in changed, text, grid))
    return shown


def sharing_at(card: Card) -> list[str]:
    return list(map(str, sharing(card.run.data_at(card.step, card.stint.call))[:_MAX_SHARING]))


def stack_at(card: Card, width: int) -> list[ShownCall]:
    """Innermost first, each with its parameters as they are now."""
    run, history, calls = card.run, card.run.history, []
    for stint in islice(card.stint.stack(), _MAX_CALLS):
        if stint is not card.stint or card.kind == "calls":
            # A statement is logged when it ends, so the one that is waiting is the next.
            step = history.next_own_step(stint.call, card.step)
            line = history.statement(step).line if step else None
        elif card.is_failure and card.step:
            line = history.statement(card.step).line
        else:
            line = card.line
        # A waiting call learns what was done to its `nonlocal`s only when it goes on.
        source = run.source(history.recording.statements[stint.call.function.statement])
        unsure = frozenset(() if stint is card.stint else source.nonlocals)
        text = call_text(run, stint.call, width, True, BRIEF_DIGITS, card.step, Setting(unsure))
        calls.append(ShownCall(run.sources[0].name if stint is history.roots[0] else text, line))
    if (hidden := card.stint.depth + 1 - _MAX_CALLS) > 0:
        calls.append(ShownCall(f"{MORE} {counted(hidden, 'more call')}", None))
    return calls


def output_at(card: Card) -> list[str]:
    """The latest part of it. What was typed shows where a terminal would have echoed it."""
    history = card.run.history
    stop = history.outputs_between(0, card.step).stop
    pieces = history.outputs[max(stop - _OUTPUT_PIECES, 0) : stop]
    lines = output_lines("".join(piece.text[-20_000:] for piece in pieces), most=200)
    return [MORE, *lines] if stop > _OUTPUT_PIECES else lines
