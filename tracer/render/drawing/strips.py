"""A flat list as lines: its indexes, its items, and the variables under the items they point at."""

from rich.cells import cell_len
from rich.text import Text

from tracer.render.drawing.grids import marked_cell
from tracer.render.drawing.styles import QUIET
from tracer.replay.figures.strips import Strip
from tracer.replay.text.phrases import MORE, clip

_NAME_WIDTH = 16


def strip_lines(strip: Strip, width: int) -> list[Text]:
    """Items that do not fit are left out, those furthest from the marked ones first."""
    name = clip(strip.name, _NAME_WIDTH)
    labels = {at: ",".join(strip.pointers.get(at, ())) for at in strip.indexes}
    cells = dict(zip(strip.indexes, strip.cells, strict=True))
    widths = {
        at: max(len(str(at)), cell_len(cells[at]), cell_len(labels[at]) - 1) + 2
        for at in strip.indexes
    }
    shown, marked = list(strip.indexes), sorted(strip.read | strip.written)
    while len(shown) > 1 and cell_len(name) + 5 + sum(widths[at] for at in shown) > width:
        shown.pop(-1 if shown[-1] - marked[-1] >= marked[0] - shown[0] else 0)
    lead = f"{name} {MORE}" if shown[0] else f"{name} "
    margin = " " * cell_len(lead)

    def aligned(texts: dict[int, str], pad: str) -> str:
        parts = (" " * (widths[at] - cell_len(texts[at] + pad)) + texts[at] + pad for at in shown)
        return (margin + "".join(parts)).rstrip()

    items = Text.assemble((lead, QUIET))
    for at in shown:
        items += marked_cell(cells[at], widths[at] - 2, at in strip.written, at in strip.read)
    if shown[-1] < strip.size - 1:
        items.append(MORE, QUIET)
    lines = [Text(aligned({at: str(at) for at in shown}, " "), QUIET), items]
    if any(labels[at] for at in shown):
        # A name may take its item's whole width, but for one space before it.
        names = {
            at: text if cell_len(text) == widths[at] - 1 else f"{text} "
            for at, text in labels.items()
        }
        lines.append(Text(aligned(names, "")))
    return lines
