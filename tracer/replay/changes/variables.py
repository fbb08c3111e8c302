"""How the variables that a call can see changed, over one step or many."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Literal

from tracer.replay.changes.elements import ElementChange, compare, element_changes
from tracer.replay.changes.intervals import Interval
from tracer.replay.changes.subjects import Subject
from tracer.replay.values.containers import Container
from tracer.replay.values.holders import holds_large_value
from tracer.replay.values.scopes import named_variables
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
    subject: Subject
    how: How
    values: list[Value | None]
    """None is for unbound. All of them if there are at most three, else the first and the last."""
    skips: bool
    first_step: int
    is_replaced: bool = False
    """It stays as it reads, but the name is now on another object, which could be edited."""

    @property
    def name(self) -> str:
        return self.subject.name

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
    def at_deepest(self) -> Value | None:
        """If calls changed it and changed it back, as in backtracking: its value in the deepest."""
        first, last, interval = self.values[0], self.last, self.interval
        if not (self.skips and self.how == "edited" and isinstance(last, Container)):
            return None
        step = interval.history.deepest_step(interval.before, interval.last)
        if step is None or self.elements or compare(interval, first, last) != "same":
            return None
        deepest = self.subject.value_at(interval.history, step)
        is_other = compare(interval.part(interval.before, step), first, deepest) == "different"
        return deepest if is_other else None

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
            index = bisect_right(steps, before)
            is_bound = index < len(steps) and steps[index] <= last
            if (is_bound or interval.has_edits) and (
                change := follow(interval, Subject(scope, name))
            ):
                found.append(change)
    if history.has_large_values:
        found += _unseen_writes(interval, call, {change.name for change in found})

    def order(change: VariableChange) -> tuple[int, int]:
        step = change.first_step
        names = (*history.action(step).binds, *history.statement(step).names, change.name)
        return step, names.index(change.name)

    return sorted(found, key=order) if len(found) > 1 else found


def unseen_change(interval: Interval, subject: Subject) -> VariableChange | None:
    """For a subject in which no change was found: None if it surely has none."""
    value = subject.value_at(interval.history, interval.last)
    if isinstance(value, Container):
        is_sure = compare(interval, value.at(interval.before), value) == "same"
    else:
        is_sure = value is None or value.kind != "opaque"
    if is_sure:
        return None
    return VariableChange(interval, subject, "unknown", [value], False, interval.last)


def follow(interval: Interval, subject: Subject) -> VariableChange | None:
    """None if it was not assigned, and no change was found in it."""
    history = interval.history
    values = [subject.value_at(history, interval.before)]
    binds = subject.binds(history, interval.before, interval.last)
    if not (binds or (values[0] and interval.affects(values[0].identity))):
        return None
    most, first_step, is_unsure = _MOST_VALUES + (values[0] is None), 0, False
    held = values[0]
    for step, new in _telling_steps(interval, subject, binds, values[0]):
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
    final = subject.value_at(history, interval.last)
    if len(values) == 1:
        if final is None or not (binds or is_unsure):
            return None
        first_step = binds[0] if binds else interval.last
        how: How = "unknown" if is_unsure else "stays"
        is_replaced = (
            isinstance(final, Container)
            and final.is_mutable
            and not _is_one_object(values[0], final)
        )
        return VariableChange(interval, subject, how, [final], False, first_step, is_replaced)
    skips = len(values) > most
    values = [*values[: most - 2 if skips else -1], final]
    how = "edited" if _is_one_object(values[0], final) else "bound"
    return VariableChange(interval, subject, how, values, skips, first_step)


def _is_one_object(one: Value | None, other: Value | None) -> bool:
    return isinstance(one, Container) and other is not None and one.identity == other.identity


def _telling_steps(
    interval: Interval, subject: Subject, binds: list[int], value: Value | None
) -> Iterator[tuple[int, Value | None]]:
    """The steps that bind a variable or edit what it then leads to, with its value after each."""
    history, step = interval.history, interval.before
    pending = iter(binds)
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
        value = subject.value_at(history, step)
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
                    scope = next(s for s in history.scopes(call) if name in history.bindings(s))
                    subject = Subject(scope, name)
                    yield VariableChange(interval, subject, "unknown", [value], False, steps[place])
