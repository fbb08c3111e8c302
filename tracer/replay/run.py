"""One script's run, with the settings that say how to show it."""

from functools import lru_cache

from tracer.replay.changes import VariableChange, changes_between
from tracer.replay.source import Source
from tracer.replay.text import Writer, clip, visible
from tracer.trace.format import End, Settings, Statement
from tracer.trace.history import Call, History, Stint
from tracer.trace.objects import Value, number_of
from tracer.trace.records import AWAIT, RETURN, UNWIND, YIELD

_CODE_KINDS = ("function", "class", "module")


class Run:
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
        """The visible variables, less hidden ones, functions, modules and classes with no data."""
        return {
            name: value
            for name, value in self.history.visible(step, call).items()
            if name not in self.settings.hide and not self.is_code(value, step)
        }

    def is_code(self, value: Value, step: int) -> bool:
        if (number := number_of(value)) is not None:
            if self.history.objects[number].first.type.base != "class":
                return False
            return not self.history.contents(number, step).fields
        return type(value) is list and len(value) == 2 and value[0] in _CODE_KINDS

    def call_text(
        self, stint: Stint, width: int, named: bool = False, digits: int | None = None
    ) -> str:
        """Such as `fib(3)`, with the arguments as they were when it began."""
        function, history = stint.call.function, self.history
        name = visible(function.name if named else function.name.removesuffix(".__init__"))
        if function.kind in ("module", "class"):
            return f"{'import' if function.kind == 'module' else 'class'} {name}"
        start = stint.call.runs[0] if stint.call.runs else 0
        shown = [each for each in function.parameters if each not in self.settings.hide]
        if not named and shown[:1] == ["self"]:
            del shown[0]
        values = history.variables_named(stint.call, shown, start)
        writer, room = Writer(history, start, digits), max(width - len(name) - 2, 8)
        texts: dict[str, str] = {}
        # The short ones first, so that the long ones get what room is left.
        for parameter in sorted(values, key=lambda each: len(writer.text(values[each], room))):
            label = f"{visible(parameter)}=" if named else ""
            share = max(room // (len(values) - len(texts)) - len(label) - 2, 6)
            texts[parameter] = label + writer.text(values[parameter], share)
            room -= len(texts[parameter]) + 2
        return f"{name}({', '.join(texts[parameter] for parameter in values)})"

    def result_text(self, stint: Stint, width: int, digits: int | None = None) -> str:
        """How a call ended, such as `returns 5`."""
        if stint.exit in (RETURN, YIELD):
            value = Writer(self.history, stint.last, digits).text(stint.result, width)
            return f"{'returns' if stint.exit == RETURN else 'yields'} {value}"
        if stint.exit == UNWIND:
            raised = self.history.action(stint.last).event == "raise"
            cause = (
                self.history.exception(stint.last).partition(":")[0] if raised else "an exception"
            )
            return f"raises {clip(visible(cause), width)}"
        return "waits" if stint.exit == AWAIT else "does not finish"

    def call_line(self, stint: Stint, width: int, digits: int | None = None) -> str:
        """A whole call on one line: `fib(3) → 2`."""
        result = self.result_text(stint, max(width // 2 - 4, 12), digits)
        if stint.call.function.kind in ("module", "class") or result == "returns None":
            return self.call_text(stint, width, digits=digits)
        result = result.replace("returns", "→", 1) if stint.exit == RETURN else result
        return f"{self.call_text(stint, width - len(result) - 1, digits=digits)} {result}"
