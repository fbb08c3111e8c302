"""Cards: what the reader sees. Each is cheap to make, and works out its parts when asked."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from tracer.replay.changes import WHOLE_WIDTH, VariableChange
from tracer.replay.differences import differ, moment_text
from tracer.replay.loops import Loop
from tracer.replay.run import Run
from tracer.replay.steps import exit_at, named_elements
from tracer.replay.tables import Pass, Table, inner_remark, outputs
from tracer.replay.text import clip, counted, visible
from tracer.replay.unseen import holds_large_value
from tracer.trace.format import Statement
from tracer.trace.history import Stint
from tracer.trace.records import AWAIT, RETURN, YIELD

TREE_LINES = 40
_CHILDREN_IN_TREE = 8
_MAX_CODE_LINES = 14
_WAYS = {
    "if": ("true: the block runs", "false: the block is skipped"),
    "while": ("true: the loop goes on", "false: the loop ends"),
    "for": ("", "no items left: the loop ends"),
    "case": ("it matches", "no match"),
    "except": ("it catches the exception", "not this kind of exception"),
}


@dataclass(frozen=True)
class CodeLine:
    number: int
    text: str
    current: bool


class Card:
    """The steps from `first` to `last`, seen from the call `stint`."""

    kind = ""
    values_heading = "values this step"
    table: Table | None = None
    row: Pass | None = None
    """The pass that it shows, if it shows one."""

    def __init__(self, run: Run, stint: Stint, first: int, last: int, statement: Statement) -> None:
        self.run, self.stint, self.first, self.last = run, stint, first, last
        self.statement = statement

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
    def code(self) -> list[CodeLine]:
        """Its lines, with one of context on each side."""
        lines, marked = self.run.source(self.statement).lines, self.marked_lines
        last = min(marked.stop, marked.start + _MAX_CODE_LINES, len(lines))
        return [
            CodeLine(number, lines[number - 1], number in marked)
            for number in range(max(marked.start - 1, 1), last + 1)
            if number in marked or lines[number - 1].strip()
        ]

    @property
    def values(self) -> list[VariableChange]:
        return self.run.changes(self.stint.call, self.first, self.step)

    @property
    def main_values(self) -> list[VariableChange]:
        """The values that are worth their room on a screen or a page."""
        return self.values

    @cached_property
    def output(self) -> list[tuple[str, str]]:
        return outputs(self.run, self.first, self.step, WHOLE_WIDTH)

    @property
    def title(self) -> str:
        return self.title_within(WHOLE_WIDTH)

    def title_for(self, width: int) -> str:
        """The title within about two lines, without the variables of inner loops."""
        room, changed = 2 * width - 20, [each for each in self.main_values if not each.stays]
        is_whole = len(self.main_values) == len(self.values) or not changed
        widths = (WHOLE_WIDTH, width - 16) if self.first == self.last else (width - 16,)
        for value_width in widths if is_whole else ():
            if len(title := self.title_within(value_width)) <= room:
                return title
        if self.kind not in ("pass", "loop") or not changed:
            return clip(self.title_within(30), 3 * width)
        headings, kept = {each.name: each.heading(width - 20) for each in changed}, set[str]()
        for change in sorted(changed, key=lambda each: not each.edited):
            room -= len(headings[change.name]) + 2
            if room >= 0 or not kept:
                kept.add(change.name)
        shown = [heading for name, heading in headings.items() if name in kept]
        return ", ".join(shown + ["…"] * (len(shown) < len(headings)))

    def title_within(self, value_width: int) -> str:
        """The title, with each value shortened to a width."""
        parts = [change.heading(value_width) for change in self.values if not change.stays]
        parts += [f"{stream} ← {clip(text, value_width)}" for stream, text in self.output]
        return ", ".join(parts) or self.run.summary(self.statement)

    @property
    def caption(self) -> str:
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
        function, parts = self.stint.call.function, []
        if function.kind != "module":
            parts.append(f"in {visible(function.name)}")
        if self.statement.file:
            parts.append(self.file)
        if self.stint.thread:
            parts.append(f"thread {visible(self.stint.thread)}")
        return ", ".join(parts)

    def tree(self, width: int) -> list[str]:
        """The calls that it sums up, indented by depth."""
        return []


class StepCard(Card):
    kind = "step"

    def __init__(self, run: Run, step: int) -> None:
        history = run.history
        super().__init__(run, history.stint(step), step, step, history.statement(step))
        self.event = history.action(step).event

    @cached_property
    def _exit(self) -> int:
        return exit_at(self.run.history, self.last)

    @property
    def _is_about_leaving(self) -> bool:
        return self.event == "pause" or self.statement.kind in ("return", "lambda")

    def title_within(self, value_width: int) -> str:
        run, stint = self.run, self.stint
        if self.event == "call":
            text = run.call_text(stint, max(value_width, 40), named=True)
            return text if stint.call.function.kind in ("module", "class") else f"call {text}"
        if self.event == "raise":
            return clip(visible(run.history.exception(self.last)).replace("\n", " "), WHOLE_WIDTH)
        if self._is_about_leaving and self._exit in (RETURN, YIELD, AWAIT):
            return f"{visible(stint.call.function.name)} {run.result_text(stint, value_width)}"
        return super().title_within(value_width)

    @property
    def caption(self) -> str:
        parts = []
        if self.event in ("true", "false") and self.statement.kind in _WAYS:
            parts.append(_WAYS[self.statement.kind][self.event == "false"])
        elif self.event == "raise":
            parts.append("an exception" + (", which leaves this call" if self._exit else ""))
        elif self.first == self.stint.first and self.event != "call" and self.stint.depth:
            parts.append("resumes")
        is_function = self.stint.call.function.kind not in ("module", "class")
        if self._exit == RETURN and is_function and not self._is_about_leaving:
            parts.append(self.run.result_text(self.stint, 40))
        return "; ".join(filter(None, parts))

    @property
    def remarks(self) -> list[str]:
        history, step = self.run.history, self.last
        idle = named_elements(history, step, history.idle_edits_at(step)[:4])
        remarks = [
            f"{label} stays {moment_text(history, new, 60)}"
            for label, old, new in idle
            if not (holds_large_value(history, *new) or differ(history, old, new))
        ]
        shown = [remark for remark in remarks if not remark.startswith(self._hidden_prefixes())]
        return shown if self.statement.kind == "assign" else []

    def _hidden_prefixes(self) -> tuple[str, ...]:
        return tuple(name + mark for name in self.run.settings.hide for mark in "[.")


class PassCard(Card):
    kind = "pass"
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
    def caption(self) -> str:
        return f"pass {self.row.index + 1:,} of {len(self.loop):,}"

    @property
    def remarks(self) -> list[str]:
        notes = [str(note) for note in self.row.notes(70) if note.kind != "output"]
        inner = [name for name in self.row.changes if name in self.loop.inner_names]
        return notes + [inner_remark(inner)] * bool(inner)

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

    def __init__(self, run: Run, loop: Loop) -> None:
        super().__init__(run, loop, 0)
        self.last, self.table = loop.last, Table(run, loop)


class CallsCard(Card):
    """One call, or all those that a statement makes, with the calls that they make in turn."""

    kind = "calls"
    values_heading = "values changed for the caller"

    def __init__(self, run: Run, calls: list[Stint]) -> None:
        self.calls = calls
        first = calls[0]
        statement = run.history.recording.statements[first.call.function.statement]
        super().__init__(run, first.below or first, first.first, calls[-1].last, statement)

    def title_within(self, value_width: int) -> str:
        if len(self.calls) == 1:
            return self.run.call_line(self.calls[0], max(value_width, 60))
        names = dict.fromkeys(visible(call.call.function.name) for call in self.calls[:50])
        return f"{counted(len(self.calls), 'call')} of {', '.join(names)}"

    @property
    def caption(self) -> str:
        return counted(self.last - self.first + 1, "step")

    @property
    def place(self) -> str:
        thread = self.calls[0].thread
        return f"thread {visible(thread)}" if thread else super().place

    def tree(self, width: int) -> list[str]:
        if len(self.calls) == 1 and not self.calls[0].children:
            return []
        level, lines, depth = self.calls[:_CHILDREN_IN_TREE], 0, 0
        # As many whole levels as fit in the lines, and in the width.
        while level and (lines := lines + len(level)) <= TREE_LINES and 3 * depth < width // 2:
            level = [child for call in level for child in call.children[:_CHILDREN_IN_TREE]]
            depth += 1
        return list(self._branches(self.calls, "", max(depth, 1), width))

    def _branches(self, calls: list[Stint], indent: str, depth: int, width: int) -> Iterator[str]:
        is_root = calls is self.calls and len(calls) == 1
        hidden = max(len(calls) - _CHILDREN_IN_TREE, 0)
        for index, call in enumerate(calls[:_CHILDREN_IN_TREE]):
            is_last = index == len(calls) - 1
            branch, beneath = ("", "") if is_root else ("└─ ", "   ") if is_last else ("├─ ", "│  ")
            more = "  (makes more calls)" if depth == 1 and call.children else ""
            room = width - len(indent + branch + more)
            yield indent + branch + self.run.call_line(call, room, digits=4) + more
            if depth > 1:
                yield from self._branches(call.children, indent + beneath, depth - 1, width)
        if hidden:
            yield f"{indent}└─ … {counted(hidden, 'more call')}"


class EndCard(Card):
    """Why the run ended, when no step says so."""

    kind = "end"

    def __init__(self, run: Run) -> None:
        history = run.history
        step = len(history)
        place = _last_raise(run) if run.end.reason == "exception" else step
        statement = history.statement(place) if place else history.recording.statements[0]
        super().__init__(run, history.stint(step), step + 1, step, statement)

    @property
    def values(self) -> list[VariableChange]:
        return []

    @cached_property
    def output(self) -> list[tuple[str, str]]:
        return []

    def title_within(self, value_width: int) -> str:
        message = visible(self.run.end.message).replace("\n", " ")
        return clip(message, WHOLE_WIDTH) or "the script ran no statement"

    @property
    def caption(self) -> str:
        if self.run.end.reason == "exception":
            return "an exception, which ends the run"
        return f"the trace ends here, after {counted(self.last, 'step')}"

    @property
    def note(self) -> str:
        return ""


def _last_raise(run: Run) -> int:
    history = run.history
    raising = zip(history.recording.actions, history.steps_by_action, strict=True)
    steps = [steps[-1] for action, steps in raising if action.event == "raise" and steps]
    return max(steps, default=len(history))
