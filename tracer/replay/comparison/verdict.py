"""The verdict on the NumPy version."""

from tracer.printable import printable
from tracer.replay.comparison.results import first_mismatch, result_of
from tracer.replay.text.phrases import clip
from tracer.trace.format import End


def ended_well(end: End) -> bool:
    return end.reason in ("finished", "exit") and not end.status


def failure_text(end: End) -> str:
    return clip(printable(end.message), 300) or f"exit status {end.status}"


def judge(output: str, end: End, library_output: str, library_end: End) -> tuple[bool | None, str]:
    """Whether the two results match (None if there are not two), and a sentence that says so."""
    if not ended_well(library_end):
        return None, f"The NumPy version failed: {failure_text(library_end)}"
    if not ended_well(end):
        return None, "Not compared: the script did not finish."
    ours, theirs = result_of(output), result_of(library_output)
    if ours is None or theirs is None:
        silent = "the script" if ours is None else "the NumPy version"
        return None, f"Not compared: {silent} printed nothing."
    mismatch = first_mismatch(ours, theirs)
    if mismatch is None:
        return True, "The results match."
    return False, (
        f"The results differ: RESULT{mismatch.place} is {mismatch.first} by hand"
        f" and {mismatch.second} with NumPy."
    )
