"""Lines of styled text: wrapping, and source code."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, replace

from rich.console import Console, ConsoleOptions, RenderableType
from rich.text import Text

from tracer.render.drawing.styles import CURRENT, QUIET, STRONG
from tracer.replay.flow.source import Source

_TOKEN_STYLES = {
    "comment": "dim italic", "keyword": "magenta", "string": "green", "number": "cyan",
    "definition": "bold",
}  # fmt: skip


@dataclass(frozen=True)
class Page:
    """Where lines are going: how wide they may be, and whether colour will show."""

    console: Console
    width: int
    coloured: bool = True

    def narrowed(self, by: int) -> "Page":
        return replace(self, width=max(self.width - by, 12))

    @property
    def options(self) -> ConsoleOptions:
        """Frames keep their characters in any encoding: the output stream spells them out."""
        options = self.console.options.update_width(self.width)
        options.encoding, options.legacy_windows = "utf-8", False
        return options

    def render(self, renderable: RenderableType) -> list[Text]:
        """One of Rich's own renderables, as lines."""
        drawn = self.console.render_lines(renderable, self.options, pad=False)
        lines = [Text.assemble(*((text, style or "") for text, style, _ in row)) for row in drawn]
        for line in lines:
            line.rstrip()
        return lines

    def wrap(self, text: Text | str, style: str = "") -> list[Text]:
        return self.hang(Text(), Text(text, style) if isinstance(text, str) else text)

    def hang(self, prefix: Text, body: Text, extra: int = 0) -> list[Text]:
        """Wrap `body` after `prefix`, with later lines indented to match and `extra` more."""
        room = max(self.width - prefix.cell_len, 8)
        if body.cell_len <= room:
            return [prefix + body]
        extra = min(extra, room // 3)
        first, *rest = body.wrap(self.console, room, overflow="fold")
        if rest and extra:
            remainder = body[len(first.plain.rstrip()) :]
            remainder = remainder[len(remainder) - len(remainder.plain.lstrip()) :]
            rest = list(remainder.wrap(self.console, room - extra, overflow="fold"))
        margin = Text(" " * (prefix.cell_len + extra))
        return [prefix + first, *(margin + line for line in rest)]

    def code(self, source: Source, numbers: Iterable[int], marked: Container[int]) -> list[Text]:
        return [line for number in numbers for line in self.code_line(source, number, marked)]

    def gutter(self, source: Source) -> str:
        """What stands before a line that has no number."""
        return f"{' ' * (len(str(len(source.lines))) + 3)}│ "

    def code_line(self, source: Source, number: int, marked: Container[int]) -> list[Text]:
        plain = source.lines[number - 1]
        text = Text(plain)
        if self.coloured:
            from tracer.render.highlight import tokens_of

            tokens = tokens_of(source)[number - 1]
            text = Text.assemble(*((piece, _TOKEN_STYLES.get(kind, "")) for kind, piece in tokens))
        label = str(number).rjust(len(str(len(source.lines))))
        if number in marked:
            gutter = Text.assemble((f"{CURRENT} {label} ", STRONG), ("│ ", QUIET))
            text.stylize(STRONG)
        else:
            gutter = Text.assemble((f"  {label} │ ", QUIET))
        return self.hang(gutter, text, extra=len(plain) - len(plain.lstrip()) + 4)


def pad(text: Text, width: int) -> Text:
    return text + " " * (width - text.cell_len)
