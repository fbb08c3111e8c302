"""One script's run, with the settings that say how to show it."""

from functools import lru_cache

from tracer.printable import printable
from tracer.replay.changes.variables import VariableChange, changes_between
from tracer.replay.flow.source import Source
from tracer.replay.text.phrases import clip
from tracer.replay.values.scopes import is_code, visible_variables
from tracer.replay.values.value import Value
from tracer.trace.format import End, Settings, Statement
from tracer.trace.history import STDERR, STDIN, STDOUT, Call, History

_STREAMS = {STDOUT: "stdout", STDERR: "stderr", STDIN: "stdin"}


class Run:
    """It leaves out the variables that the settings hide."""

    def __init__(self, history: History, end: End, settings: Settings) -> None:
        self.history, self.end, self.settings = history, end, settings
        self.sources = [Source(file) for file in history.recording.files]
        self.changes = lru_cache(maxsize=512)(self._changes)

    def source(self, statement: Statement) -> Source:
        return self.sources[statement.file]

    def summary(self, statement: Statement) -> str:
        return self.source(statement).summary(statement)

    def _changes(self, call: Call, first: int, last: int) -> list[VariableChange]:
        found = changes_between(self.history, call, first - 1, last)
        return [change for change in found if change.name not in self.settings.hide]

    def data_at(self, step: int, call: Call | None = None) -> dict[str, Value]:
        """The visible variables, less functions, modules and classes with no data."""
        return {
            name: value
            for name, value in visible_variables(self.history, step, call).items()
            if name not in self.settings.hide and not is_code(value)
        }

    def outputs(self, first: int, last: int, limit: int) -> dict[str, str]:
        """What some steps printed and read: by stream, its text on one line."""
        history = self.history
        span = history.outputs_between(first - 1, last)
        if len(span) > limit:
            last = history.outputs[span.start + limit].step
        found: dict[str, str] = {}
        for stream, name in _STREAMS.items() if span else ():
            if text := history.text_between(first - 1, last, stream):
                line = text[: limit + 2].removesuffix("\n").replace("\n", " ⏎ ") or "⏎"
                found[name] = clip(printable(line.expandtabs(4)), limit)
        return found
