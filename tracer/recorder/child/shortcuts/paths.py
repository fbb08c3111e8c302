"""Turning an expression into code that finds its value with no side effect."""

from __future__ import annotations

import builtins
import sys

from tracer.recorder.child.objects import leaves
from tracer.recorder.child.objects.classes import BuiltinFunctionType, ModuleType, mangle
from tracer.recorder.child.objects.entries import UNKNOWN
from tracer.recorder.child.source.syntax import ast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from tracer.recorder.child.source.calls import RunningCall
    from tracer.recorder.child.source.points import Point

_OPERATORS = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%",
    ast.Pow: "**", ast.LShift: "<<", ast.RShift: ">>", ast.BitAnd: "&", ast.BitOr: "|",
    ast.BitXor: "^", ast.USub: "-", ast.UAdd: "+", ast.Invert: "~", ast.Not: "not ",
    ast.And: "and", ast.Or: "or", ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=",
    ast.Gt: ">", ast.GtE: ">=",
}  # fmt: skip
_EXACT_IN_INT64 = (ast.Add, ast.Sub, ast.Mult, ast.FloorDiv, ast.Mod, ast.BitAnd, ast.BitXor)
_PURE_FUNCTIONS = (abs, chr, float, frozenset, int, max, min, ord, round, sorted, str, sum, tuple)
_PURE_MODULES = ("math",)
_TEXT_METHODS = "lower upper casefold title strip lstrip rstrip join replace zfill".split()
_MAX_DEPTH = 12


class NoPath(Exception):
    """The expression's value cannot be found without running it."""


class Assumption:
    """That a name in a library's namespace still has the value that a shortcut relies on."""

    def __init__(self, namespace: dict[str, object], name: str, value: object) -> None:
        self._namespace, self._name, self._value = namespace, name, value

    def holds(self) -> bool:
        return self._namespace.get(self._name) is self._value


