"""The arrays that the NumPy version makes, at each moment that may match a loop of the script."""

from dataclasses import dataclass

from tracer.replay.comparison.made import is_computed
from tracer.replay.values.arrays import ArrayValue
from tracer.replay.values.containers import Container
from tracer.replay.values.linear import ListValue
from tracer.replay.values.scopes import variable
from tracer.trace.history import History

_CALLS_SEARCHED, _VALUES_PER_NAME = 200, 60


@dataclass(frozen=True)
class LibraryArray:
    """One value of a variable of the NumPy version."""

    name: str
    value: Container
    line: int

    @property
    def shape(self) -> tuple[int, ...]:
        return self.value.type.shape or (self.value.size,)

    @property
    def is_computed(self) -> bool:
        history = self.value.history
        return is_computed(history, min(self.value.step, len(history)), self.value)


def arrays_of(library: History) -> dict[str, list[LibraryArray]]:
    """By name: each value as it was bound, and as its last edit left it."""
    arrays: dict[str, list[LibraryArray]] = {}
    for call in library.calls[:_CALLS_SEARCHED]:
        for name, steps in library.bindings(call).items():
            for step in steps[:_VALUES_PER_NAME]:
                value = variable(library, call, name, step)
                if not isinstance(value, ArrayValue | ListValue) or step > len(library):
                    continue
                last_edit = library.objects[value.identity].previous_edit(len(library) + 2)
                if last_edit and isinstance(value, ListValue):
                    continue  # A list that is filled in piece by piece was not made at once.
                for moment in (step, last_edit) if last_edit and last_edit > step else (step,):
                    statement, then = library.statement(min(moment, len(library))), value.at(moment)
                    if isinstance(then, ArrayValue | ListValue) and not statement.file:
                        arrays.setdefault(name, []).append(LibraryArray(name, then, statement.line))
    return arrays
