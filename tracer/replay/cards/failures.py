"""The cards of an exception, and of a run that was cut short."""

from functools import cached_property

from tracer.printable import printable
from tracer.replay.cards.kinds import Card, StepCard
from tracer.replay.changes.variables import VariableChange
from tracer.replay.changes.wording import WHOLE_WIDTH
from tracer.replay.flow.exceptions import (
    calls_to_exception,
    fatal_step,
    leaves_its_call,
    path_of_exception,
)
from tracer.replay.flow.operands import written_in
from tracer.replay.flow.run import Run
from tracer.replay.text.phrases import clip
from tracer.replay.text.words import counted

_FATAL = "an exception, which ends the run"


def step_card(run: Run, step: int) -> StepCard:
    raised = run.history.action(step).event == "raise"
    return ExceptionCard(run, step) if raised else StepCard(run, step)


class ExceptionCard(StepCard):
    """A step that an exception reached.

    If that is as far out as it gets, the card shows the line that raised it, in whichever call.
    """

    is_failure = True

    def __init__(self, run: Run, step: int) -> None:
        super().__init__(run, step)
        self._leaves_call = leaves_its_call(run.history, step)
        self._path = [step] if self._leaves_call else path_of_exception(run, step)
        self.statement = run.history.statement(self._path[-1])

    def title_within(self, value_width: int) -> str:
        return _on_a_line(self.run.history.exception(self.last))

    @property
    def caption(self) -> str:
        if self.last == fatal_step(self.run):
            return _FATAL
        return "an exception, which leaves this call" if self._leaves_call else "an exception"

    @property
    def operands(self) -> str:
        return written_in(self.run, self._path[-1])

    @property
    def remarks(self) -> list[str]:
        return []

    @property
    def place(self) -> str:
        return self._place_of(self.run.history.stint(self._path[-1]))

    def tree(self, width: int) -> list[str]:
        return calls_to_exception(self.run, self._path, width)


def _on_a_line(message: str) -> str:
    return clip(printable(message).replace("\n", " "), WHOLE_WIDTH)


class EndCard(Card):
    """Why the run ended, when the last card of its steps does not say so."""

    kind = "end"
    is_failure = True

    def __init__(self, run: Run) -> None:
        history, fatal = run.history, fatal_step(run)
        step = len(history)
        self._path = path_of_exception(run, fatal) if fatal else [step]
        origin = self._path[-1]
        statement = history.statement(origin) if origin else history.recording.statements[0]
        super().__init__(run, history.stint(step), step + 1, step, statement)

    @property
    def values(self) -> list[VariableChange]:
        return []

    @cached_property
    def output(self) -> dict[str, str]:
        return {}

    def title_within(self, value_width: int) -> str:
        return _on_a_line(self.run.end.message) or "the script ran no statement"

    @property
    def caption(self) -> str:
        if self.run.end.reason == "exception":
            return _FATAL
        return f"the trace ends here, after {counted(self.last, 'step')}"

    @property
    def note(self) -> str:
        return ""

    @property
    def operands(self) -> str:
        return written_in(self.run, self._path[-1]) if fatal_step(self.run) else ""

    @property
    def place(self) -> str:
        return self._place_of(self.run.history.stint(self._path[-1]))

    def tree(self, width: int) -> list[str]:
        return calls_to_exception(self.run, self._path, width)
