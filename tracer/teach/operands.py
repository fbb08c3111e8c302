"""A statement with its operands' values written in. They are looked up in the trace, never run."""

import ast
import operator
import warnings
from collections.abc import Callable
from typing import Any

from tracer.replay.flow.run import Run
from tracer.replay.values.notation import SUMMARY_DIGITS
from tracer.replay.values.value import Value
from tracer.replay.values.writing import text_of

_OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv, ast.Mod: operator.mod,
}  # fmt: skip
_WIDTH = 44


def parse_statement(run: Run, step: int) -> ast.stmt | None:
    statement = run.history.statement(step)
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(run.source(statement).exact(statement)).body[0]
    except (SyntaxError, ValueError, IndexError, RecursionError):
        return None


class Operands(ast.NodeTransformer):
    """`line` is the step's statement, with the values from just before it."""

    def __init__(self, run: Run, step: int) -> None:
        self._variables = run.data_at(step - 1, run.history.stint(step).call)
        self.values: dict[str, str] = {}
        """Each operand as it is written, with its value."""
        self.line = run.summary(run.history.statement(step))
        if tree := parse_statement(run, step):
            for node in ast.walk(tree):  # A comprehension's variables are not the call's.
                for name in ast.walk(node.target) if isinstance(node, ast.comprehension) else ():
                    self._variables.pop(getattr(name, "id", ""), None)
            if isinstance(tree, ast.AugAssign):
                read = ast.parse(ast.unparse(tree.target), mode="eval").body
                tree = ast.Assign([tree.target], ast.BinOp(read, tree.op, tree.value), lineno=1)
            self.line = ast.unparse(self.visit(tree))

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            self.visit(ast.parse(ast.unparse(node.func.value), mode="eval").body)
            node.args = list(map(self.visit, node.args))
            return node
        if isinstance(node, ast.Subscript | ast.Attribute) and isinstance(node.ctx, ast.Store):
            target: ast.AST = node  # Only its indexes are read.
            while isinstance(target, ast.Subscript | ast.Attribute):
                if isinstance(target, ast.Subscript):
                    target.slice = self.visit(target.slice)
                target = target.value
            return node
        is_read = isinstance(getattr(node, "ctx", None), ast.Load)
        if is_read and (value := self._value(node)):
            text = text_of(value, _WIDTH, SUMMARY_DIGITS)
            self.values[ast.unparse(node)] = text
            if not text.is_cut:
                return ast.Name(f"({text})" if text.startswith("-") else str(text))
        return self.generic_visit(node)

    def _value(self, node: ast.AST) -> Value | None:
        if isinstance(node, ast.Name):
            return self._variables.get(node.id)
        if not isinstance(node, ast.Attribute | ast.Subscript):
            return None
        if (holder := self._value(node.value)) is None:
            return None
        if isinstance(node, ast.Attribute):
            return holder.field(node.attr)
        try:
            return holder.item(self._key(node.slice))
        except (LookupError, TypeError, ValueError, SyntaxError, ArithmeticError):
            return None

    def _key(self, node: ast.AST) -> Any:
        if isinstance(node, ast.Constant):
            return node.value
        if isinstance(node, ast.Tuple):
            return tuple(map(self._key, node.elts))
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
            return -self._key(node.operand)
        if isinstance(node, ast.BinOp):
            sides = (operator.index(self._key(each)) for each in (node.left, node.right))
            return _OPERATORS[type(node.op)](*sides)
        if (value := self._value(node)) is None:
            raise LookupError
        return value.sort_key()
