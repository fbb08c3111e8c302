"""Comparing two programs' whole output."""

from itertools import zip_longest
from typing import NamedTuple

from tracer.replay.comparison.results import reads_alike
from tracer.replay.comparison.transcript import step_that_printed
from tracer.replay.text.phrases import MORE, clip
from tracer.replay.text.words import common_length
from tracer.trace.history import History

_WIDTH = 60


class Printed(NamedTuple):
    """A line of output, and the step that wrote the first character of it that is in dispute."""

    text: str
    step: int | None


class WrongLine(NamedTuple):
    """A side is None if its output ends before this line."""

    number: int
    found: Printed | None
    expected: Printed | None

    @property
    def summary(self) -> str:
        line = f"line {self.number:,} of the output"
        found, expected = (each and repr(each.text) for each in (self.found, self.expected))
        if found and expected:
            return f"{line} is {found}, not {expected}"
        return f"{line}, {found}, is extra" if found else f"{line}, {expected}, is missing"


def first_wrong_line(submission: History, reference: History) -> WrongLine | None:
    """Spaces at the end of a line, and blank lines at the end of the output, do not count."""
    outputs = (history.printed().rstrip() for history in (submission, reference))
    ours, theirs = (output.split("\n") if output else [] for output in outputs)
    for index, (found, expected) in enumerate(zip_longest(ours, theirs)):
        if found is None or expected is None or not reads_alike(found.rstrip(), expected.rstrip()):
            column = common_length(found or "", expected or "")
            return WrongLine(
                index + 1,
                _printed(submission, ours, index, column),
                _printed(reference, theirs, index, column),
            )
    return None


def _printed(history: History, lines: list[str], index: int, column: int) -> Printed | None:
    if index >= len(lines):
        return None
    line = lines[index].rstrip()
    start = column - _WIDTH // 2 if column > _WIDTH - 10 else 0
    offset = sum(map(len, lines[:index])) + index + min(column, max(len(line) - 1, 0))
    text = (MORE if start else "") + clip(line[start:], _WIDTH)
    return Printed(text, step_that_printed(history, offset))
