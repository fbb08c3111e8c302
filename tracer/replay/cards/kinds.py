"""The cards of steps, passes, loops and calls.

Each is cheap to make, and works out what it says when it is asked.
"""

from functools import cached_property
from typing import Literal

from tracer.printable import printable
from tracer.replay.cards.tables import Pass, Table, inner_remark
from tracer.replay.changes.steps import idle_writes
from tracer.replay.changes.variables import VariableChange
from tracer.replay.changes.wording import WHOLE_WIDTH, heading, label_of, value_text
from tracer.replay.flow.calls import by_call, call_line, call_text, ending_text
from tracer.replay.flow.loops import Loop
from tracer.replay.flow.operands import written_in
from tracer.replay.flow.run import Run
from tracer.replay.flow.trees import call_tree
from tracer.replay.text.phrases import MORE, clip, width_of
from tracer.replay.text.words import counted
from tracer.trace.format import Statement
from tracer.trace.history import Stint
from tracer.trace.records import AWAIT, RETURN, YIELD

CardKind = Literal["step", "pass", "loop", "calls", "definitions", "end"]

_WAYS = {
    "if": ("true: the block runs", "false: the block is skipped"),
    "while": ("true: the loop goes on", "false: the loop ends"),
    "for": ("", "no items left: the loop ends"),
    "case": ("it matches", "no match"),
    "except": ("it catches the exception", "not this kind of exception"),
}
_MAX_CODE_LINES = 14


class Card:
    """The steps from `first` to `last`, seen from the call `stint`."""

    kind: CardKind
    values_heading = "values this step"
    is_failure = False
    table: Table | None = None
    row: Pass | None = None
    """The pass that it shows, if it shows one."""

    def __init__(self, run: Run, stint: Stint, first: int, last: int, statement: Statement) -> None:
        self.run, self.stint, self.first, self.last = run, stint, first, last
        self.statement = statement
        """The one whose code it shows."""

    def __repr__(self) -> str:
        return f"<Card {self.title!r}>"

    @property
    def file(self) -> str:
        return self.run.source(self.statement).name

    @property
    def line(self) -> int:
        return self.statement.line

    @property
    def step(self) -> int:
        """The step after which its values hold."""
        return self.last

    @property
    def marked_lines(self) -> range:
        return range(self.statement.line, self.statement.end_line + 1)

    @property
    def code_lines(self) -> dict[int, bool]:
        """The lines to show, and whether each is marked. They have a line of context each side."""
        source, marked = self.run.source(self.statement), self.marked_lines
        last = min(marked.stop, marked.start + _MAX_CODE_LINES, len(source.lines))
        return {
            number: number in marked
            for number in range(max(marked.start - 1, 1), last + 1)
            if number in marked or source.is_code(number)
        }

    @property
    def values(self) -> list[VariableChange]:
        return self.run.shown_changes(self.stint.call, self.first, self.step)

    @property
    def main_values(self) -> list[VariableChange]:
        """The values that are worth their room on a screen or a page."""
        return self.values

    @cached_property
    def output(self) -> dict[str, str]:
        return self.run.outputs(self.first, self.step, WHOLE_WIDTH)

    @property
    def title(self) -> str:
        return str(self.title_within(WHOLE_WIDTH))

    def title_for(self, width: int) -> str:
        """The title within about two lines, without the variables of inner loops."""
        room, changed = 2 * width - 20, _changed(self.main_values)
        is_whole = len(self.main_values) == len(self.values) or not changed
        widths = (WHOLE_WIDTH, width - 16) if self.first == self.last else (width - 16,)
        for value_width in widths if is_whole else ():
            if width_of(title := self.title_within(value_width)) <= room:
                return title
        if self.kind not in ("pass", "loop") or not changed:
            return clip(self.title_within(30), 3 * width)
        headings, kept = {each.name: heading(each, width - 20) for each in changed}, set[str]()
        for change in sorted(changed, key=lambda each: each.how != "edited"):
            room -= width_of(headings[change.name]) + 2
            if room >= 0 or not kept:
                kept.add(change.name)
        shown = [text for name, text in headings.items() if name in kept]
        return ", ".join(shown if len(shown) == len(headings) else [*shown, MORE])

    def title_within(self, value_width: int) -> str:
        """The title, with each value shortened to a width."""
        parts = [heading(change, value_width) for change in _changed(self.values)]
        parts += [f"{stream} ← {clip(text, value_width)}" for stream, text in self.output.items()]
        return ", ".join(parts) or self.run.summary(self.statement)

    @property
    def caption(self) -> str:
        return ""

    @property
    def operands(self) -> str:
        """Its statement with the operands' values written in, if that says anything more."""
        return ""

    @property
    def remarks(self) -> list[str]:
        """What else there is to say among the values."""
        return []

    @property
    def note(self) -> str:
        return self.run.source(self.statement).note(self.statement)

    @property
    def place(self) -> str:
        """Where it runs, unless that is the top level of the script."""
        return self._place_of(self.stint)

    def _place_of(self, stint: Stint) -> str:
        function, parts = stint.call.function, []
        if function.kind != "module":
            parts.append(f"in {printable(function.name)}")
        if self.statement.file:
            parts.append(self.file)
        if stint.thread:
            parts.append(f"thread {printable(stint.thread)}")
        return ", ".join(parts)

    def tree(self, width: int) -> list[str]:
        """The calls that it sums up, or that led to it, indented by depth."""
        return []


