"""All that one step changed, each thing once, under the name that suits it best."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from tracer.replay.changes.elements import ElementChange, element_changes
from tracer.replay.changes.intervals import Interval
from tracer.replay.changes.likeness import likeness
from tracer.replay.values.containers import Container, view_object
from tracer.replay.values.holders import names_by_identity, paths_to
from tracer.replay.values.scopes import named_variables, variable, visible_variables
from tracer.replay.values.value import NamedPath
from tracer.trace.history import History

_CALLS_SEARCHED = 9
_MOST_IDLE_WRITES = 4


class NamedChange(NamedTuple):
    """A change, whose path starts at a variable. If the path is empty, the variable is bound."""

    name: str
    change: ElementChange


def step_changes(history: History, step: int) -> Iterator[NamedChange]:
    """Variables first, then elements."""
    interval, call = Interval(history, step - 1, step), history.stint(step).call
    for scope, name in history.bound_at(step):
        old, new = variable(history, scope, name, step - 1), variable(history, scope, name, step)
        if old is None or new is None:
            is_changed = old is not new
        else:
            is_one_object = new.identity is not None and old.identity == new.identity
            is_changed = not is_one_object and likeness(interval, old, new) != "same"
        if is_changed:
            label = name if scope in history.scopes(call) else f"{scope.function.name}.{name}"
            yield NamedChange(label, ElementChange((), old, new))
    for identity in history.edited_between(step - 1, step) if interval.has_edits else ():
        edited = view_object(history, identity, step)
        if isinstance(edited, Container):
            name, path = _name_of(edited)
            for change in element_changes(interval, edited, within=False):
                yield NamedChange(
                    name, replace(change, path=path + change.path) if path else change
                )


def idle_writes(history: History, step: int) -> Iterator[NamedChange]:
    """The elements that a step gave the value which they had."""
    interval = Interval(history, step - 1, step)
    places = dict.fromkeys((edit.number, edit.place) for edit in history.idle_edits_at(step))
    for identity, place in list(places)[:_MOST_IDLE_WRITES]:
        before, after = (view_object(history, identity, at) for at in (step - 1, step))
        if isinstance(before, Container) and isinstance(after, Container) and after.has_places:
            [old], [new] = before.children_at([place]), after.children_at([place])
            if old and new and likeness(interval, old.value, new.value) == "same":
                name, path = _name_of(after)
                change = ElementChange((*path, new.selector), old.value, new.value, identity, place)
                yield NamedChange(name, change)


def _name_of(value: Container) -> NamedPath:
    """From a variable that the statement names if possible, else from the nearest call's."""
    history, step = value.history, value.step
    stint = history.stint(step)
    mentioned = named_variables(history, stint.call, history.statement(step).names, step)
    found = next(paths_to(history, value.identity, step, names_by_identity(mentioned)), None)
    for each, _ in zip(stint.stack(), range(0 if found else _CALLS_SEARCHED), strict=False):
        names = names_by_identity(visible_variables(history, step, each.call))
        if found := next(paths_to(history, value.identity, step, names), None):
            break
    return found or NamedPath(f"<{value.type.name}>", ())
