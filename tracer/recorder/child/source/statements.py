"""A source file's statements, block by block: what can be a step, and where it stands."""

from __future__ import annotations

from tracer.recorder.child.objects.classes import mangle
from tracer.recorder.child.source import syntax
from tracer.recorder.child.source.syntax import ast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    Position = tuple[int, int]

KINDS = {
    "Assign": "assign", "AugAssign": "assign", "AnnAssign": "assign", "TypeAlias": "assign",
    "Expr": "expression", "If": "if", "While": "while", "For": "for", "AsyncFor": "for",
    "Break": "break", "Continue": "continue", "Pass": "pass", "Return": "return", "Raise": "raise",
    "Assert": "assert", "Delete": "del", "Import": "import", "ImportFrom": "import",
    "FunctionDef": "def", "AsyncFunctionDef": "def", "ClassDef": "class", "With": "with",
    "AsyncWith": "with", "ExceptHandler": "except", "Match": "match", "match_case": "case",
    "Lambda": "lambda",
}  # fmt: skip
TESTS = ("if", "while", "for", "case", "except")


def start_of(node: Any) -> Position:
    if isinstance(node, ast.match_case):
        return start_of(node.pattern)
    if decorators := getattr(node, "decorator_list", None):
        return decorators[0].lineno, node.col_offset
    return node.lineno, node.col_offset


def end_of(node: Any) -> Position:
    if isinstance(node, ast.match_case):
        return end_of(node.body[-1])
    return node.end_lineno, node.end_col_offset


def constant_truth(node: ast.AST) -> bool | None:
    """The outcome of an `if` or `while` whose test the compiler settles."""
    if isinstance(node, (ast.If, ast.While)) and isinstance(node.test, ast.Constant):
        return bool(node.test.value)
    return None


def is_step(node: ast.AST) -> bool:
    """Declarations, docstrings and bare keywords leave no code on some Pythons."""
    if isinstance(node, ast.Expr):
        return not isinstance(node.value, ast.Constant)
    if isinstance(node, ast.AnnAssign):
        return node.value is not None
    if isinstance(node, ast.match_case) and isinstance(node.pattern, ast.MatchAs):
        return bool(node.pattern.name or node.pattern.pattern or node.guard)
    return type(node).__name__ in KINDS


class ParsedStatement:
    """A simple statement, or the header of a compound one."""

    def __init__(self, node: ast.AST, kind: str, loop: ParsedStatement | None) -> None:
        self.node, self.kind, self.loop = node, kind, loop
        self.parts = syntax.header(node)
        self.start, self.end = start_of(node), end_of(node)
        block = getattr(node, "cases", None) or getattr(node, "body", None)
        self.body = (start_of(block[0]), end_of(block[-1])) if isinstance(block, list) else None
        if self.body:
            placed = (each for each in syntax.walk(*self.parts) if hasattr(each, "end_lineno"))
            keyword = getattr(node, "lineno", 0), self.start[1] + len(kind)
            self.end = max([self.start, keyword, *map(end_of, placed)])
        self.inferred = False
        """The compiler may leave no code for it, so its steps are read off the control flow."""
        self.closing: ParsedStatement | None = None
        """For `with`: the exit, which ends the step before it but is no step itself."""
        self.handler_names: tuple[str, ...] = ()
        """Names bound by enclosing `except ... as`, which vanish without a statement."""

    def holds(self, other: ParsedStatement) -> bool:
        return self.body is not None and self.body[0] <= other.start < self.body[1]


class TreePlace:
    """Where a node stands: its parent, the list that it is in, and its index there."""

    __slots__ = ("index", "parent", "siblings")

    def __init__(self, parent: ast.AST, siblings: Sequence[ast.AST], index: int) -> None:
        self.parent, self.siblings, self.index = parent, siblings, index


class Block:
    """The statements of one module, class, function or lambda."""

    def __init__(self, node: Any, class_name: str) -> None:
        self.node, self.class_name = node, class_name
        self.statements: dict[ast.AST, ParsedStatement] = {}
        self.places: dict[ast.AST, TreePlace] = {}
        self.globals: set[str] = set()
        self.shares_lines = False
        """Two statements touch one line, so that line events cannot tell them apart."""
        self._ends: list[tuple[int, int, ParsedStatement | None]] = []
        """The first and the last line of each statement or header, in order."""
        if isinstance(node, ast.Lambda):
            self.statements[node] = ParsedStatement(node, "lambda", None)
            return
        if isinstance(node, ast.ClassDef):
            self._ends.append((0, node.lineno, None))
        self._add(node, node.body, None, ())
        self._find_shared_lines()

    def _add(
        self, parent: Any, nodes: list[Any], loop: ParsedStatement | None, handlers: tuple[str, ...]
    ) -> None:
        for index, node in enumerate(nodes):
            self.places[node] = TreePlace(parent, nodes, index)
            caught = handlers
            if isinstance(node, ast.ExceptHandler) and node.name:
                caught += (mangle(node.name, self.class_name),)
            elif isinstance(node, ast.Global):
                self.globals.update(mangle(name, self.class_name) for name in node.names)
            statement = None
            if is_step(node):
                statement = ParsedStatement(node, KINDS[type(node).__name__], loop)
                statement.handler_names = handlers
                if statement.kind == "with":
                    statement.closing = ParsedStatement(node, "closing", loop)
                self.statements[node] = statement
            line = start_of(node)[0]
            self._ends.append((line, statement.end[0] if statement else line, statement))
            if isinstance(node, (*syntax.FUNCTIONS, ast.ClassDef)):
                continue
            for field in ("body", "cases", "handlers", "orelse", "finalbody"):
                inner = statement if field == "body" and isinstance(node, syntax.LOOPS) else loop
                self._add(node, getattr(node, field, []), inner, caught)

    def _find_shared_lines(self) -> None:
        for (_, last, earlier), (first, _, later) in zip(self._ends, self._ends[1:], strict=False):
            if first > last:
                continue
            self.shares_lines = True
            for statement in filter(None, (earlier, later)):
                silent = statement.kind in ("pass", "break", "continue")
                statement.inferred = silent or constant_truth(statement.node) is not None

    def statement_at(self, start: Position, end: Position) -> ParsedStatement | None:
        """The innermost statement around a span of code."""
        if isinstance(self.node, ast.Lambda):
            return self.statements[self.node]
        node, nodes = None, self.node.body
        while nodes:
            low, high = 0, len(nodes)
            while high - low > 1:
                middle = (low + high) // 2
                low, high = (middle, high) if start_of(nodes[middle]) <= start else (low, middle)
            if not start_of(nodes[low]) <= start <= end <= end_of(nodes[low]):
                break
            node = nodes[low]
            nodes = [child for child in syntax.children(node) if child in self.places]
        return self.statements.get(node)  # type: ignore[arg-type]
