"""A statement with its operands' values written in. They are looked up in the trace, never run."""

import ast
import operator
import warnings
from collections.abc import Callable
from typing import Any

from tracer.replay.run import Run
from tracer.replay.text import SUMMARY_DIGITS, Writer, is_cut, scalar
from tracer.trace.objects import ABSENT, MAPPINGS, Value, number_of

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
    def __init__(self, run: Run, step: int) -> None:
        self._run, self._history, self._before = run, run.history, step - 1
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
        if is_read and (value := self._value(node)) is not ABSENT:
            text = Writer(self._history, self._before, SUMMARY_DIGITS).text(value, _WIDTH)
            self.values[ast.unparse(node)] = text
            if not is_cut(text):
                return ast.Name(f"({text})" if text.startswith("-") else text)
        return self.generic_visit(node)

    def _value(self, node: ast.AST) -> Value:
        try:
            if isinstance(node, ast.Name):
                return self._variables.get(node.id, ABSENT)
            if isinstance(node, ast.Attribute):
                number = number_of(self._value(node.value))
                return ABSENT if number is None else self._contents(number).fields[node.attr]
            if isinstance(node, ast.Subscript):
                return self._item(self._value(node.value), self._key(node.slice))
        except (LookupError, TypeError, ArithmeticError):
            pass
        return ABSENT

    def _contents(self, number: int) -> Any:
        return self._history.contents(number, self._before)

    def _key(self, node: ast.AST) -> Any:
        if isinstance(node, ast.Constant):
            return node.value
        if isinstance(node, ast.Tuple):
            return tuple(map(self._key, node.elts))
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
            return -self._key(node.operand)
        if isinstance(node, ast.BinOp):
            return _OPERATORS[type(node.op)](self._key(node.left) | 0, self._key(node.right) | 0)
        if (value := self._value(node)) is ABSENT:
            raise LookupError
        return scalar(value)

    def _item(self, container: Value, key: Any) -> Value:
        number = number_of(container)
        if number is None:
            if type(container) is str:
                return container[key | 0]
            return container[0][key | 0] if type(container[0]) is list else ABSENT
        contents = self._contents(number)
        if contents.type.base == "str":
            return self._history.string(number)[key | 0]
        if contents.type.base in MAPPINGS:
            return next(
                (value for held, value in contents.items.values() if scalar(held) == key), ABSENT
            )
        shape = contents.type.shape
        if len(shape) == 2:
            row, column = key
            return contents.items[row % shape[0] * shape[1] + column % shape[1]]
        return (
            contents.items[key | 0]
            if len(shape) < 2 and type(contents.items) is not dict
            else ABSENT
        )
