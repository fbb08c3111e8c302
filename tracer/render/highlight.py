"""Source lines cut into tokens, for the terminal and for pages."""

from functools import lru_cache
from typing import Any

from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Name, Number, Operator, String

from tracer.replay.flow.source import Source

Tokens = list[tuple[str, str]]
"""Pairs of a kind (empty for plain text) and the text."""

_KINDS: tuple[tuple[Any, str], ...] = (
    (Comment, "comment"), (Keyword, "keyword"), (Operator.Word, "keyword"), (String, "string"),
    (Number, "number"), (Name.Function, "definition"), (Name.Class, "definition"),
)  # fmt: skip
_MAX_HIGHLIGHTED = 200_000


@lru_cache(maxsize=16)
def tokens_of(source: Source) -> list[Tokens]:
    text = "\n".join(source.lines)
    if len(text) > _MAX_HIGHLIGHTED:
        return [[("", line)] for line in source.lines]
    lines: list[Tokens] = [[]]
    for _, token, value in PythonLexer().get_tokens_unprocessed(text + "\n"):
        kind = next((name for family, name in _KINDS if token in family), "")
        for index, piece in enumerate(value.split("\n")):
            if index:
                lines.append([])
            if lines[-1] and lines[-1][-1][0] == kind:
                lines[-1][-1] = kind, lines[-1][-1][1] + piece
            elif piece:
                lines[-1].append((kind, piece))
    return lines
