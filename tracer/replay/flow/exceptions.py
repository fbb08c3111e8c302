"""Following an exception: back to the line that raised it, and on to where it stops."""

from bisect import bisect_right
from itertools import pairwise

from tracer.replay.flow.calls import call_text, stints_between
from tracer.replay.flow.run import Run
from tracer.replay.text.phrases import MORE, width_of
from tracer.replay.text.words import counted
from tracer.trace.history import History, Stint
from tracer.trace.records import UNWIND

_CALLS_AT_EACH_END = 4


def path_of_exception(run: Run, step: int) -> list[int]:
    """From a step that an exception reached, a step for each call on the way to its origin."""
    history, path = run.history, [step]
    while True:
        stint, text = history.stint(path[-1]), history.exception(path[-1])
        if run.summary(history.statement(path[-1])) == "raise":
            earlier = latest_raise(history, stint, path[-1] - 1, text)
            if earlier:  # A bare `raise` sends on what was caught.
                path[-1] = earlier
                continue
        since = history.previous_own_step(stint.call, path[-1]) or 0
        callees = stints_between(stint, since + 1, path[-1])
        # Generators that the statement leaves behind may be closed after the call that failed.
        failed = (callee for callee in reversed(callees[-20:]) if callee.exit == UNWIND)
        origins = (latest_raise(history, callee, callee.last, text) for callee in failed)
        if not (origin := next(filter(None, origins), None)):
            return path
        path.append(origin)


def latest_raise(history: History, stint: Stint, last: int, text: str) -> int | None:
    """The stint's latest own step, up to `last`, that an exception with this text reached."""
    found = []
    for index, steps in history.own_steps_by_action(stint.call).items():
        if history.recording.actions[index].event == "raise":
            stop = bisect_right(steps, last)
            found += steps[max(stop - 1, 0) : stop]
    same = (step for step in found if step >= stint.first and history.exception(step) == text)
    return max(same, default=None)


def fatal_step(run: Run) -> int | None:
    """The step of the script's top level that the exception which ended the run came through."""
    if run.end.reason != "exception":
        return None
    return latest_raise(run.history, run.history.roots[0], len(run.history), run.end.message)


def leaves_its_call(history: History, step: int) -> bool:
    """Whether a step's exception goes on to the caller, if only after a `finally` or `except`."""
    stint, text = history.stint(step), history.exception(step)
    if stint.exit != UNWIND or stint.below is None:
        return False
    if history.exit_at(step):
        return True
    reached = history.next_own_step(stint.below.call, stint.last)
    return (
        reached is not None
        and not _catches_after(history, stint, step)
        and history.action(reached).event == "raise"
        and history.exception(reached) == text
        and latest_raise(history, stint, stint.last, text) == step
    )


def _catches_after(history: History, stint: Stint, step: int) -> bool:
    recording = history.recording
    return any(
        (recording.statements[action.statement].kind, action.event) == ("except", "true")
        for index, steps in history.own_steps_by_action(stint.call).items()
        if steps[-1] > step and (action := recording.actions[index])
    )


def calls_to_exception(run: Run, path: list[int], width: int) -> list[str]:
    """A line for each call on an exception's path: where it was made, and with what."""

    def line(steps: tuple[int, int]) -> str:
        statement, callee = run.history.statement(steps[0]), run.history.stint(steps[1])
        file = f"{run.source(statement).name}, " if statement.file else ""
        lead = f"  {file}line {statement.line} called "
        return lead + call_text(run, callee.call, width - width_of(lead), digits=4)

    calls, ends = list(pairwise(path)), _CALLS_AT_EACH_END
    if len(calls) > 2 * ends + 1:
        gap = f"  {MORE} {counted(len(calls) - 2 * ends, 'more call')}"
        lines = [*map(line, calls[:ends]), gap, *map(line, calls[-ends:])]
    else:
        lines = list(map(line, calls))
    return ["the calls that led there", *lines] if lines else []
