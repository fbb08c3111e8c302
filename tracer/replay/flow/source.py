"""Source text as the reader sees it, and the narration in its `# note:` comments."""

import ast
import io
import re
import tokenize
from contextlib import suppress
from functools import cached_property

from tracer.printable import printable
from tracer.replay.flow.syntax import UNPARSABLE, Definition, parse
from tracer.trace.format import File, Statement

_NOTE = re.compile(r"#\s*note:\s*(.*)", re.IGNORECASE)
_KEYWORD_OR_COLON = re.compile(r"^(?:el)?if\b\s*|^while\b\s*|\s*:$")


class Source:
    """One file of a recording."""

    def __init__(self, file: File) -> None:
        self.name, self.text = printable(file.name), file.source
        self._raw = file.source.split("\n")
        self._around: dict[int, list[Definition]] = {}
        self._summaries: dict[tuple[int, int, str], str] = {}

    @cached_property
    def _comments(self) -> list[tuple[int, int, str]]:
        found = []
        if _NOTE.search(self.text):
            with suppress(tokenize.TokenError, SyntaxError, SystemError):
                for token in tokenize.generate_tokens(io.StringIO(self.text).readline):
                    if token.type == tokenize.COMMENT and (note := _NOTE.match(token.string)):
                        found.append((*token.start, printable(note[1].strip())))
        return found

    @cached_property
    def notes(self) -> dict[int, str]:
        """By line. A note on a line of its own is about the next line of code."""
        notes: dict[int, str] = {}
        for line, _, text in self._comments:
            while line < len(self._raw) and self._raw[line - 1].strip()[:1] in ("", "#"):
                line += 1
            notes[line] = f"{notes.get(line, '')} {text}".lstrip()
        return notes

    @cached_property
    def lines(self) -> list[str]:
        """Safe to show, and without the notes that follow code."""
        lines = self._raw[:]
        for line, column, _ in self._comments:
            lines[line - 1] = lines[line - 1][:column].rstrip() or lines[line - 1]
        while len(lines) > 1 and not lines[-1]:
            lines.pop()
        return [printable(line.replace("\f", "").expandtabs(4)) for line in lines]

    @cached_property
    def definitions(self) -> list[Definition]:
        return [node for node in ast.walk(self.tree) if isinstance(node, Definition)]

    @cached_property
    def nonlocals(self) -> set[str]:
        """The variables that an inner function may rebind."""
        declared = (node for node in ast.walk(self.tree) if isinstance(node, ast.Nonlocal))
        return {name for node in declared for name in node.names}

    def around(self, line: int) -> list[Definition]:
        """The functions and classes that a line is in, innermost first."""
        if line not in self._around:
            found = (
                each for each in self.definitions if each.lineno <= line <= (each.end_lineno or 0)
            )
            self._around[line] = sorted(found, key=lambda each: -each.lineno)
        return self._around[line]

    @cached_property
    def tree(self) -> ast.Module:
        """Empty if this Python cannot read the file, as when a later one recorded it."""
        try:
            return parse(self.text)
        except UNPARSABLE:
            return ast.Module([], [])

    @cached_property
    def docstrings(self) -> list[range]:
        """The lines of each one that stands on lines of its own."""
        if not any(quotes in self.text for quotes in ('"""', "'''")):
            return []
        owners = [each for each in (self.tree, *self.definitions) if ast.get_docstring(each)]
        texts = [owner.body[0] for owner in owners]
        alone = (
            each for each in texts if not self._raw[each.lineno - 1][: each.col_offset].strip()
        )
        return [range(each.lineno, (each.end_lineno or 0) + 1) for each in alone]

    def is_code(self, line: int) -> bool:
        """False for an empty line, and for one in a docstring."""
        return bool(self.lines[line - 1].strip()) and not any(line in at for at in self.docstrings)

    def note(self, statement: Statement) -> str:
        lines = range(statement.line, statement.end_line + 1)
        return (
            " ".join(self.notes[line] for line in lines if line in self.notes) if self.notes else ""
        )

    def exact(self, statement: Statement) -> str:
        """The statement's own characters. A header has no colon."""
        lines = [line.encode() for line in self._raw[statement.line - 1 : statement.end_line]]
        lines[-1] = lines[-1][: statement.end_column]
        lines[0] = lines[0][statement.column :]
        return b"\n".join(lines).decode(errors="replace")

    def summary(self, statement: Statement) -> str:
        """The statement on one line."""
        start = statement.line, statement.column, statement.kind
        if start not in self._summaries:
            self._summaries[start] = self._on_one_line(statement)
        return self._summaries[start]

    def _on_one_line(self, statement: Statement) -> str:
        text = self.exact(statement)
        if statement.body_end is not None:
            rest = self._raw[statement.end_line - 1].encode()[statement.end_column :]
            ending = re.match(rb"[^#:]*:", rest)
            text += ending[0].decode(errors="replace") if ending else ""
        text = re.sub(
            r"\s*\n\s*", " ", re.sub(r"(?<=[(\[{])\s*\n\s*|,?\s*\n\s*(?=[)\]}])", "", text)
        )
        return printable(text.expandtabs(1))

    def condition(self, statement: Statement) -> str:
        """What a header tests: the summary without its keyword and colon."""
        return _KEYWORD_OR_COLON.sub("", self.summary(statement))
