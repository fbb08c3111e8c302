"""The viewer's keys, from which its bindings, its footer and its help screen are all made."""

from typing import NamedTuple

from rich.style import Style
from rich.text import Text

from tracer.render.drawing.styles import STRONG


class Key(NamedTuple):
    """One of the viewer's keys. `names` and `action` are as Textual spells them."""

    names: str
    label: str
    action: str
    meaning: str
    short: str = ""
    """Its word in the footer, if it is there."""


KEYS = (
    Key("right,l,down,j", "→ ↓ l j", "move(1)", "next card", "next"),
    Key("left,h,up,k", "← ↑ h k", "move(-1)", "previous card", "back"),
    Key("enter,i", "Enter i", "unfold", "open a loop, pass or call", "open"),
    Key("escape,u,backspace", "Esc u", "fold", "fold it again", "fold"),
    Key("n", "n", "move_pass(1)", "next pass", "pass"),
    Key("p", "p", "move_pass(-1)", "previous pass"),
    Key("s", "s", "step(1)", "one step, into calls", "step"),
    Key("S", "S", "step(-1)", "one step back"),
    Key("o", "o", "step_over", "step over calls"),
    Key("O", "O", "step_out", "step out of this call"),
    Key("g,home", "g Home", "first", "first card"),
    Key("G,end", "G End", "last", "last card"),
    Key("colon", ":", "ask('step')", "go to a step"),
    Key("r", "r", "ask('line')", "run to a line"),
    Key("v", "v", "ask('variable')", "choose a variable"),
    Key("right_square_bracket", "]", "change(True)", "its next change"),
    Key("left_square_bracket", "[", "change(False)", "its previous change"),
    Key("slash", "/", "ask('search')", "search code, values, output"),
    Key("semicolon", ";", "search", "search again"),
    Key("space", "Space", "play", "play or pause", "play"),
    Key("tab", "Tab", "choose_next(1)", "next pane", "pane"),
    Key("shift+tab", "Shift-Tab", "choose_next(-1)", "previous pane"),
    Key("z", "z", "zoom", "that pane alone, and back"),
    Key("pagedown,ctrl+d", "PgDn", "scroll(1)", "scroll down"),
    Key("pageup,ctrl+u", "PgUp", "scroll(-1)", "scroll up"),
    Key("c", "c", "plot", "plot the next variable"),
    Key("w", "w", "other_side", "the NumPy version, and back"),
    Key("t", "t", "overlay('lesson')", "the lesson's text"),
    Key("question_mark,f1", "?", "overlay('keys')", "this help", "help"),
    Key("q,ctrl+c", "q", "quit", "quit", "quit"),
)
_MOUSE = "Mouse: the wheel scrolls a pane. Click a pass, a source line or a key."


def clickable(text: Text, action: str) -> Text:
    text.stylize(Style(meta={"@click": f"app.{action}"}))
    return text


def footer(width: int) -> Text:
    """The last two keys, help and quit, always stay."""
    items = [
        clickable(Text.assemble((key.label.split()[0], STRONG), f" {key.short}"), key.action)
        for key in KEYS
        if key.short
    ]
    for dropped in ("Space", "s ", "n ", "Tab", "Esc"):
        if sum(len(item) + 2 for item in items) - 1 > width:
            items = [item for item in items if not item.plain.startswith(dropped)]
    return Text(" ") + Text("  ").join(items)


def help_lines(width: int) -> list[Text]:
    cells = [Text.assemble((f"{key.label:<10}", STRONG), f"{key.meaning:<28}") for key in KEYS]
    if width >= 76:
        half = (len(cells) + 1) // 2
        cells = [
            left + right for left, right in zip(cells[:half], [*cells[half:], Text()], strict=False)
        ]
    return [*cells, Text(), Text(_MOUSE[:width])]
