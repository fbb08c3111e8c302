"""How the variables that a call can see changed, over one step or many."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Literal

from tracer.replay.changes.elements import ElementChange, compare, element_changes
from tracer.replay.changes.intervals import Interval
from tracer.replay.values.containers import Container
from tracer.replay.values.holders import holds_large_value
from tracer.replay.values.scopes import named_variables, variable
from tracer.replay.values.value import Value
from tracer.trace.history import Call, History

MOST_ELEMENTS = 500
_MOST_VALUES = 3

How = Literal["bound", "edited", "stays", "unknown"]
"""The name ends on another value; or on the same object, which changed; or it was assigned the
value that it had; or what it holds may have changed unseen."""


@dataclass
class VariableChange:
    """The values that one variable had, from the start of an interval to its end."""

    interval: Interval
    name: str
    how: How
    values: list[Value | None]
    """None is for unbound. All of them if there are at most three, else the first and the last."""
    skips: bool
    first_step: int

    @property
    def stays(self) -> bool:
        return self.how == "stays"

    @property
    def is_certain(self) -> bool:
        """Whether it is known to have changed."""
        return self.how in ("bound", "edited")

    @property
    def is_new(self) -> bool:
        return self.values[0] is None

    @property
    def last(self) -> Value | None:
        return self.values[-1]

    @cached_property
    def elements(self) -> list[ElementChange]:
        """Of an edited object: the places that differ, up to MOST_ELEMENTS of them.

        Two objects are never compared like this: to bind a name is not to edit anything.
        """
        if self.how != "edited" or not isinstance(self.last, Container):
            return []
        return list(islice(element_changes(self.interval, self.last), MOST_ELEMENTS))


def changes_between(history: History, call: Call, before: int, last: int) -> list[VariableChange]:
    """What changed, or was assigned, after step `before` and up to step `last`.

    They come in order of first change. At one step, the names in the statement come first.
    """
    interval, found, shadowing = Interval(history, before, last), [], set()
    for scope in history.scopes(call):
        for name, steps in history.bindings(scope).items():
            if steps[0] > last:
                break
            if name in shadowing:
                continue
            shadowing.add(name)
            binds = range(bisect_right(steps, before), bisect_right(steps, last))
            if (binds or interval.has_edits) and (change := _follow(interval, scope, name, binds)):
                found.append(change)
    if history.has_large_values:
        found += _unseen_writes(interval, call, {change.name for change in found})

    def order(change: VariableChange) -> tuple[int, int]:
        step = change.first_step
        names = (*history.action(step).binds, *history.statement(step).names, change.name)
        return step, names.index(change.name)

    return sorted(found, key=order) if len(found) > 1 else found


def unseen_change(interval: Interval, call: Call, name: str) -> VariableChange | None:
    """For a variable in which no change was found: None if it surely has none."""
    value = named_variables(interval.history, call, [name], interval.last).get(name)
    if isinstance(value, Container):
        is_sure = compare(interval, value.at(interval.before), value) == "same"
    else:
        is_sure = value is None or value.kind != "opaque"
    if is_sure:
        return None
    return VariableChange(interval, name, "unknown", [value], False, interval.last)


def _follow(interval: Interval, scope: Call, name: str, binds: range) -> VariableChange | None:
    history = interval.history
    values = [variable(history, scope, name, interval.before)]
    if not (binds or (values[0] and interval.affects(values[0].identity))):
        return None
    most, first_step, is_unsure = _MOST_VALUES + (values[0] is None), 0, False
    held = values[0]
    for step, new in _telling_steps(interval, scope, name, binds, values[0]):
        old = held.at(step - 1) if isinstance(held, Container) else held
        within = interval.part(step - 1, step) if isinstance(old, Container) else interval
        outcome, held = compare(within, old, new), new
        if outcome == "unknown" and _is_one_object(old, new):
            is_unsure = True
        elif outcome != "same":
            values.append(new)
            first_step = first_step or step
            if len(values) > most:
                break
    final = variable(history, scope, name, interval.last)
    if len(values) == 1:
        if final is None or not (binds or is_unsure):
            return None
        first_step = history.bindings(scope)[name][binds[0]] if binds else interval.last
        how: How = "unknown" if is_unsure else "stays"
        return VariableChange(interval, name, how, [final], False, first_step)
    skips = len(values) > most
    values = [*values[: most - 2 if skips else -1], final]
    how = "edited" if _is_one_object(values[0], final) else "bound"
    return VariableChange(interval, name, how, values, skips, first_step)


def _is_one_object(one: Value | None, other: Value | None) -> bool:
    return isinstance(one, Container) and other is not None and one.identity == other.identity


def _telling_steps(
    interval: Interval, scope: Call, name: str, binds: range, value: Value | None
) -> Iterator[tuple[int, Value | None]]:
    """The steps that bind a variable or edit what it then leads to, with its value after each."""
    history, step = interval.history, interval.before
    pending = map(history.bindings(scope)[name].__getitem__, binds)
    beyond = interval.last + 1
    next_bind = next(pending, beyond)
    while True:
        edit = None
        if (
            isinstance(value, Container)
            and interval.affects(value.identity)
            and history.has_edits_between(step, next_bind - 1)
        ):
            edit = interval.next_edit_within(value)
        step = min(edit or beyond, next_bind)
        if step == beyond:
            return
        value = variable(history, scope, name, step)
        yield step, value
        while next_bind <= step:
            next_bind = next(pending, beyond)


def _unseen_writes(interval: Interval, call: Call, known: set[str]) -> Iterator[VariableChange]:
    """The variables with too large a value that are named by a statement which binds nothing."""
    history = interval.history
    for index, steps in history.own_steps_by_action(call).items():
        action, place = history.recording.actions[index], bisect_right(steps, interval.before)
        statement = history.recording.statements[action.statement]
        may_write = statement.kind in ("assign", "expression", "del") and not action.binds
        if may_write and place < len(steps) and steps[place] <= interval.last:
            for name, value in named_variables(
                history, call, statement.names, steps[place]
            ).items():
                if name not in known and holds_large_value(value):
                    known.add(name)
                    yield VariableChange(interval, name, "unknown", [value], False, steps[place])
