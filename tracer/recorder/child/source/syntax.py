"""Parsing and walking, on `_ast` alone: importing `ast` would double the child's start-up."""

from __future__ import annotations

import _warnings
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    import ast as ast
    from collections.abc import Iterator
    from typing import Any
else:
    import _ast as ast

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
LOOPS = (ast.For, ast.AsyncFor, ast.While)
WITHS = (ast.With, ast.AsyncWith)
TRIES = (ast.Try, ast.TryStar)


def parse(source: bytes, filename: str) -> ast.Module:
    """Parse without repeating the warnings that the interpreter has already shown."""
    filters = getattr(sys.modules.get("warnings"), "filters", _warnings.filters)
    filters.insert(0, ("ignore", None, Warning, None, 0))
    try:
        tree: Any = compile(source, filename, "exec", ast.PyCF_ONLY_AST, dont_inherit=True)
    finally:
        del filters[0]
    return tree  # type: ignore[no-any-return]


def children(node: ast.AST) -> list[ast.AST]:
    found: list[ast.AST] = []
    for field in node._fields:
        value = getattr(node, field, None)
        if isinstance(value, list):
            found += [each for each in value if isinstance(each, ast.AST)]
        elif isinstance(value, ast.AST) and field != "ctx":
            found.append(value)
    return found


def walk(*roots: ast.AST) -> Iterator[ast.AST]:
    """Yield nodes in source order, without entering the bodies of lambdas."""
    pending = list(reversed(roots))
    while pending:
        node = pending.pop()
        yield node
        pending += [node.args] if isinstance(node, ast.Lambda) else reversed(children(node))


def header(node: ast.AST) -> list[ast.AST]:
    """The parts of a statement that its own step runs: all but the blocks beneath it."""
    if isinstance(node, ast.Lambda):
        return [node.body]
    blocks = (ast.stmt, ast.ExceptHandler, ast.match_case)
    return [child for child in children(node) if not isinstance(child, blocks)]
