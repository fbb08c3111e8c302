"""A walkthrough as Markdown, in the subset that repository hosts, MkDocs and Quarto share."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment

from tracer.render import templating
from tracer.render.drawing.grids import grid_lines
from tracer.render.drawing.plots import plot_lines
from tracer.render.drawing.strips import strip_lines
from tracer.render.drawing.styles import CURRENT
from tracer.render.walkthrough import WIDTH, Walkthrough
from tracer.replay.cards.assembly import CodeLine
from tracer.replay.figures.grids import Grid
from tracer.replay.figures.plots import Picture
from tracer.replay.figures.strips import Strip
from tracer.replay.replay import Replay

_FIGURE_WIDTH = WIDTH - 12
_SPECIAL = re.compile(r"[\\`*_\[\]<>&|#~$!{}^@]")


def plain(text: str) -> str:
    """Character references, because not every flavour honours every backslash escape."""
    return _SPECIAL.sub(lambda found: f"&#{ord(found[0])};", text)


def code(text: str) -> str:
    """Inline code that is safe in a table's cell too."""
    if not text.strip():
        return ""
    awkward = "`" in text or "|" in text or text.endswith("\\")
    return f"<code>{plain(text)}</code>" if awkward else f"`{text}`"


def fenced(text: str, language: str = "text") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"


def numbered(lines: Iterable[CodeLine]) -> str:
    rows = (f"{CURRENT if line.current else ' '} {line.number:>2}  {line.text}" for line in lines)
    return fenced("\n".join(row.rstrip() for row in rows))


def drawing(figure: Grid | Strip | Picture) -> str:
    if isinstance(figure, Grid):
        lines = grid_lines(figure, _FIGURE_WIDTH)
    elif isinstance(figure, Strip):
        lines = strip_lines(figure, _FIGURE_WIDTH)
    else:
        lines = plot_lines(figure, _FIGURE_WIDTH)
    return fenced("\n".join(line.plain.rstrip() for line in lines))


@cache
def jinja() -> Environment:
    filters = {each.__name__: each for each in (plain, code, fenced, numbered, drawing)}
    return templating.environment(filters, escape_html=False)


def to_markdown(replay: Replay, template: Path | None = None) -> str:
    """A link to another lesson leads to that lesson's export in the same folder."""
    page = Walkthrough(replay, lambda name: f"{quote(name)}.md")
    return templating.fill(jinja(), "walkthrough.md", template, **vars(page)).rstrip() + "\n"
