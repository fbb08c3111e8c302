"""One script's run, with the settings that say how to show it."""

from functools import lru_cache

from tracer.replay.changes.naming import under_nearest_names
from tracer.replay.changes.variables import VariableChange, changes_between
from tracer.replay.flow.source import Source
from tracer.replay.text.phrases import clip
from tracer.replay.text.words import output_lines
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
        self.shown_changes = lru_cache(maxsize=512)(self._shown_changes)

    def source(self, statement: Statement) -> Source:
        return self.sources[statement.file]

    def summary(self, statement: Statement) -> str:
        return self.source(statement).summary(statement)

    def _changes(self, call: Call, first: int, last: int) -> list[VariableChange]:
        """Under every variable that sees them."""
        found = changes_between(self.history, call, first - 1, last)
        return [change for change in found if change.name not in self.settings.hide]

    def _shown_changes(self, call: Call, first: int, last: int) -> list[VariableChange]:
        named = under_nearest_names(self.changes(call, first, last), call)
        return [change for change in named if change.name not in self.settings.hide]

    def data_at(self, step: int, call: Call | None = None) -> dict[str, Value]:
        """The visible variables, less functions, modules and classes with no data."""
        return {
            name: value
            for name, value in visible_variables(self.history, step, call).items()
            if name not in self.settings.hide and not is_code(value)
        }

    def streams(self, first: int, last: int) -> dict[str, str]:
        """What some steps printed and read, by stream."""
        has_any = self.history.outputs_between(first - 1, last)
        texts = {
            name: self.history.text_between(first - 1, last, stream)
            for stream, name in (_STREAMS.items() if has_any else ())
        }
        return {name: text for name, text in texts.items() if text}

    def outputs(self, first: int, last: int, limit: int) -> dict[str, str]:
        """As `streams`, with each text on one line."""
        span = self.history.outputs_between(first - 1, last)
        if len(span) > limit:
            last = self.history.outputs[span.start + limit].step
        texts = self.streams(first, last).items()
        lines = {name: output_lines(text[: 4 * limit], most=4 * limit) for name, text in texts}
        return {name: clip(" ⏎ ".join(each) or "⏎", limit) for name, each in lines.items()}
