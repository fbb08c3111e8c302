"""The values of chosen calls, in a form that can be compared with another program's."""

from typing import NamedTuple

from tracer.replay.flow.chosen import call_results
from tracer.replay.flow.source import Source
from tracer.replay.values.containers import Container
from tracer.replay.values.keyed import DictValue
from tracer.replay.values.notation import Notation
from tracer.replay.values.value import Value
from tracer.replay.values.writing import write
from tracer.trace.history import History


class Returned(NamedTuple):
    """What one chosen call gave."""

    call: str
    step: int
    text: str
    type_name: str
    is_known: bool
    """False if some of it was not looked into, so that its text may hide a difference."""


def returned_values(history: History) -> list[Returned]:
    found = []
    for step, value in call_results(history):
        statement = history.statement(step)
        call = Source(history.recording.files[statement.file]).summary(statement)
        text = str(write(value, Notation(as_repr=True)))
        found.append(Returned(call, step, text, _type_name(value, text), _is_known(value)))
    return found


def gave_a_value(values: list[Returned]) -> bool:
    """Calls that all give None are made for what they print."""
    return any(each.text != "None" for each in values)


def _type_name(value: Value, text: str) -> str:
    if value.kind == "text":
        return "str"
    if isinstance(value, Container):
        return "bytes" if text.startswith(("b'", 'b"')) else value.name
    if value.kind == "sequence":
        return "tuple"
    if text.startswith("np."):
        return text.partition("(")[0]
    # A constant's text names its class if it needs to be told from another's.
    return type(value.data).__name__ if value.kind == "number" else value.kind


def _is_known(value: Value) -> bool:
    pending, seen = [value], set[int]()
    while pending:
        each = pending.pop()
        if not each.is_recorded:
            return False
        if each.identity in seen or each.kind == "text":
            continue
        if each.identity is not None:
            seen.add(each.identity)
        pending += each.items()
        pending += each.fields().values() if isinstance(each, Container) else ()
        pending += each.key_values() if isinstance(each, DictValue) else ()
    return True
