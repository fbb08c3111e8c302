"""The script's own files: which they are, and which block each of their code objects runs."""

from __future__ import annotations

import os

from tracer.recorder.child import offsets, syntax
from tracer.recorder.child.effects import Effects
from tracer.recorder.child.statements import Block, Statement, end_of, start_of
from tracer.recorder.child.syntax import ast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType, TracebackType
    from typing import Any

    from tracer.recorder.child.journal import Journal

COMPREHENSION_NAMES = ("<genexpr>", "<listcomp>", "<setcomp>", "<dictcomp>")
OWN_FOLDER = os.path.dirname(__file__)
_PACKAGE_FOLDERS = {"site-packages", "dist-packages"}
_LIFETIME_WORDS = {"weakref", "gc", "getrefcount", "resize"}


class Source:
    """One parsed file."""

    def __init__(self, path: str, name: str, journal: Journal) -> None:
        with open(path, "rb") as file:
            data = file.read()
        self._journal = journal
        # The parent decodes the source; Latin-1 only carries the bytes there.
        self.index = journal.index("files", {"name": name, "source": data.decode("latin-1")})
        self.tree = syntax.parse(data, path)
        self.rebound_globals: set[str] = set()
        self.rebound_cells: set[str] = set()
        """Names that another call may rebind while the one that reads them is running."""
        self.method_names: set[str] = set()
        self.watches_lifetimes = False
        self._definitions: dict[int, list[tuple[Any, str]]] = {}
        self._blocks: dict[ast.AST, Block] = {}
        self._statement_indexes: dict[Statement, int] = {}
        self._survey()

    def _survey(self) -> None:
        pending: list[tuple[ast.AST, str, ast.AST]] = [(self.tree, "", self.tree)]
        bound: dict[ast.AST, set[str]] = {}
        pausing = set()
        while pending:
            node, class_name, owner = pending.pop()
            if isinstance(node, ast.Name):
                if not isinstance(node.ctx, ast.Load):
                    bound.setdefault(owner, set()).add(syntax.mangle(node.id, class_name))
            elif isinstance(node, (*syntax.FUNCTIONS, ast.ClassDef, ast.Lambda)):
                if isinstance(node, ast.ClassDef):
                    class_name = node.name
                elif isinstance(owner, ast.ClassDef) and not isinstance(node, ast.Lambda):
                    self.method_names.add(syntax.mangle(node.name, class_name))
                self._definitions.setdefault(start_of(node)[0], []).append((node, class_name))
                owner = node
            elif isinstance(node, (ast.Global, ast.Nonlocal)):
                names = self.rebound_globals if isinstance(node, ast.Global) else self.rebound_cells
                names.update(syntax.mangle(name, class_name) for name in node.names)
            elif isinstance(node, ast.NamedExpr):
                self.rebound_cells.add(node.target.id)
            elif isinstance(node, (ast.Yield, ast.YieldFrom, ast.Await)):
                pausing.add(owner)
            elif isinstance(node, (ast.Attribute, ast.alias, ast.ImportFrom)):
                words = {getattr(node, field, "") for field in ("attr", "name", "module")}
                self.watches_lifetimes |= not words.isdisjoint(_LIFETIME_WORDS)
            pending += [(child, class_name, owner) for child in syntax.children(node)]
        for function in pausing:
            self.rebound_cells |= bound.get(function, set())

    def block_of(self, code: CodeType) -> Block | None:
        """None for code that has no statements: comprehensions and annotations."""
        if code.co_name == "<module>":
            return self._block(self.tree, "")
        candidates = [
            (node, class_name)
            for node, class_name in self._definitions.get(code.co_firstlineno, ())
            if getattr(node, "name", "<lambda>") == code.co_name
        ]
        if len(candidates) > 1:
            # Lambdas on one line: the innermost one whose body holds the first instruction.
            _, _, (start, end) = next(offsets.instructions(code), ([], "", ((0, 0), (0, 0))))
            holders = [
                each
                for each in candidates
                if start_of(each[0].body) <= start and end <= end_of(each[0].body)
            ]
            candidates = sorted(holders, key=lambda each: start_of(each[0]))[-1:] or candidates
        return self._block(*candidates[0]) if candidates else None

    def _block(self, node: ast.AST, class_name: str) -> Block:
        if node not in self._blocks:
            self._blocks[node] = Block(node, class_name)
        return self._blocks[node]

    def statement_index(self, statement: Statement, class_name: str) -> int:
        if statement not in self._statement_indexes:
            row = self._row(statement.kind, statement.start, statement.end)
            if statement.body:
                row["body_end"] = statement.body[1][0]
            if statement.loop:
                row["loop"] = self.statement_index(statement.loop, class_name)
            if mentions := Effects(statement, class_name).mentions:
                row["names"] = mentions
            self._statement_indexes[statement] = self._journal.index("statements", row)
        return self._statement_indexes[statement]

    def heading_index(self, block: Block) -> int:
        """The statement that a call step points at."""
        if block.node is self.tree:
            return self._journal.index("statements", self._row("module", (1, 0), (1, 0)))
        kinds: dict[type, str] = {ast.ClassDef: "class", ast.Lambda: "lambda"}
        heading = Statement(block.node, kinds.get(type(block.node), "def"), None)
        return self.statement_index(heading, block.class_name)

    def _row(self, kind: str, start: tuple[int, int], end: tuple[int, int]) -> dict[str, object]:
        span = dict(zip(("line", "column", "end_line", "end_column"), start + end, strict=True))
        return {"file": self.index, "kind": kind, **span}


