"""The one widget of the viewer: a bordered, scrolling list of lines."""

from rich.text import Text
from textual import events
from textual.geometry import Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from tracer.viewer.panes import Content

SIDE_ROOM = 4
"""The border, a space on the left, and the scroll bar or a space on the right."""


class Pane(ScrollView, can_focus=False):
    DEFAULT_CSS = """
    Pane { position: absolute; border: round ansi_bright_black; padding: 0 0 0 1;
        background: ansi_default; color: ansi_default; overflow-x: hidden; overflow-y: auto;
        border-title-color: ansi_default; border-subtitle-color: ansi_default;
        scrollbar-size-vertical: 1; scrollbar-background: ansi_default;
        scrollbar-color: ansi_bright_black; }
    Pane.chosen { border-title-style: bold reverse; }
    """

    class Clicked(Message):
        def __init__(self, pane: str, number: int) -> None:
            super().__init__()
            self.pane, self.number = pane, number

    def __init__(self, name: str) -> None:
        super().__init__(name=name)
        self.content = Content("", [])

    def show(self, content: Content, left: int, top: int, width: int, height: int) -> None:
        self.content = content
        hidden = len(content.lines) - (height - 2)
        self.border_title = Text(content.title)
        self.border_subtitle = Text(
            " · ".join(filter(None, ("scrolls" if hidden > 0 else "", content.hint)))
        )
        self.styles.offset, self.styles.width, self.styles.height = (left, top), width, height
        self.virtual_size = Size(width - SIDE_ROOM, len(content.lines))
        wanted = content.focus - (height - 2) // 2 if content.focus >= height - 3 else 0
        self.set_scroll(None, max(min(wanted, hidden), 0))
        self.vertical_scrollbar.position = self.scroll_target_y = self.scroll_y
        self.refresh()

    def render_line(self, y: int) -> Strip:
        index, width = self.scroll_offset.y + y, self.size.width
        if index >= len(self.content.lines):
            return Strip.blank(width, self.rich_style)
        line = self.content.lines[index]
        strip = Strip(line.render(self.app.console)).apply_style(
            self.rich_style + self.app.console.get_style(line.style)
        )
        return strip.adjust_cell_length(width, self.rich_style)

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        index = offset.y + self.scroll_offset.y if offset else -1
        numbers = self.content.source_lines
        self.post_message(
            self.Clicked(self.name or "", numbers[index] if 0 <= index < len(numbers) else 0)
        )
