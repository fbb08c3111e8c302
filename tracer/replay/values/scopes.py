"""The values of variables, and those that calls give back."""

from collections.abc import Iterable

from tracer.replay.values.containers import Container, view, view_object
from tracer.replay.values.instances import ClassValue
from tracer.replay.values.value import Value
from tracer.trace.contents import ABSENT
from tracer.trace.history import Call, History, Stint


def variable(history: History, scope: Call, name: str, step: int) -> Value | None:
    """One of a call's own variables after a step; None if it is unbound."""
    stored = history.value(scope, name, step)
    return None if stored is ABSENT else view(history, stored, step)


def visible_variables(history: History, step: int, call: Call | None = None) -> dict[str, Value]:
    """Locals over globals, for a call or else the one that ran the step."""
    found = history.visible(step, call)
    return {name: view(history, stored, step) for name, stored in found.items()}


def named_variables(
    history: History, call: Call, names: Iterable[str], step: int
) -> dict[str, Value]:
    """Those of the names that the call can see."""
    found = history.variables_named(call, names, step)
    return {name: view(history, stored, step) for name, stored in found.items()}


def value_named(history: History, call: Call, name: str, step: int) -> Value | None:
    """A variable, or a path of attributes from one, such as `self.grid`."""
    root, *attributes = name.split(".")
    value = named_variables(history, call, [root], step).get(root)
    for each in attributes:
        value = value.field(value.field_spelt(each)) if isinstance(value, Container) else None
    return value


def known_names(history: History, wanted: str) -> set[str]:
    """The variables' names; and for a path such as `self.grid`, those that begin as it does."""
    names = history.variable_names()
    root, dot, _ = wanted.partition(".")
    if dot and root in names:
        for identity, past in enumerate(history.objects):
            has_fields = past.first.type.base == "instance"
            if has_fields and isinstance(
                last := view_object(history, identity, len(history)), Container
            ):
                names.update(f"{root}.{last.spelling_of(field)}" for field in last.fields())
    return names


def returned(history: History, stint: Stint) -> Value:
    """What it returned or yielded."""
    return view(history, stint.result, stint.last)


def is_code(value: Value) -> bool:
    """A function, a module, or a class that holds no data."""
    return value.kind == "code" or (isinstance(value, ClassValue) and not value.fields())