class PathWriter:
    """Writes the code for one statement's paths, such as `grid[i]` in `grid[i][j] = 0`.

    In that code, `V` holds the call's variables as last recorded, and `G` the module's.
    """

    def __init__(self, point: Point, call: RunningCall, assumptions: list[Assumption]) -> None:
        self._routine, self._call, self._assumptions = point.routine, call, assumptions
        self._inner_names = point.effects.inner_names
        self.bound_earlier: frozenset[str] = frozenset()
        self.hops: list[tuple[str, str]] | None = None
        """If a list: the temporary for each object passed through, and the attribute or `[]`."""
        self.movable = False
        """Whether a call made by the statement could change a path written so far."""
        self.constants: dict[str, object] = {}

    def mangle(self, name: str) -> str:
        return mangle(name, self._routine.block.class_name)

    def resolve(self, node: ast.AST) -> Any:
        """The function, class or module that a global path means. A change undoes the shortcut."""
        if isinstance(node, ast.Attribute):
            owner = self.resolve(node.value)
            if type(owner) is not ModuleType or self._routine.is_scripts(owner):
                return UNKNOWN
            value = vars(owner).get(node.attr, UNKNOWN)
            if not (callable(value) or type(value) is ModuleType):
                return UNKNOWN
            self._assumptions.append(Assumption(vars(owner), node.attr, value))
            return value
        if not isinstance(node, ast.Name) or node.id in self._inner_names:
            return UNKNOWN
        name, module = self.mangle(node.id), self._routine.module
        if not self._is_global(name) or name in module.rebound:
            return UNKNOWN
        if name in module.values:
            value = module.values[name]
        elif (value := vars(builtins).get(name, UNKNOWN)) is not UNKNOWN:
            self._assumptions.append(Assumption(vars(builtins), name, value))
        if not leaves.is_plain_code(value):
            return UNKNOWN
        module.watched.add(name)
        return value

    def _is_global(self, name: str) -> bool:
        routine = self._routine
        if routine.kind == "class":
            return name not in self._call.values and name not in routine.code.co_freevars
        return routine.places is None or name not in routine.places

    def current_value(self, node: ast.AST) -> object:
        """A name's value now, to choose between shortcuts that each check for themselves."""
        if not isinstance(node, ast.Name):
            return UNKNOWN
        return self._call.values.get(node.id, self._routine.module.values.get(node.id))

    def is_fixed(self, node: ast.AST) -> bool:
        """Whether it is a name that no call can rebind."""
        if not isinstance(node, ast.Name):
            return False
        name, routine = self.mangle(node.id), self._routine
        return name not in routine.source.rebound_globals and name not in routine.shared_cells

    def optional(self, node: ast.AST, as_index: bool = False) -> str | None:
        try:
            return self.index(node) if as_index else self.code(node)
        except NoPath:
            return None

    def code(self, node: ast.AST, depth: int = 0) -> str:
        if depth > _MAX_DEPTH:
            raise NoPath
        depth += 1
        if isinstance(node, ast.Name):
            return self._name(node.id)
        if isinstance(node, ast.Constant):
            return repr(node.value) if type(node.value) is str else self.constant(node.value)
        if isinstance(node, ast.Tuple):
            return f"({self._listed(node.elts, depth)})"
        if isinstance(node, ast.Slice) and node.step is None:
            ends = (self.index(end, depth) if end else "None" for end in (node.lower, node.upper))
            return f"slice({', '.join(ends)})"
        if isinstance(node, ast.Subscript):
            return f"item({self._hop(node.value, '[]', depth)}, {self.index(node.slice, depth)})"
        if isinstance(node, ast.Attribute):
            name = self.mangle(node.attr)
            return f"attribute({self._hop(node.value, name, depth)}, {name!r})"
        if isinstance(node, ast.Call) and not node.keywords:
            return self._call_code(node, depth)
        return f"({self._computation(node, depth)})"

    def _computation(self, node: ast.AST, depth: int) -> str:
        """Operators, on operands that are checked to be plain."""

        def operand(part: ast.AST) -> str:
            return self._number(part, depth)

        if isinstance(node, ast.BinOp) and type(node.op) in _OPERATORS:
            grows = isinstance(node.op, (ast.Pow, ast.LShift))
            right = f"small({operand(node.right)})" if grows else operand(node.right)
            return f"{operand(node.left)} {_OPERATORS[type(node.op)]} {right}"
        if isinstance(node, ast.UnaryOp):
            return f"{_OPERATORS[type(node.op)]}{operand(node.operand)}"
        if isinstance(node, ast.BoolOp):
            return f" {_OPERATORS[type(node.op)]} ".join(map(operand, node.values))
        if isinstance(node, ast.Compare) and all(type(each) in _OPERATORS for each in node.ops):
            pairs = zip(node.ops, node.comparators, strict=True)
            return operand(node.left) + "".join(
                f" {_OPERATORS[type(op)]} {operand(each)}" for op, each in pairs
            )
        if isinstance(node, ast.IfExp):
            one, other = self.code(node.body, depth), self.code(node.orelse, depth)
            return f"{one} if {operand(node.test)} else {other}"
        if isinstance(node, ast.JoinedStr):
            return f"''.join(({self._listed(node.values, depth)}))"
        if isinstance(node, ast.FormattedValue) and node.conversion == -1:
            specification = self.code(node.format_spec, depth) if node.format_spec else "''"
            return f"format({operand(node.value)}, {specification})"
        raise NoPath

    def index(self, node: ast.AST, depth: int = 0) -> str:
        """As `code`, but a NumPy integer becomes the `int` that finds the same item."""
        if isinstance(node, (ast.Constant, ast.Slice)) or "numpy" not in sys.modules:
            return self.code(node, depth)
        if isinstance(node, ast.Tuple):
            return f"({''.join(self.index(each, depth + 1) + ', ' for each in node.elts)})"
        if isinstance(node, ast.BinOp):
            return self._integer_arithmetic(node, depth)
        return f"(key if type(key := {self.code(node, depth)}) is int else index(key))"

    def _integer_arithmetic(self, node: ast.AST, depth: int) -> str:
        """Python's arithmetic is that of `np.int64` for as long as nothing overflows."""
        if depth > _MAX_DEPTH:
            raise NoPath
        if isinstance(node, ast.BinOp) and type(node.op) in _EXACT_IN_INT64:
            left, right = (
                self._integer_arithmetic(each, depth + 1) for each in (node.left, node.right)
            )
            return f"within_int64({left} {_OPERATORS[type(node.op)]} {right})"
        return self._number(node, depth, "plain_or_int64")

    def keys(self, node: ast.AST) -> str | None:
        """For the operand of `update`. Of a literal, only the keys are worked out."""
        try:
            if isinstance(node, ast.Dict) and None not in node.keys:
                return f"dict.fromkeys(map(plain, ({self._listed(node.keys, 0)})))"  # type: ignore[arg-type]
            if isinstance(node, (ast.Set, ast.List)):
                return f"({self._listed(node.elts, 0)})"
            return self._hop(node, "[]", 0)
        except NoPath:
            return None

    def _listed(self, nodes: list[ast.expr], depth: int) -> str:
        return "".join(f"{self.code(node, depth)}, " for node in nodes)

    def constant(self, value: object) -> str:
        name = f"constant{len(self.constants)}"
        self.constants[name] = value
        return name

    def _name(self, written: str) -> str:
        name, routine = self.mangle(written), self._routine
        if written in self._inner_names or name in self.bound_earlier:
            raise NoPath
        if self._is_global(name):
            self.movable |= name in routine.source.rebound_globals
            return f"G[{name!r}]"
        self.movable |= name in routine.shared_cells
        return f"V[{name!r}]"

    def _number(self, node: ast.AST, depth: int, guard: str = "plain") -> str:
        code = self.code(node, depth)
        if isinstance(node, (ast.Constant, ast.BinOp, ast.UnaryOp, ast.Compare)):
            return code
        return f"(operand if type(operand := {code}) is int else {guard}(operand))"

    def _hop(self, node: ast.AST, through: str, depth: int) -> str:
        code = self.code(node, depth)
        self.movable = True
        if self.hops is None:
            return code
        self.hops.append((f"hop{len(self.hops)}", through))
        return f"({self.hops[-1][0]} := {code})"

    def _call_code(self, node: ast.Call, depth: int) -> str:
        function, arguments = node.func, node.args
        if isinstance(function, ast.Attribute) and function.attr == "setdefault" and arguments:
            return (
                f"item({self._hop(function.value, '[]', depth)}, {self.code(arguments[0], depth)})"
            )
        callee = self.resolve(function)
        if callee is super and not arguments and self._routine.parameters:
            return self._name(self._routine.parameters[0])
        if callee is len and len(arguments) == 1:
            return f"size({self._hop(arguments[0], '[]', depth)})"
        if isinstance(function, ast.Attribute) and function.attr in _TEXT_METHODS:
            pure = f"{self._number(function.value, depth)}.{function.attr}"
        elif any(callee is each for each in _PURE_FUNCTIONS) or (
            type(callee) is BuiltinFunctionType and callee.__module__ in _PURE_MODULES
        ):
            pure = self.constant(callee)
        else:
            raise NoPath
        return f"{pure}({', '.join(self._argument(each, depth) for each in arguments)})"

    def _argument(self, node: ast.expr, depth: int) -> str:
        if isinstance(node, ast.List):
            return f"[{', '.join(self._number(item, depth) for item in node.elts)}]"
        if isinstance(node, ast.Call) and self.resolve(node.func) is sorted:
            return self.code(node, depth)
        return f"data({self._hop(node, '[]', depth)})"
