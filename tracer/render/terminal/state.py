"""The state at a card as lines: its variables, its call stack and the output so far."""

from itertools import islice

from rich.text import Text

from tracer.render.terminal.lines import CURRENT, QUIET, STRONG, Page, pad
from tracer.render.terminal.tables import grid_lines
from tracer.replay.cards import Card
from tracer.replay.pictures import grid_of
from tracer.replay.replay import Replay
from tracer.replay.text import Writer, counted, is_cut, output_lines, visible

_MAX_VARIABLES = 60
_MAX_CALLS = 20
_OUTPUT_PIECES = 600
_VALUE_LINES = 3


def variable_lines(page: Page, replay: Replay, card: Card, watched: str = "") -> list[Text]:
    """A changed variable has a `*` before it."""
    history, step = replay.history, card.step
    data = replay.run.data_at(step, card.stint.call)
    changed = {change.name for change in card.values if not change.stays}
    names = list(data)
    if len(names) > _MAX_VARIABLES:
        names = sorted(names, key=lambda name: name not in changed)[:_MAX_VARIABLES]
    margin = min(max(map(len, names), default=0), 14)
    room = page.width - margin - 4
    lines: list[Text] = []
    for name in names:
        style = STRONG if name in changed else ""
        label = Text.assemble(("* " if name in changed else "  ", style), (visible(name), style))
        if name == watched:
            label.stylize("underline", 2)
        label = pad(label, margin + 2) + "  "
        text = Writer(history, step).text(data[name], room)
        if is_cut(text):
            text = Writer(history, step, digits=4).text(data[name], _VALUE_LINES * (room - 6))
        is_long = len(text) > (24 if name in changed else 2 * room)
        grid = is_long and grid_of(history, name, data[name], (card.first, step), most=(10, 12))
        if grid:
            heading, *rows = grid_lines(page.narrowed(4), grid)
            lines += [label + heading[len(grid.name) + 1 :], *(Text("    ") + row for row in rows)]
        else:
            lines += page.hang(label, Text(text))
    for sentence in replay.sharing(card)[:6]:
        lines += page.hang(Text("  "), Text(sentence, "italic"), extra=2)
    return lines or [Text("none yet", QUIET)]


def stack_lines(page: Page, replay: Replay, card: Card) -> list[Text]:
    history, run = replay.history, replay.run
    lines, stint = [], card.stint
    line: int | None = card.line if card.kind != "calls" else None
    for depth, each in enumerate(islice(stint.stack(), _MAX_CALLS)):
        if depth or line is None:
            # A statement is logged when it ends, so the one that is waiting is the next.
            waiting = history.next_own_step(each.call, card.step)
            line = history.statement(waiting).line if waiting else None
        place = f"  line {line}" if line else ""
        is_script = each is history.roots[0]
        name = run.sources[0].name if is_script else run.call_text(each, page.width - 12, digits=4)
        mark = Text.assemble((f"{CURRENT} " if depth == 0 else "  ", STRONG))
        lines += page.hang(mark, Text.assemble(name, (place, QUIET)))
    if stint.depth >= _MAX_CALLS:
        lines.append(Text(f"  … {counted(stint.depth + 1 - _MAX_CALLS, 'more call')}", QUIET))
    return lines


def printed_lines(page: Page, replay: Replay, card: Card) -> list[Text]:
    """The latest part of it. What was typed shows where a terminal would have echoed it."""
    span = replay.history.outputs_between(0, card.step)
    pieces = replay.history.outputs[max(span.stop - _OUTPUT_PIECES, 0) : span.stop]
    text = "".join(piece[-20_000:] for _, _, piece in pieces)
    lines = [part for line in output_lines(text, most=200) for part in page.wrap(line)]
    return [Text("…", QUIET)] * (span.stop > _OUTPUT_PIECES) + lines or [Text("none yet", QUIET)]
