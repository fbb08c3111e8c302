"""The lesson picker."""

from collections.abc import Iterator
from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType
from textual.widget import Widget
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from tracer.printable import printable
from tracer.render.drawing.styles import STRONG
from tracer.replay.replay import summary_of
from tracer.trace.format import Lesson
from tracer.viewer.terminal_app import BASE_CSS, TerminalApp


class Picker(TerminalApp[int]):
    """Returns the index of the chosen lesson, or None."""

    CSS = BASE_CSS + """
    OptionList, OptionList:focus { height: 1fr; max-height: 100%; border: round ansi_bright_black;
        background: ansi_default; color: ansi_default; scrollbar-size-vertical: 1;
        scrollbar-background: ansi_default; scrollbar-color: ansi_bright_black; }
    OptionList > .option-list--option-disabled { color: ansi_default; text-style: bold; }
    OptionList > .option-list--option-highlighted,
    OptionList:focus > .option-list--option-highlighted {
        color: ansi_default; background: ansi_default; text-style: reverse; }
    #summary { height: 4; padding: 0 1; text-wrap: wrap; }
    """  # fmt: skip
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("q,escape,ctrl+c", "quit"),
        Binding("j", "move(1)"),
        Binding("k", "move(-1)"),
    ]

    def __init__(self, lessons: list[Lesson], start: int = 0) -> None:
        super().__init__()
        self._lessons, self._start = lessons, start
        self._list, self._summary = OptionList(), Static(id="summary")

    def compose(self) -> Iterator[Widget]:
        yield Static(Text(" tracer: choose a lesson", STRONG))
        yield from (self._list, self._summary)
        yield Static(
            Text.assemble(
                (" ↑ ↓", STRONG),
                " choose  ",
                ("Enter", STRONG),
                " replay  ",
                ("q", STRONG),
                " quit",
            )
        )

    def on_mount(self) -> None:
        chapter = ""
        for index, lesson in enumerate(self._lessons):
            if lesson.chapter != chapter:
                chapter = lesson.chapter
                self._list.add_option(Option(Text(printable(chapter)), disabled=True))
            label = Text(printable(f"  {lesson.name:<26}{lesson.title}"))
            self._list.add_option(Option(label, id=str(index)))
        self._list.highlighted = self._list.get_option_index(str(self._start))

    def action_move(self, by: int) -> None:
        (self._list.action_cursor_down if by > 0 else self._list.action_cursor_up)()

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        self._summary.update(Text(summary_of(self._lessons[int(event.option_id or 0)])))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.exit(int(event.option_id or 0))
