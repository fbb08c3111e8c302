"""Recording a script by a chosen method, and finding where two recordings part."""

from typing import NamedTuple

import tracer
from tracer.recorder import protocol
from tracer.recorder.run import RunOptions, run_script
from tracer.replay.values.scopes import named_variables, returned, visible_variables
from tracer.replay.values.writing import text_of
from tracer.trace.compose import compose
from tracer.trace.loading import decode

METHODS = (protocol.CHECKED, protocol.FULL_COMPARISON, protocol.SHORTCUTS)
TEXT_LIMIT = 200_000


class Recorded(NamedTuple):
    trace: tracer.Trace
    work: dict

    @property
    def history(self):
        return self.trace._replay.history


def record_by(method, script, **options):
    run = run_script(script, RunOptions(**{"stdin": b"", **options}, method=method))
    document = decode(compose(end=run.end, recording=run.recording), str(script))
    return Recorded(tracer.Trace(document, str(script)), run.work)


def first_difference(one, other):
    """A sentence about the first step at which two histories differ; None if there is none."""
    if one.recording == other.recording and repr(one.log) == repr(other.log):
        return None
    edits = _edits_by_step(one), _edits_by_step(other)
    for step in range(1, min(len(one), len(other)) + 1):
        places = _place(one, step), _place(other, step)
        if places[0] != places[1]:
            return f"step {step}: {places[0]} against {places[1]}"
        # With no record but the step's own, only the names that it binds can have come to differ.
        is_quiet = not any(
            step in each for each in (*edits, one.bound_by_record, other.bound_by_record)
        )
        states = (_state(each, step, is_quiet) for each in (one, other))
        for ours, theirs in zip(*states, strict=True):
            for name in ours.keys() | theirs.keys():
                if ours.get(name) != theirs.get(name):
                    found = _contrast(ours.get(name, "unbound"), theirs.get(name, "unbound"))
                    return f"step {step}, {places[0]}: {name} is {found}"
    return None if len(one) == len(other) else f"{len(one)} steps against {len(other)}"


def _edits_by_step(history):
    return {edit.step for edit in history.edits}


def _place(history, step):
    statement = history.statement(step)
    name = history.recording.files[statement.file].name
    return f"{name}:{statement.line}:{statement.column} ({history.action(step).event})"


def _state(history, step, is_quiet):
    """The variables of the running call and its module as text, and then its result."""
    stint = history.stint(step)
    if is_quiet:
        values = named_variables(history, stint.call, history.action(step).binds, step)
    else:
        values = visible_variables(history, step)
    yield {name: text_of(value, TEXT_LIMIT) for name, value in values.items()}
    yield (
        {"the result": text_of(returned(history, stint), TEXT_LIMIT)} if stint.last == step else {}
    )


def _contrast(one, other):
    same = next(
        (at for at, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1]),
        min(len(one), len(other)),
    )
    start = max(same - 30, 0)
    cut = "…" if start else ""
    return " against ".join(cut + text[start : same + 50] for text in (one, other))
