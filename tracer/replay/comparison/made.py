"""What each line of the NumPy version made."""

from dataclasses import dataclass

from tracer.printable import printable
from tracer.replay.changes.variables import changes_between
from tracer.replay.text.phrases import width_of
from tracer.replay.values.arrays import ArrayValue
from tracer.replay.values.containers import Container
from tracer.replay.values.data import as_data
from tracer.replay.values.notation import BRIEF_DIGITS
from tracer.replay.values.scopes import is_code, named_variables
from tracer.replay.values.value import Value
from tracer.replay.values.writing import text_of
from tracer.trace.history import History


@dataclass(frozen=True)
class Made:
    """The value that a statement gave to a variable, the last time that it ran."""

    name: str
    value: Value
    line: int
    end_line: int
    times: int
    is_computed: bool

    def text(self, width: int) -> str:
        """Such as `counts, shape (2,): [3, 3]`."""
        lead, value = printable(self.name), self.value
        if isinstance(value, ArrayValue):
            lead += f", shape {value.shape}"
        lead += f", the last of {self.times:,} times: " if self.times > 1 else ": "
        room = max(width - width_of(lead), 16)
        return lead + text_of(
            value.elements if isinstance(value, ArrayValue) else value, room, BRIEF_DIGITS
        )


def made_by_lines(library: History) -> list[Made]:
    """In the order of the source. Only the script's own file counts."""
    latest: dict[int, list[int]] = {}
    for action, steps in zip(library.recording.actions, library.steps_by_action, strict=True):
        statement = library.recording.statements[action.statement]
        if (
            action.event == "run"
            and statement.kind in ("assign", "expression")
            and not statement.file
        ):
            latest.setdefault(action.statement, []).extend(steps)
    made = []
    for steps in filter(None, latest.values()):
        step = max(steps)
        statement = library.statement(step)
        for change in changes_between(library, library.stint(step).call, step - 1, step):
            value = change.last
            if value and not is_code(value) and change.name in statement.names:
                lines = statement.line, statement.end_line
                computed = is_computed(library, step, value)
                made.append(Made(change.name, value, *lines, len(steps), computed))
    return sorted(made, key=lambda each: each.line)


def is_computed(library: History, step: int, value: Value) -> bool:
    """False if the step types the value in, loads it, or only converts data that was there."""
    statement = library.statement(step)
    read = named_variables(library, library.stint(step).call, statement.names, step - 1)
    bound = library.action(step).binds
    data = {name: each for name, each in read.items() if not is_code(each)}
    others = [each for name, each in data.items() if name not in bound] or [*data.values()]
    sources = [as_data(each) for each in others if isinstance(each, Container)]
    is_copy = len(others) == 1 and sources == [as_data(value)]
    return statement.kind in ("assign", "expression") and bool(sources) and not is_copy
