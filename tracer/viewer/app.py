"""The viewer."""

from collections.abc import Iterator
from typing import ClassVar

from msgspec.structs import replace
from rich.cells import cell_len
from rich.text import Text
from textual.binding import Binding, BindingType
from textual.timer import Timer
from textual.widget import Widget
from textual.widgets import Input, Static

from tracer.printable import printable
from tracer.render.drawing.styles import QUIET, STRONG
from tracer.render.terminal.lesson import lesson_lines
from tracer.render.terminal.library import VERDICT_MARKS
from tracer.render.terminal.lines import Page
from tracer.replay.cards import seeking
from tracer.replay.cards.kinds import PassCard
from tracer.replay.figures.plots import natural_plots
from tracer.replay.replay import Replay
from tracer.replay.text.phrases import clip
from tracer.viewer import keys, layout
from tracer.viewer.cursor import Cursor
from tracer.viewer.panes import Content, Panes
from tracer.viewer.terminal_app import BASE_CSS, TerminalApp
from tracer.viewer.widgets import SIDE_ROOM, Pane

PLAY_SECONDS = 0.8
_PANES = ("card", "NumPy", "variables", "source", "plot", "stack", "output", "overlay")
_QUESTIONS = {
    "step": "go to step", "line": "run to line", "variable": "follow variable",
    "search": "search for",
}  # fmt: skip
_VERDICTS = {True: "NumPy agrees", False: "NumPy differs", None: "NumPy not compared"}


