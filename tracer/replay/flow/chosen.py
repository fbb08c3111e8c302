"""A run of chosen calls: the loading that comes first, and each call's value."""

from typing import NamedTuple

from tracer.replay.values.scopes import variable
from tracer.replay.values.value import Value
from tracer.trace.history import History
from tracer.trace.names import CALL_RESULT, CALLS_FILE


class CallResult(NamedTuple):
    """The value of one chosen expression, at the step that ends it."""

    step: int
    value: Value


def has_chosen_calls(history: History) -> bool:
    return any(file.name == CALLS_FILE for file in history.recording.files)


def end_of_loading(history: History) -> int | None:
    """The first step of the top level. Those before it stand for the script's own imports."""
    return history.next_own_step(history.calls[0], 0)


def result_at(history: History, step: int) -> Value | None:
    """The value of the chosen expression that this step ends, if it ends one."""
    statement, top = history.statement(step), history.calls[0]
    is_chosen = history.recording.files[statement.file].name == CALLS_FILE
    if not is_chosen or (statement.kind, history.action(step).event) != ("expression", "run"):
        return None
    # An expression within a chosen `for` or `if` is indented, and its value is not kept.
    if statement.column or history.stint(step).call is not top:
        return None
    return variable(history, top, CALL_RESULT, step)


def call_results(history: History) -> list[CallResult]:
    if not has_chosen_calls(history):
        return []
    firsts = sorted(steps[0] for steps in history.own_steps_by_action(history.calls[0]).values())
    found = ((step, result_at(history, step)) for step in firsts)
    return [CallResult(step, value) for step, value in found if value is not None]