def _changed(changes: list[VariableChange]) -> list[VariableChange]:
    return [change for change in changes if change.is_certain]


class StepCard(Card):
    """One step."""

    kind = "step"

    def __init__(self, run: Run, step: int) -> None:
        history = run.history
        super().__init__(run, history.stint(step), step, step, history.statement(step))
        self.event = history.action(step).event

    @cached_property
    def _exit(self) -> int:
        return self.run.history.exit_at(self.last)

    @property
    def _is_about_leaving(self) -> bool:
        return self.event == "pause" or self.statement.kind in ("return", "lambda")

    def title_within(self, value_width: int) -> str:
        run, stint = self.run, self.stint
        if self.event == "call":
            text = call_text(run, stint.call, max(value_width, 40), named=True)
            return text if stint.call.function.kind in ("module", "class") else f"call {text}"
        if self._is_about_leaving and self._exit in (RETURN, YIELD, AWAIT):
            return f"{printable(stint.call.function.name)} {ending_text(run, stint, value_width)}"
        return super().title_within(value_width)

    @property
    def caption(self) -> str:
        parts = []
        if self.event in ("true", "false") and self.statement.kind in _WAYS:
            parts.append(_WAYS[self.statement.kind][self.event == "false"])
        elif self.first == self.stint.first and self.event != "call" and self.stint.depth:
            parts.append("resumes")
        is_function = self.stint.call.function.kind not in ("module", "class")
        if self._exit == RETURN and is_function and not self._is_about_leaving:
            parts.append(ending_text(self.run, self.stint, 40))
        return "; ".join(filter(None, parts))

    @property
    def operands(self) -> str:
        return written_in(self.run, self.last)

    @property
    def remarks(self) -> list[str]:
        writes = idle_writes(self.run.history, self.last) if self.statement.kind == "assign" else ()
        return [
            f"{printable(name)}{label_of(change.path)} stays {value_text(change.new, 60)}"
            for name, change in writes
            if {name, name + label_of(change.path[:1])}.isdisjoint(self.run.settings.hide)
        ]


class PassCard(Card):
    """One pass of a loop."""

    kind: CardKind = "pass"
    values_heading = "values this pass"
    row: Pass

    def __init__(self, run: Run, loop: Loop, index: int) -> None:
        self.row, self.loop = Pass(run, loop, index), loop
        super().__init__(run, loop.stint, self.row.first, self.row.last, loop.statement)

    @property
    def step(self) -> int:
        return self.row.last

    @property
    def marked_lines(self) -> range:
        return range(self.statement.line, (self.statement.body_end or self.statement.line) + 1)

    @property
    def code_lines(self) -> dict[int, bool]:
        """Only those that ran in this pass are marked."""
        recording, ran = self.run.history.recording, set[int]()
        for action, _, _ in self.loop.occurrences(self.row.first, self.row.last):
            statement = recording.statements[recording.actions[action].statement]
            ran.update(range(statement.line, statement.end_line + 1))
        return {number: number in ran for number in super().code_lines}

    @property
    def caption(self) -> str:
        return f"pass {self.row.index + 1:,} of {len(self.loop):,}"

    @property
    def remarks(self) -> list[str]:
        notes = [str(note) for note in self.row.notes(70) if note.kind != "output"]
        inner = [each.name for each in _changed(self.values) if each.name in self.loop.inner_names]
        return [*notes, inner_remark(inner)] if inner else notes

    @property
    def main_values(self) -> list[VariableChange]:
        return [change for change in self.values if change.name not in self.loop.inner_names]

    @property
    def note(self) -> str:
        """The narration of every line that ran, once: with the first pass."""
        if self.row.index:
            return ""
        notes = self.run.source(self.statement).notes
        return " ".join(notes[line] for line in self.marked_lines if line in notes)


class LoopCard(PassCard):
    """The card of pass 1, with a table of all passes."""

    kind = "loop"
    table: Table

    def __init__(self, run: Run, loop: Loop) -> None:
        super().__init__(run, loop, 0)
        self.last, self.table = loop.last, Table(run, loop)


class CallsCard(Card):
    """One call, or all those that a statement makes, with the calls that they make in turn."""

    kind = "calls"
    values_heading = "values changed for the caller"

    def __init__(self, run: Run, stints: list[Stint]) -> None:
        self.stints = stints
        first = stints[0]
        statement = run.history.recording.statements[first.call.function.statement]
        super().__init__(run, first.below or first, first.first, stints[-1].last, statement)

    @cached_property
    def _calls(self) -> list[list[Stint]]:
        return by_call(self.stints)

    def title_within(self, value_width: int) -> str:
        if len(self._calls) == 1:
            return call_line(self.run, self.stints, max(value_width, 60))
        names = dict.fromkeys(printable(each[0].call.function.name) for each in self._calls)
        shown = list(names) if len(names) <= 6 else [*list(names)[:5], MORE]
        return f"{counted(len(self._calls), 'call')} of {', '.join(shown)}"

    @property
    def caption(self) -> str:
        return counted(self.last - self.first + 1, "step")

    @property
    def place(self) -> str:
        thread = self.stints[0].thread
        return f"thread {printable(thread)}" if thread else super().place

    def tree(self, width: int) -> list[str]:
        if len(self._calls) == 1 and not any(stint.children for stint in self.stints):
            return []
        return call_tree(self.run, self._calls, width)