class Prompt(Input):
    """The line at the bottom where an answer is typed."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "app.cancel", show=False)]


class Viewer(TerminalApp[None]):
    """Lays out the panes, and turns keys and clicks into moves of the cursor."""

    CSS = BASE_CSS + """
    #header, #footer, #tabs, Prompt { position: absolute; }
    Prompt, Prompt:focus { height: 1; border: none; padding: 0; background: ansi_default; }
    """  # fmt: skip
    AUTO_FOCUS = None
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(key.names, key.action, show=False, priority="tab" in key.names) for key in keys.KEYS
    ]

    def __init__(self, replay: Replay, step: int | None = None, message: str = "") -> None:
        super().__init__()
        self.replay = replay
        self.cursor = Cursor(replay.cards)
        self.panes = Panes(replay, self.cursor)
        self.message = message
        """Shown in place of the footer until the next move."""
        self.question = ""
        """What the prompt at the bottom is asking for, while it is open."""
        self._asking = ""
        self.chosen = self.panes.available()[1]
        self._favoured = self._zoomed = False
        self._overlay = ""
        """The help or the lesson's text, while it covers the panes."""
        self._searched = ""
        self._plot_number = -1
        self._other_side: Panes | None = None
        """The script or its NumPy version, whichever is not in view, as the reader left it."""
        self._player: Timer | None = None
        self._widgets = {name: Pane(name) for name in _PANES}
        self._bars = {name: Static(id=name) for name in ("header", "tabs", "footer")}
        self.prompt = Prompt()
        if step:
            self.cursor.go_to(step)

    def compose(self) -> Iterator[Widget]:
        yield from (*self._bars.values(), *self._widgets.values(), self.prompt)

    def on_mount(self) -> None:
        self.redraw()

    def on_resize(self) -> None:
        self.call_later(self.redraw)

    def content(self, name: str, page: Page, height: int) -> Content:
        if name == "overlay":
            lines = (
                keys.help_lines(page.width)
                if self._overlay == "keys"
                else lesson_lines(page, self.replay.lesson)
            )
            return Content(self._overlay, lines, hint="Esc closes this")
        return self.panes.content(name, page, height)

    def redraw(self) -> None:
        width, height = self.size
        alone = self._zoomed or bool(self._overlay)
        has_tabs = (layout.is_narrow(width) or self._zoomed) and not self._overlay
        room = max(height - 2 - has_tabs, 3)
        chosen = "overlay" if self._overlay else self.chosen
        shown = set()
        with self.batch_update():
            for column in layout.columns_for(width, self.panes.available(), chosen, alone):
                page = Page(self.console, max(column.width - SIDE_ROOM, 12))
                contents = {
                    name: self.content(name, page, room - layout.BORDER) for name in column.panes
                }
                needs = {name: len(content.lines) for name, content in contents.items()}
                heights, top = layout.share_height(room, needs, chosen if self._favoured else ""), 1
                for name in filter(heights.get, contents):
                    pane = self._widgets[name]
                    pane.show(contents[name], column.left, top, column.width, heights[name])
                    pane.set_class(self._favoured and name == chosen and not has_tabs, "chosen")
                    top += heights[name]
                    shown.add(name)
            for name, pane in self._widgets.items():
                pane.display = name in shown
            self._draw_bars(width, height, has_tabs)

    def _draw_bars(self, width: int, height: int, has_tabs: bool) -> None:
        header, tabs, footer = self._bars.values()
        header.update(self._header(width), layout=False)
        tabs.display, tabs.styles.offset = has_tabs, (0, height - 2)
        tabs.update(self._tabs(), layout=False)
        line = f" {self.question or self.message}"
        footer.update(Text(line, STRONG) if line.strip() else keys.footer(width), layout=False)
        footer.styles.offset = 0, height - 1
        self.prompt.display = bool(self.question)
        self.prompt.styles.offset = len(line) + 1, height - 1
        self.prompt.styles.width = max(width - len(line) - 1, 4)

    def _header(self, width: int) -> Text:
        card, total = self.cursor.card, len(self.replay.history)
        steps = (
            f"steps {card.first:,}–{card.last:,}"
            if card.first < card.last
            else f"step {card.last:,}"
        )
        place = f"{'playing  ' if self._player else ''}{self.cursor.trail()}  {steps} of {total:,} "
        library = self.replay.library
        if library and not layout.is_narrow(width):
            place = f"{VERDICT_MARKS[library.match]} {_VERDICTS[library.match]}    {place}"
        title = clip(f" {self.replay.title}", max(width - cell_len(place) - 2, 1))
        text = Text.assemble((title, STRONG))
        return text.append(place.rjust(width - text.cell_len))

    def _tabs(self) -> Text:
        text = Text.assemble((" panes:", QUIET))
        for name in self.panes.available():
            label = name
            if name == "NumPy" and self.replay.library:
                label += f" {VERDICT_MARKS[self.replay.library.match]}"
            item = Text(f"[{label}]", STRONG) if name == self.chosen else Text(f" {label} ")
            text += Text(" ") + keys.clickable(item, f"choose('{name}')")
        return text

    def _moved(self, went: object, otherwise: str) -> None:
        self.message, self._overlay = "" if went else otherwise, ""
        self.redraw()

    def go_to(self, step: int | None, otherwise: str) -> None:
        within = step is not None and 1 <= step <= len(self.replay.history)
        self._moved(within and self.cursor.go_to(step or 0), otherwise)

    def action_move(self, by: int) -> None:
        self._moved(self.cursor.move(by), f"This is the {'last' if by > 0 else 'first'} card.")

    def action_unfold(self) -> None:
        self._moved(self.cursor.unfold(), "This is a single step: there is nothing to open.")

    def action_fold(self) -> None:
        if self._overlay or self._zoomed:
            self._overlay, self._zoomed = "", False
            self.redraw()
        else:
            self._moved(self.cursor.fold(), "Nothing is open.")

    def action_move_pass(self, by: int) -> None:
        self._moved(
            self.cursor.move_pass(by), f"There is no {'next' if by > 0 else 'previous'} pass."
        )

    def action_first(self) -> None:
        self._moved(self.cursor.first(), "")

    def action_last(self) -> None:
        self._moved(self.cursor.last(), "")

    def action_step(self, by: int) -> None:
        card = self.cursor.card
        step = card.first + by if card.kind == "step" or by < 0 else card.first
        self.go_to(step, f"This is the {'last' if by > 0 else 'first'} step.")

    def action_step_over(self) -> None:
        card = self.cursor.card
        after = seeking.next_own_step(self.replay.history, card.last)
        self.go_to(after, "This is the last step.")

    def action_step_out(self) -> None:
        stint, history = self.cursor.card.stint, self.replay.history
        self.go_to(seeking.step_after_call(history, stint), "This is not inside a call.")

    def action_change(self, forwards: bool) -> None:
        name, card = self.panes.watched, self.cursor.card
        if not name:
            self.action_ask("variable")
            return
        start = self._steps_behind() if forwards else card.first
        found = seeking.next_change(self.replay.run, name, min(start, card.last), forwards)
        self.go_to(found, f"{printable(name)} has no {'later' if forwards else 'earlier'} change.")

    def action_search(self) -> None:
        if not self._searched:
            self.action_ask("search")
            return
        found, whole = seeking.next_match(self.replay.run, self._searched, self._steps_behind())
        reach = (
            "" if whole else f" (values were read for the next {seeking.SEARCHED_STEPS:,} steps)"
        )
        self.go_to(found, f"No later step has that text{reach}.")

    def _steps_behind(self) -> int:
        card = self.cursor.card
        return card.first - (card.kind != "step")

    def _run_to(self, line: int) -> None:
        file = self.cursor.card.statement.file
        found = seeking.next_visit(self.replay.history, file, line, self._steps_behind())
        self.go_to(found, f"No step ran line {line}.")

    def action_ask(self, subject: str) -> None:
        self._asking = subject
        self.ask(f"{_QUESTIONS[subject]}:")

    def ask(self, question: str) -> None:
        self.question, self.prompt.value = question, ""
        self.redraw()
        self.screen.set_focus(self.prompt, scroll_visible=False)

    def _close_prompt(self) -> None:
        self.question = ""
        self.screen.set_focus(None)

    def action_cancel(self) -> None:
        self._close_prompt()
        self._moved(True, "")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self._close_prompt()
        self.answer(event.value.strip())
        self.redraw()

    def answer(self, text: str) -> None:
        digits = text.replace(",", "")
        number = int(digits) if digits.isdecimal() and len(digits) < 20 else 0
        if self._asking == "step":
            self.go_to(number, f"The steps are 1 to {len(self.replay.history):,}.")
        elif self._asking == "line":
            self._run_to(number)
        elif self._asking == "search":
            self._searched = text or self._searched
            if self._searched:
                self.action_search()
        elif text in self.replay.history.variable_names():
            self.panes.watched = text
            self.action_change(True)
        else:
            self._moved(False, f"There is no variable named {printable(text)}.")

    def action_play(self) -> None:
        if self._player:
            self._player.stop()
        self._player = None if self._player else self.set_interval(PLAY_SECONDS, self._advance)
        self.redraw()

    def _advance(self) -> None:
        if (self.cursor.card.kind == "loop" and self.cursor.unfold()) or self.cursor.move(1):
            self.redraw()
        else:
            self.action_play()

    def action_choose(self, name: str) -> None:
        self.chosen, self._favoured = name, True
        self._moved(True, "")

    def action_choose_next(self, by: int) -> None:
        names = self.panes.available()
        is_in_view = self._widgets[self.chosen].display
        self.action_choose(names[(names.index(self.chosen) + by * is_in_view) % len(names)])

    def action_other_side(self) -> None:
        if self._other_side is None and (side := self.replay.library):
            document = replace(
                self.replay.document,
                end=side.end,
                recording=side.recording,
                lesson=None,
                library=None,
            )
            replay = Replay(document, self.replay.title)
            self._other_side = Panes(replay, Cursor(replay.cards))
        if other := self._other_side:
            self._other_side, self.panes = self.panes, other
            self.replay, self.cursor = other.replay, other.cursor
            self.chosen = other.available()[1]
        self._moved(other, "This script has no NumPy version.")

    def action_zoom(self) -> None:
        self._zoomed = not self._zoomed
        self._moved(True, "")

    def action_overlay(self, name: str) -> None:
        self._overlay = "" if self._overlay == name else name
        self.redraw()

    def action_scroll(self, by: int) -> None:
        order = ("overlay", self.chosen if self._favoured else "", "card", self.chosen)
        panes = (self._widgets[name] for name in order if name)
        if pane := next((each for each in panes if each.display and each.max_scroll_y), None):
            pane.scroll_relative(y=by * max(pane.size.height - 2, 1), animate=False)

    def action_plot(self) -> None:
        plots = natural_plots(self.replay.run, self.cursor.card.step)
        if not plots:
            self._moved(False, "No variable here holds numbers to plot.")
            return
        watched = [plot for plot in plots if plot.variable == self.panes.watched]
        self._plot_number += 1
        plots = watched + [plot for plot in plots if plot not in watched]
        self.panes.plots = (plots[self._plot_number % len(plots)],)
        self.action_choose("plot")

    def on_pane_clicked(self, click: Pane.Clicked) -> None:
        card = self.cursor.card
        if click.number and click.pane == "source":
            self._run_to(click.number)
        elif click.number and isinstance(card, PassCard):
            wanted = PassCard(card.run, card.loop, click.number - 1)
            self._moved(self.cursor.go_to(card.loop.test(click.number - 1), stop_at=wanted), "")
        elif click.pane in self.panes.available()[1:]:
            self.action_choose(click.pane)
