"""Which parts of `old → new` to pick out."""

import re
from collections.abc import Iterator
from typing import Literal

from tracer.replay.changes import ARROW
from tracer.replay.text import MORE

Role = Literal["old", "changed", "plain"]
_TOKENS = re.compile(r"'(?:\\.|[^'\\])*'|[^\s,:=()\[\]{}]+")


def emphasised(line: str) -> Iterator[tuple[Role, str]]:
    """The line in pieces: the first value, and what changed in each later one."""
    previous, *later = line.split(ARROW)
    yield "old" if later else "plain", previous
    for value in later:
        yield "plain", ARROW
        done = 0
        for start, stop in _changed_spans(previous, value) if MORE not in (previous, value) else ():
            yield from (("plain", value[done:start]), ("changed", value[start:stop]))
            done = stop
        yield "plain", value[done:]
        previous = previous if value == MORE else value


def _changed_spans(old: str, new: str) -> list[tuple[int, int]]:
    """The spans of `new` that hold what changed."""
    before, after = _TOKENS.findall(old), list(_TOKENS.finditer(new))
    if len(before) == len(after):
        return [token.span() for was, token in zip(before, after, strict=True) if token[0] != was]
    head = 0
    while head < min(len(before), len(after)) and before[head] == after[head][0]:
        head += 1
    while min(len(before), len(after)) > head and before[-1] == after[-1][0]:
        del before[-1], after[-1]
    return [(after[head].start(), after[-1].end())] if len(after) > head else []
