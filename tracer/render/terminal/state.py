"""The state at a card as lines: its variables, its call stack and the output so far."""

from rich.cells import cell_len
from rich.text import Text

from tracer.printable import printable
from tracer.render.drawing.grids import grid_lines
from tracer.render.drawing.styles import CURRENT, QUIET, STRONG
from tracer.render.terminal.lines import Page, pad
from tracer.replay.cards import state
from tracer.replay.cards.assembly import MAX_NAME_WIDTH
from tracer.replay.cards.kinds import Card


def variable_lines(page: Page, card: Card, watched: str = "") -> tuple[list[Text], int]:
    """The lines, and which is the first changed variable's. Each of those has a `*` before it."""
    variables = state.variables_at(card, page.width - 4)
    margin = min(max((cell_len(each.name) for each in variables), default=0), MAX_NAME_WIDTH)
    lines, changed_lines = list[Text](), list[int]()
    for name, is_changed, text, grid in variables:
        label = Text(f"  {printable(name)}")
        if is_changed:
            label = Text.assemble((f"* {printable(name)}", STRONG))
            changed_lines.append(len(lines))
        if name == watched:
            label.stylize("underline", 2)
        label = pad(label, margin + 2) + "  "
        if grid:
            heading, *rows = grid_lines(grid, page.narrowed(4).width, is_named=False)
            lines += [label + heading, *(Text("    ") + row for row in rows)]
        else:
            lines += page.hang(label, Text(text))
    for sentence in state.sharing_at(card):
        lines += page.hang(Text("  "), Text(sentence, "italic"), extra=2)
    return lines or [Text("none yet", QUIET)], min(changed_lines, default=0)


def stack_lines(page: Page, card: Card) -> list[Text]:
    lines: list[Text] = []
    for text, line in state.stack_at(card, page.width - 12):
        mark = Text.assemble(("  " if lines else f"{CURRENT} ", STRONG))
        lines += page.hang(mark, Text.assemble(text, (f"  line {line}" if line else "", QUIET)))
    return lines


def printed_lines(page: Page, card: Card) -> list[Text]:
    lines = [part for line in state.output_at(card) for part in page.wrap(line)]
    return lines or [Text("none yet", QUIET)]
