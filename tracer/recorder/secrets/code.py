"""Masking Python code, in a source or a `repr`, while leaving its names and its syntax alone."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from tracer.recorder.protocol import MASK
from tracer.recorder.secrets.finding import LONG, SHORT, Finder, Span

# A string need not be closed: a `repr` may have been cut short.
_PROSE = re.compile(
    r"""\#(?P<comment>.*)
    | (?P<prefix>\b[A-Za-z]{1,2})? (?P<quote>'''|\"\"\"|'|\")
      (?P<string>(?:\\[\s\S]|(?!(?P=quote))[^\\])*+) (?P=quote)?""",
    re.VERBOSE,
)
_FIELD = re.compile(r"(?<!\{)\{[^{}]+\}")
_NAME = re.compile(r"[^\W\d][\w.]*")


def _prose(code: str) -> Iterator[Span]:
    """The insides of comments and strings, less the fields of f-strings."""
    for found in _PROSE.finditer(code):
        start, stop = found.span("string" if found["quote"] else "comment")
        if {"f", "t"} & set((found["prefix"] or "").lower()):
            for field in _FIELD.finditer(code, start, stop):
                yield start, field.start()
                start = field.end()
        yield start, stop


def secrets_in_code(code: str, finder: Finder) -> Iterator[tuple[int, int, bool]]:
    """Where each starts and stops, and whether it is in a string or a comment."""
    spans = finder.spans(code)
    regions = _prose(code)
    first = last = -1
    for start, stop in spans:
        while last < stop:
            first, last = next(regions, (len(code), len(code)))
        text = code[start:stop]
        if first <= start:
            if len(text) >= SHORT or code[start - 1] != "\\":
                yield start, stop, True
        elif len(text) >= (SHORT if text.isdigit() else LONG) and not _NAME.fullmatch(text):
            yield start, stop, False


def mask_sources(recording: dict[str, Any], finder: Finder) -> None:
    """Mask the files of a recording, and move its statements' columns to suit."""
    growths: dict[tuple[int, int], list[tuple[int, int]]] = defaultdict(list)
    """For a file and a line: each column at which a mask ends, and the bytes that it added."""
    for index, file in enumerate(recording["files"]):
        source = masked = file["source"]
        for start, stop, in_prose in reversed(list(secrets_in_code(source, finder))):
            line = source.count("\n", 0, start) + 1
            column = len(source[source.rfind("\n", 0, start) + 1 : start].encode())
            masks = []
            for part in source[start:stop].split("\n"):  # Every line keeps its number.
                masks.append((MASK if in_prose else f'"{MASK}"') if part else "")
                size = len(part.encode())
                growths[index, line].append((column + size, len(masks[-1]) - size))
                line, column = line + 1, 0
            masked = masked[:start] + "\n".join(masks) + masked[stop:]
        file["source"] = masked
    for row in recording["statements"]:
        for line_key, column_key in (("line", "column"), ("end_line", "end_column")):
            on_line = growths.get((row["file"], row[line_key]), ())
            row[column_key] += sum(growth for end, growth in on_line if end <= row[column_key])
