"""One of the script's files, parsed, and which of its blocks each code object runs."""

from __future__ import annotations

from tracer.recorder.child.objects.classes import mangle
from tracer.recorder.child.source import offsets, syntax
from tracer.recorder.child.source.effects import Effects
from tracer.recorder.child.source.statements import Block, ParsedStatement, end_of, start_of
from tracer.recorder.child.source.syntax import ast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType

    from tracer.recorder.child.journal import Journal

COMPREHENSION_NAMES = ("<genexpr>", "<listcomp>", "<setcomp>", "<dictcomp>")
_LIFETIME_WORDS = {"weakref", "gc", "getrefcount", "resize"}


class Definition:
    """A function, lambda or class, with the name of the class that mangles its private names."""

    def __init__(self, node: ast.AST, class_name: str) -> None:
        self.node, self.class_name = node, class_name


class SourceFile:
    """One parsed file."""

    def __init__(self, name: str, data: bytes, tree: ast.Module, journal: Journal) -> None:
        self._journal = journal
        # The parent decodes the source; Latin-1 only carries the bytes there.
        self.index = journal.index("files", {"name": name, "source": data.decode("latin-1")})
        self.tree = tree
        self.rebound_globals: set[str] = set()
        self.rebound_cells: set[str] = set()
        """Names that another call may rebind while the one that reads them is running."""
        self.method_names: set[str] = set()
        self.watches_lifetimes = False
        """Whether it mentions something, such as `weakref`, that can tell when an object dies."""
        self._definitions: dict[int, list[Definition]] = {}
        self._blocks: dict[ast.AST, Block] = {}
        self._statement_indexes: dict[ParsedStatement, int] = {}
        self._survey()

    def _survey(self) -> None:
        pending: list[tuple[ast.AST, str, ast.AST]] = [(self.tree, "", self.tree)]
        bound: dict[ast.AST, set[str]] = {}
        pausing = set()
        while pending:
            node, class_name, owner = pending.pop()
            if isinstance(node, ast.Name):
                if not isinstance(node.ctx, ast.Load):
                    bound.setdefault(owner, set()).add(mangle(node.id, class_name))
            elif isinstance(node, (*syntax.FUNCTIONS, ast.ClassDef, ast.Lambda)):
                if isinstance(node, ast.ClassDef):
                    class_name = node.name
                elif isinstance(owner, ast.ClassDef) and not isinstance(node, ast.Lambda):
                    self.method_names.add(mangle(node.name, class_name))
                self._definitions.setdefault(start_of(node)[0], []).append(
                    Definition(node, class_name)
                )
                owner = node
            elif isinstance(node, (ast.Global, ast.Nonlocal)):
                names = self.rebound_globals if isinstance(node, ast.Global) else self.rebound_cells
                names.update(mangle(name, class_name) for name in node.names)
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
            each
            for each in self._definitions.get(code.co_firstlineno, ())
            if getattr(each.node, "name", "<lambda>") == code.co_name
        ]
        if len(candidates) > 1:
            # Lambdas on one line: the innermost one whose body holds the first instruction.
            start, end = offsets.first_span(code)
            holders = [
                each
                for each in candidates
                if isinstance(each.node, ast.Lambda)
                and start_of(each.node.body) <= start
                and end <= end_of(each.node.body)
            ]
            candidates = sorted(holders, key=lambda each: start_of(each.node))[-1:] or candidates
        return self._block(candidates[0].node, candidates[0].class_name) if candidates else None

    def _block(self, node: ast.AST, class_name: str) -> Block:
        if node not in self._blocks:
            self._blocks[node] = Block(node, class_name)
        return self._blocks[node]

    def statement_index(self, statement: ParsedStatement, class_name: str) -> int:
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
        heading = ParsedStatement(block.node, kinds.get(type(block.node), "def"), None)
        return self.statement_index(heading, block.class_name)

    def _row(self, kind: str, start: tuple[int, int], end: tuple[int, int]) -> dict[str, object]:
        span = dict(zip(("line", "column", "end_line", "end_column"), start + end, strict=True))
        return {"file": self.index, "kind": kind, **span}
