"""The steps of a run as programs read them, made when they are asked for."""

from collections.abc import Iterator
from functools import partial

from tracer.replay.changes.contrast import contrast
from tracer.replay.changes.intervals import Interval
from tracer.replay.changes.steps import NamedChange, step_changes
from tracer.replay.sequences import LazySequence
from tracer.replay.text.phrases import Phrase, clip
from tracer.replay.values.notation import Notation
from tracer.replay.values.scopes import returned
from tracer.replay.values.value import Member, Value, path_text
from tracer.replay.values.writing import write
from tracer.trace.format import Change, Exit, Step
from tracer.trace.history import STDERR, STDIN, STDOUT, History
from tracer.trace.records import AWAIT, RETURN, UNWIND, YIELD

LONG_RUN = 20_000
_EXITS: dict[int, Exit] = {RETURN: "return", YIELD: "yield", AWAIT: "await", UNWIND: "unwind"}
_EARLIER, _EARLIER_IN_LONG_RUN = Notation(5000, as_repr=True), Notation(100, as_repr=True)
"""For values that were recorded at an earlier step. One that the step makes is given whole."""
_PLAIN = Notation(10**6, as_repr=True)


def readable_steps(history: History) -> LazySequence[Step]:
    return LazySequence(len(history), partial(_step, history))


def _step(history: History, index: int) -> Step:
    step = index + 1
    statement, action, stint = history.statement(step), history.action(step), history.stint(step)
    changes = step_changes(history, step)
    readable = Step(
        history.recording.files[statement.file].name,
        statement.line,
        action.event,
        "",
        [each for change in changes for each in readable_changes(history, step, change)],
        stint.call.function.name if stint.depth or stint.thread else "",
        stint.thread,
    )
    if history.outputs and history.outputs_between(step - 1, step):
        texts = (history.text_between(step - 1, step, each) for each in (STDOUT, STDERR, STDIN))
        readable.output, readable.stderr, readable.input = texts
    leaves = history.exit_at(step)
    readable.exit = _EXITS.get(leaves, "")
    if action.event == "raise":
        readable.result = str(clip(history.exception(step), 5000))
    elif leaves in (RETURN, YIELD):
        readable.result = str(_new_text(history, stint.last, returned(history, stint)))
    return readable


def readable_changes(history: History, step: int, named: NamedChange) -> Iterator[Change]:
    """None if the two values read the same; two for a key that goes and comes again."""
    name, change = named
    path, old, new, earlier = change.path, change.old, change.new, _notation(history)
    target = name + path_text(path[:-1] if path and isinstance(path[-1], Member) else path)
    before = None if old is None else write(old, earlier)
    after = None if new is None else _new_text(history, step, new)
    if change.is_put_back:
        yield from (Change(target, str(before), None), Change(target, None, str(after)))
        return
    if old and new and before and after and before.is_cut:
        if after.startswith(before[: max(len(before) - 8, 0)]):
            interval = Interval(history, step - 1, step)
            before, after = contrast(interval, old, new, earlier.limit or 0, None)
    elif before == after:
        return
    yield Change(target, before and str(before), after and str(after))


def _notation(history: History) -> Notation:
    return _EARLIER if len(history) <= LONG_RUN else _EARLIER_IN_LONG_RUN


def _new_text(history: History, step: int, value: Value) -> Phrase:
    if value.identity is None and value.size <= 100:
        return write(value, _PLAIN)
    # The limit follows the size of the step's own records, so the whole grows with the log.
    limit = (_notation(history).limit or 0) + 30 * history.record_size(step)
    return write(value, Notation(limit, as_repr=True))
