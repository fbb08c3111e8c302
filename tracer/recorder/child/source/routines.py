"""A code object of the script's, with a point for each place where a step can start."""

from __future__ import annotations

from opcode import opname

from tracer.recorder.child.objects import classes, frames
from tracer.recorder.child.objects.values import valid_text
from tracer.recorder.child.source import flow, offsets
from tracer.recorder.child.source.files import COMPREHENSION_NAMES
from tracer.recorder.child.source.offsets import STARTS
from tracer.recorder.child.source.points import Point
from tracer.recorder.child.source.syntax import ast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from types import CodeType, FrameType
    from typing import Any

    from tracer.recorder.child.journal import Journal
    from tracer.recorder.child.objects.scopes import ModuleScope, Places
    from tracer.recorder.child.source.calls import RunningCall
    from tracer.recorder.child.source.files import SourceFile
    from tracer.recorder.child.source.points import Hook
    from tracer.recorder.child.source.statements import Block, ParsedStatement

_VARARGS, _VARKEYWORDS, _GENERATOR, _COROUTINE, _ASYNC_GENERATOR = 0x4, 0x8, 0x20, 0x80, 0x200


class Routine:
    """A function, class body or module of the script's: its variables and its points."""

    def __init__(
        self,
        code: CodeType,
        source: SourceFile,
        block: Block,
        module: ModuleScope,
        context: RoutineContext,
    ) -> None:
        self.code, self.source, self.block, self.module = code, source, block, module
        self._journal, self.general_hook = context.journal, context.general_hook
        self._script_namespaces = context.script_namespaces
        self._actions: dict[tuple[ParsedStatement | None, str, tuple[str, ...]], int] = {}
        self.kind = _kind(code, block)
        self.places: Places | None = None
        self.parameters: tuple[str, ...] = ()
        self.shared_cells: tuple[str, ...] = ()
        """Variables that another call may rebind while this one runs."""
        self.cells: tuple[str, ...] = ()
        self.bound_at_start: tuple[str, ...] = ()
        if self.kind not in ("module", "class"):
            self._find_variables()
        self.is_async = bool(code.co_flags & (_COROUTINE | _ASYNC_GENERATOR))
        # pytest puts imports of its own on the line of a test module's first statement.
        is_rewritten = self.kind == "module" and "@pytest_ar" in code.co_names
        self.event = "opcode" if block.shares_lines or is_rewritten else "line"
        self.operations = code.co_code

        points: dict[tuple[ParsedStatement, int], Point] = {}
        self.starts = {
            offset: points.get(start) or points.setdefault(start, Point(self, *start))
            for offset, start in offsets.find_starts(code, block).items()
        }
        self.points = points
        self.entrance, self.raised = Point(self, None), Point(self, None)
        self.heading = source.heading_index(block)
        self.name = self._name()
        row: dict[str, object] = {
            "name": self.name,
            "kind": self.kind,
            "statement": self.heading,
            "module": module.number,
        }
        self.index = self._journal.index(
            "functions", {**row, "parameters": self.parameters} if self.parameters else row
        )
        self.runs = 0
        self.begin: Callable[[FrameType, RunningCall], Hook | None] | None = None
        """Once the routine has run often: compiled code that opens a call of it."""

    def _name(self) -> str:
        if self.kind != "module":
            return self.code.co_qualname.replace(".<locals>", "")
        name = self.module.variables.get("__name__")
        return valid_text(name) if type(name) is str else "<module>"

    def _find_variables(self) -> None:
        code = self.code
        self.places = {
            name: place
            for name, place in frames.locate_variables(code).items()
            if name.isidentifier() and name not in ("__class__", "__classdict__")
        }
        positional, keyword_only = code.co_argcount, code.co_kwonlyargcount
        names, rest = code.co_varnames, positional + keyword_only
        star = (names[rest],) if code.co_flags & _VARARGS else ()
        stars = (names[rest + len(star)],) if code.co_flags & _VARKEYWORDS else ()
        self.parameters = names[:positional] + star + names[positional:rest] + stars
        free = tuple(name for name in code.co_freevars if name in self.places)
        self.bound_at_start = self.parameters + free
        self.cells = tuple(name for name in code.co_cellvars if name in self.places) + free
        self.shared_cells = tuple(name for name in self.cells if name in self.source.rebound_cells)

    def first_point(self) -> Point:
        """Where a call begins: at its first statement, unless that must be seen to start."""
        first = self.points.get((flow.first_seen(self.block), STARTS))  # type: ignore[arg-type]
        if first is None or flow.opening(self.block) or not first.prepared or first.repeats:
            return self.entrance
        return first

    def action(
        self, statement: ParsedStatement | None, event: str, binds: tuple[str, ...] = ()
    ) -> int:
        """The code of a step. That of a call, or of a whole module, has no statement of its own."""
        key = statement, event, binds
        if key not in self._actions:
            row: dict[str, object] = {"statement": self.heading, "event": event}
            if statement:
                row["statement"] = self.source.statement_index(statement, self.block.class_name)
            elif event == "call":
                row["function"] = self.index
            self._actions[key] = self._journal.index(
                "actions", {**row, "binds": binds} if binds else row
            )
        return self._actions[key]

    def operation_at(self, offset: int) -> str:
        return opname[self.operations[offset]]

    def generator_expressions(self) -> Iterator[tuple[CodeType, Point | None]]:
        """Each with the statement that makes it, whose plan covers what it does."""
        pending = [self.code]
        for code in pending:
            for inner in code.co_consts:
                if type(inner) is type(code) and inner.co_name in COMPREHENSION_NAMES:
                    pending.append(inner)
                    if inner.co_name == "<genexpr>":
                        statement = self.block.statement_at(*offsets.first_span(inner))
                        yield inner, self.points.get((statement, STARTS))  # type: ignore[arg-type]

    def is_scripts(self, value: Any) -> bool:
        """Whether a module, function or class is one of the script's own."""
        if type(value) is classes.ModuleType:
            return id(vars(value)) in self._script_namespaces
        if type(value) is classes.FunctionType:
            return id(value.__globals__) in self._script_namespaces
        is_class = classes.inherits(type(value), type)
        return is_class and classes.is_defined_in(value, self._script_namespaces)


class RoutineContext:
    """What all routines of a run share."""

    def __init__(self, journal: Journal, general_hook: Hook, script_namespaces: set[int]) -> None:
        self.journal, self.general_hook = journal, general_hook
        self.script_namespaces = script_namespaces


def _kind(code: CodeType, block: Block) -> str:
    if isinstance(block.node, ast.Module):
        return "module"
    if isinstance(block.node, ast.ClassDef):
        return "class"
    if code.co_flags & _COROUTINE:
        return "coroutine"
    return "generator" if code.co_flags & (_GENERATOR | _ASYNC_GENERATOR) else "function"
