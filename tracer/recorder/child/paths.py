"""Turning an expression into code that finds its value with no side effect."""

from __future__ import annotations

import builtins

from tracer.recorder.child import leaves, syntax
from tracer.recorder.child.classes import ModuleType
from tracer.recorder.child.entries import UNKNOWN
from tracer.recorder.child.syntax import ast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from tracer.recorder.child.calls import Call
    from tracer.recorder.child.routines import Point

    Assumption = tuple[dict[str, Any], str, Any]
    """A library's namespace, a name in it, and the value that a shortcut relies on."""

_OPERATORS = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.FloorDiv: "//", ast.Mod: "%",
    ast.RShift: ">>", ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^",
    ast.USub: "-", ast.Invert: "~",
}  # fmt: skip
_PURE_FUNCTIONS = (abs, int, max, min, ord, round, str)
_MAX_DEPTH = 12


class NoPath(Exception):
    """The expression's value cannot be found without running it."""


class Paths:
    """In the code that it writes, `V` holds the call's variables and `G` the module's."""

    def __init__(self, point: Point, call: Call, assumptions: list[Assumption]) -> None:
        self._routine, self._call, self._assumptions = point.routine, call, assumptions
        self._inner_names = point.effects.inner_names
        self.bound_earlier: frozenset[str] = frozenset()
        self.hops: list[tuple[str, str]] | None = None
        """If a list: the temporary for each object passed through, and the attribute or `[]`."""
        self.movable = False
        """Whether a call made by the statement could change a path written so far."""
        self.constants: dict[str, Any] = {}

    def mangle(self, name: str) -> str:
        return syntax.mangle(name, self._routine.block.class_name)

    def resolve(self, node: ast.AST) -> Any:
        """The function, class or module that a global path means until further notice."""
        if isinstance(node, ast.Attribute):
            owner = self.resolve(node.value)
            if type(owner) is not ModuleType or self._routine.is_scripts(owner):
                return UNKNOWN
            value = vars(owner).get(node.attr, UNKNOWN)
            if not (callable(value) or type(value) is ModuleType):
                return UNKNOWN
            self._assumptions.append((vars(owner), node.attr, value))
            return value
        if not isinstance(node, ast.Name) or node.id in self._inner_names:
            return UNKNOWN
        name, module = self.mangle(node.id), self._routine.module
        if not self._is_global(name) or name in module.unsteady:
            return UNKNOWN
        if name in module.values:
            value = module.values[name]
        elif (value := vars(builtins).get(name, UNKNOWN)) is not UNKNOWN:
            self._assumptions.append((vars(builtins), name, value))
        if not leaves.is_permanent(value):
            return UNKNOWN
        module.watched.add(name)
        return value

    def _is_global(self, name: str) -> bool:
        routine = self._routine
        if routine.kind == "class":
            return name not in self._call.values and name not in routine.code.co_freevars
        return routine.places is None or name not in routine.places

    def current_value(self, node: ast.AST) -> Any:
        """A name's value now, to choose between shortcuts that each check for themselves."""
        if not isinstance(node, ast.Name):
            return UNKNOWN
        return self._call.values.get(node.id, self._routine.module.values.get(node.id))

    def optional(self, node: ast.AST) -> str | None:
        try:
            return self.code(node)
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
            return f"({''.join(self.code(item, depth) + ', ' for item in node.elts)})"
        if isinstance(node, ast.Slice) and node.step is None:
            ends = (self._number(end, depth) if end else "None" for end in (node.lower, node.upper))
            return f"slice({', '.join(ends)})"
        if isinstance(node, ast.BinOp) and type(node.op) in _OPERATORS:
            left, right = self._number(node.left, depth), self._number(node.right, depth)
            return f"({left} {_OPERATORS[type(node.op)]} {right})"
        if isinstance(node, ast.UnaryOp) and type(node.op) in _OPERATORS:
            return f"({_OPERATORS[type(node.op)]}{self._number(node.operand, depth)})"
        if isinstance(node, ast.Subscript):
            return f"item({self._hop(node.value, '[]', depth)}, {self.code(node.slice, depth)})"
        if isinstance(node, ast.Attribute):
            name = self.mangle(node.attr)
            return f"attribute({self._hop(node.value, name, depth)}, {name!r})"
        if isinstance(node, ast.Call) and not node.keywords:
            return self._call_code(node, depth)
        raise NoPath

    def constant(self, value: Any) -> str:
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

    def _number(self, node: ast.AST, depth: int) -> str:
        code = self.code(node, depth)
        if isinstance(node, (ast.Constant, ast.BinOp, ast.UnaryOp)):
            return code
        return f"(operand if type(operand := {code}) is int else plain(operand))"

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
            return f"item({self._hop(function.value, '[]', depth)}, {self.code(arguments[0], depth)})"
        callee = self.resolve(function)
        if callee is super and not arguments and self._routine.parameters:
            return self._name(self._routine.parameters[0])
        if (callee is len or callee is tuple) and len(arguments) == 1:
            guard = "size" if callee is len else "as_tuple"
            return f"{guard}({self._hop(arguments[0], '[]', depth)})"
        if any(callee is pure for pure in _PURE_FUNCTIONS):
            operands = ", ".join(self._number(argument, depth) for argument in arguments)
            return f"{callee.__name__}({operands})"
        raise NoPath
