"""The verdict on the NumPy version."""

from typing import NamedTuple

from tracer.printable import printable
from tracer.replay.comparison.results import Mismatch, first_mismatch, result_of
from tracer.replay.comparison.returned import Returned, gave_a_value
from tracer.replay.text.phrases import clip
from tracer.trace.format import End


class Outcome(NamedTuple):
    """What one run is judged by."""

    output: str
    end: End
    values: list[Returned]
    """Those of its chosen calls."""


def ended_well(end: End) -> bool:
    return end.reason in ("finished", "exit") and not end.status


def failure_text(end: End) -> str:
    return clip(printable(end.message), 300) or f"exit status {end.status}"


def judge(script: Outcome, library: Outcome) -> tuple[bool | None, str]:
    """Whether the two results match (None if there are not two), and a sentence that says so."""
    if not ended_well(library.end):
        return None, f"The NumPy version failed: {failure_text(library.end)}"
    if not ended_well(script.end):
        return None, "Not compared: the script did not finish."
    if gave_a_value(script.values):
        return _judge_values(script.values, library)
    ours, theirs = result_of(script.output), result_of(library.output)
    if ours is None or theirs is None:
        silent = "the script" if ours is None else "the NumPy version"
        if ours is None and script.values:
            return None, "Not compared: the call gave None, and printed nothing."
        return None, f"Not compared: {silent} printed nothing."
    mismatch = first_mismatch(ours, theirs)
    return (False, _difference("RESULT", mismatch)) if mismatch else (True, "The results match.")


def _judge_values(values: list[Returned], library: Outcome) -> tuple[bool | None, str]:
    """Call by call; or the last value against what a NumPy version without the calls prints."""
    if library.values and len(library.values) != len(values):
        return None, "Not compared: one of the two exited before its last call."
    if library.values:
        pairs = list(zip(values, [each.text for each in library.values], strict=True))
    elif (printed := result_of(library.output)) is not None:
        pairs = [([each for each in values if each.text != "None"][-1], printed)]
    else:
        return None, "Not compared: the NumPy version did not get the call, and printed nothing."
    if unknown := [each for each in (*values, *library.values) if not each.is_known]:
        return None, f"Not compared: the trace does not hold all of {clip(unknown[0].text, 60)}."
    for ours, theirs in pairs:
        if mismatch := first_mismatch(ours.text, theirs):
            return False, _difference(clip(ours.call, 60), mismatch)
    if not library.values:
        return True, "The results match."
    return True, f"The results match: NumPy gives {clip(printable(pairs[-1][1]), 200)}."


def _difference(subject: str, mismatch: Mismatch) -> str:
    return (
        f"The results differ: {subject}{mismatch.place} is {mismatch.first} by hand"
        f" and {mismatch.second} with NumPy."
    )
