"""A run's standard output, with what the history knows of who wrote it."""

import re

from msgspec.structs import astuple

from tracer.replay.comparison.results import MARK
from tracer.trace.history import STDIN, STDOUT, History

_RESULT = re.compile(rf"[ \t]{{0,80}}{MARK}")


def transcript(history: History) -> str:
    """The output, in which a `RESULT:` that follows an unfinished line gets a line of its own.

    Piped input is not echoed, so nothing ends the line of a prompt. The mark counts if input was
    read just before it, or if a step's output begins with it other than in the middle of a word.
    """
    printed = history.printed()
    starts, offset, last_step, has_read = [0], 0, 0, False
    for step, stream, text in map(astuple, history.outputs):
        has_read |= stream == STDIN
        if stream != STDOUT or not text:
            continue
        if offset and printed[offset - 1] != "\n" and _RESULT.match(printed, offset):
            is_mid_word = re.fullmatch(r"\w\w", printed[offset - 1 : offset + 1])
            if has_read or (step != last_step and not is_mid_word):
                starts.append(offset)
        offset, last_step, has_read = offset + len(text), step, False
    return "\n".join(
        printed[start:stop] for start, stop in zip(starts, [*starts[1:], offset], strict=True)
    )


def step_that_printed(history: History, offset: int) -> int | None:
    """The step that wrote this character of the standard output, if there is one."""
    for piece in history.outputs:
        if piece.stream == STDOUT and (offset := offset - len(piece.text)) < 0:
            return min(piece.step, len(history)) or None
    return None
