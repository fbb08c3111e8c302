"""Long strings, which a trace stores once, or as edits of earlier ones."""

from tracer.replay.values.containers import reads
from tracer.replay.values.leaves import String
from tracer.trace.format import ObjectType
from tracer.trace.history import History


@reads("str")
class LongText(String):
    __slots__ = ("_history", "_number")

    def __init__(self, history: History, number: int, step: int, kind: ObjectType) -> None:
        self._history, self._number = history, number

    @property
    def size(self) -> int:
        return self._history.text_lengths[self._number]

    @property
    def data(self) -> str:
        return self._history.string(self._number)
