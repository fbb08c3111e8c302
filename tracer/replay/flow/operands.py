"""A statement with its operands' values written in: `row[mid] == wanted` as `16 == 72`."""

import ast
from copy import copy
from functools import lru_cache
from typing import TypeVar

from tracer.printable import printable
from tracer.replay.flow.evaluation import Evaluation
from tracer.replay.flow.run import Run
from tracer.replay.flow.syntax import UNPARSABLE, parse
from tracer.replay.values.notation import SUMMARY_DIGITS
from tracer.replay.values.writing import text_of

Node = TypeVar("Node", bound=ast.AST)

_WIDTH = 32
_LONGEST_STATEMENT = 600
_UNBOUND = ("NameError", "UnboundLocalError")
_EXPLAINED = ("assign", "expression", "return", "assert", "if", "while", "del")


def parse_statement(run: Run, step: int) -> ast.AST | None:
    """A simple statement; or the condition of an `if` or a `while`."""
    statement = run.history.statement(step)
    source, is_test = run.source(statement), statement.kind in ("if", "while")
    if statement.kind not in _EXPLAINED:
        return None
    header = source.summary(statement).removeprefix("el")
    return _parse(f"{header} pass" if is_test else source.exact(statement))


@lru_cache(maxsize=256)
def _parse(text: str) -> ast.AST | None:
    if len(text) > _LONGEST_STATEMENT:
        return None
    try:
        tree = parse(text).body[0]
    except (*UNPARSABLE, IndexError):
        return None
    return tree.test if isinstance(tree, ast.If | ast.While) else tree


def evaluation_of(run: Run, step: int) -> Evaluation | None:
    """None for a statement that pauses, as anything can run between its parts.

    None too if a name was not found: the trace might offer a global for an unbound local.
    """
    history = run.history
    if history.action(step).event == "raise" and history.exception_name(step) in _UNBOUND:
        return None
    tree = parse_statement(run, step)
    pausing = ast.Yield, ast.YieldFrom, ast.Await
    if tree is None or any(isinstance(node, pausing) for node in ast.walk(tree)):
        return None
    return Evaluation(run, step, tree)


def written_in(run: Run, step: int) -> str:
    """Empty if no value can be written in."""
    operands = Operands(run, step)
    return operands.line if operands.is_telling else ""


class Operands:
    """`line` is the step's statement with the values written in, where they are certain."""

    def __init__(self, run: Run, step: int) -> None:
        self.values: dict[str, str] = {}
        """Each operand as it is written, with its value."""
        self.is_telling = False
        self.line = run.summary(run.history.statement(step))
        if not (evaluation := evaluation_of(run, step)):
            return
        self._evaluation, tree = evaluation, evaluation.tree
        self._whole = (
            tree.value
            if isinstance(tree, ast.Assign | ast.AnnAssign | ast.Expr | ast.Return)
            else tree
        )
        self.line = printable(ast.unparse(self._statement(tree)))

    def _statement(self, tree: ast.AST) -> ast.AST:
        if isinstance(tree, ast.expr):
            return self._expression(tree, tree)
        if not self._evaluation.has_independent_targets:
            if isinstance(tree, ast.Assign):
                return ast.Assign(tree.targets, self._expression(tree.value, tree), lineno=1)
            return tree
        if (
            isinstance(tree, ast.AugAssign)
            and self._is_number(tree.target)
            and (old := self._value_of(tree.target, tree))
        ):
            value = ast.BinOp(old, tree.op, self._expression(tree.value, tree))
            return ast.Assign([self._target(tree.target)], value, lineno=1)
        return self._inside(tree)

    def _is_number(self, node: ast.AST) -> bool:
        """Or a string. For a list, `xs += ys` is not `xs = xs + ys`."""
        value = self._evaluation.value(node)
        return value is not None and value.kind in ("number", "text")

    def _expression(self, node: ast.expr, parent: ast.AST) -> ast.expr:
        if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
            return self._target(node)
        # The card says what the whole came to. Only a test has nowhere else to say it.
        is_test = node is parent and not isinstance(node, ast.Call)
        if (node is not self._whole or is_test) and (written := self._value_of(node, parent)):
            return written
        if isinstance(node, ast.Attribute | ast.Subscript):
            return self._target(node)
        return self._inside(node)

    def _value_of(self, node: ast.AST, parent: ast.AST) -> ast.Name | None:
        value = self._evaluation.value(node)
        if value is None or not value.is_recorded:
            return None
        # Two objects that read alike would make `is` look wrong, and rounding might a comparison.
        if value.identity is not None and _compares_objects(parent):
            return None
        text = text_of(value, _WIDTH, None if isinstance(parent, ast.Compare) else SUMMARY_DIGITS)
        self.values[ast.unparse(node)] = text
        if text.is_cut:
            return None
        self.is_telling = True
        is_signed = text.startswith("-") and isinstance(
            parent, ast.BinOp | ast.UnaryOp | ast.AugAssign
        )
        return ast.Name(f"({text})" if is_signed else str(text))

    def _target(self, node: ast.expr) -> ast.expr:
        """A place keeps its names, and gets the values of its indexes."""
        if not isinstance(node, ast.Attribute | ast.Subscript):
            return node if isinstance(node, ast.Name) else self._inside(node)
        holder = self._target(node.value)
        if isinstance(node, ast.Attribute):
            return ast.Attribute(holder, node.attr)
        index = self._evaluation.index(node.slice) if isinstance(node.slice, ast.BinOp) else None
        self.is_telling = self.is_telling or index is not None
        written = self._expression(node.slice, node)
        return ast.Subscript(holder, written if index is None else ast.Constant(index))

    def _inside(self, node: Node) -> Node:
        """A copy, with values written into the parts that were surely evaluated."""
        reached, made = set(self._evaluation.reached(node)), copy(node)

        def part(each: object) -> object:
            if not isinstance(each, ast.AST) or each not in reached:
                return each
            if not isinstance(each, ast.expr):
                return self._inside(each)
            if isinstance(node, ast.Call) and each is node.func:
                return self._target(each)
            return self._expression(each, node)

        for name, held in ast.iter_fields(node):
            setattr(made, name, list(map(part, held)) if isinstance(held, list) else part(held))
        return made


def _compares_objects(node: ast.AST) -> bool:
    if not isinstance(node, ast.Compare) or isinstance(node.comparators[0], ast.Constant):
        return False
    return any(isinstance(sign, ast.Is | ast.IsNot) for sign in node.ops)