class Project:
    """The script and the files under its folder, less any Python installation there."""

    def __init__(self, script: str, journal: Journal) -> None:
        self._script = script
        self.folder = os.path.dirname(os.path.realpath(script)) + os.sep
        libraries = (os.path.dirname(os.__file__), OWN_FOLDER)
        self._libraries = tuple(os.path.realpath(folder) + os.sep for folder in libraries)
        self._journal = journal
        self._sources: dict[str, Source | None] = {}

    def is_script(self, filename: str) -> bool:
        return os.path.abspath(filename) == self._script

    def source_of(self, filename: str) -> Source | None:
        if filename not in self._sources:
            self._sources[filename] = None
            if name := self._name_within(filename):
                try:
                    self._sources[filename] = Source(filename, name, self._journal)
                except (OSError, SyntaxError, ValueError):
                    return None  # Code compiled from text, under the name of some other file.
        return self._sources[filename]

    def _name_within(self, filename: str) -> str:
        if self.is_script(filename):
            return valid_text(os.path.basename(filename))
        if not filename.lower().endswith(".py"):
            return ""
        path = os.path.join(os.path.realpath(os.path.dirname(filename)), os.path.basename(filename))
        if not path.startswith(self.folder):
            return ""
        parts = path[len(self.folder) :].split(os.sep)
        installed = path.startswith(self._libraries) and not self.folder.startswith(self._libraries)
        return "" if installed or _PACKAGE_FOLDERS & set(parts) else valid_text("/".join(parts))

    def is_ours(self, frame: FrameType) -> bool:
        return frame.f_code.co_filename.startswith(OWN_FOLDER)

    def trim_traceback(self, traceback: TracebackType | None, last_frames: int = 0) -> None:
        """Cut a traceback where the recorder's frames begin, or some frames before."""
        entries = []
        while traceback and not self.is_ours(traceback.tb_frame):
            entries.append(traceback)
            traceback = traceback.tb_next
        if traceback and len(entries) > last_frames:
            entries[-1 - last_frames].tb_next = None


def valid_text(text: str) -> str:
    """Spell out lone surrogates, which UTF-8 cannot hold."""
    return text if text.isascii() else text.encode("utf-8", "backslashreplace").decode()
