"""What a change is a change of: a variable, or an attribute of the instance that it holds."""

from bisect import bisect_right
from typing import NamedTuple

from tracer.replay.values.containers import Container
from tracer.replay.values.scopes import variable
from tracer.replay.values.value import Value
from tracer.trace.history import Call, History


class Subject(NamedTuple):
    """An attribute is a subject only over steps in which its variable stays on one object."""

    scope: Call
    variable: str
    attribute: str = ""
    spelling: str = ""
    """The attribute as the source has it: `__size` for `_Stack__size`."""

    @property
    def name(self) -> str:
        return f"{self.variable}.{self.spelling}" if self.attribute else self.variable

    def of_attribute(self, attribute: str, owner: Container) -> "Subject":
        return self._replace(attribute=attribute, spelling=owner.spelling_of(attribute))

    def value_at(self, history: History, step: int) -> Value | None:
        value = variable(history, self.scope, self.variable, step)
        return value.field(self.attribute) if value and self.attribute else value

    def binds(self, history: History, before: int, last: int) -> list[int]:
        """The steps that give it a value or take it away."""
        if not self.attribute:
            steps = history.bindings(self.scope)[self.variable]
            return steps[bisect_right(steps, before) : bisect_right(steps, last)]
        owner = variable(history, self.scope, self.variable, last)
        if not isinstance(owner, Container):
            return []
        edits = history.objects[owner.identity].edits_between(before, last)
        return [edit.step for edit in edits if edit.place in (self.attribute, None)]
