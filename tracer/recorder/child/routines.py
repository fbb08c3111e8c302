"""A code object of the script's, with a point for each place where a step can start."""

from __future__ import annotations

from opcode import opname

from tracer.recorder.child import classes, flow, frames, offsets
from tracer.recorder.child.effects import Effects
from tracer.recorder.child.offsets import HAS_ITEM, STARTS
from tracer.recorder.child.sources import COMPREHENSION_NAMES, valid_text
from tracer.recorder.child.statements import TESTS
from tracer.recorder.child.syntax import ast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from types import CodeType
    from typing import Any

    from tracer.recorder.child.calls import Call, Module, Places
    from tracer.recorder.child.journal import Journal
    from tracer.recorder.child.shortcuts import Shortcut
    from tracer.recorder.child.sources import Source
    from tracer.recorder.child.statements import Block, Statement

    Hook = Callable[[Any, str, Any], Any]

_VARARGS, _VARKEYWORDS, _GENERATOR, _COROUTINE, _ASYNC_GENERATOR = 0x4, 0x8, 0x20, 0x80, 0x200
_GUARDING_NODES = (ast.Try, ast.TryStar, ast.With, ast.AsyncWith)
_TRIALS = 2


class Point:
    """A statement that is running, or a pause between statements if it is not `logged`."""

    effects: Effects
    shortcut: Shortcut | None

    def __init__(self, routine: Routine, statement: Any, stage: int = STARTS) -> None:
        self.routine, self.stage = routine, stage
        self.statement: Statement = statement
        self.logged = statement is not None and statement.kind != "closing"
        self.runs = 0
        self.prepared = False
        self.repeats = False
        self.binds: tuple[str, ...] = ()
        self.global_binds: tuple[str, ...] = ()
        self.rereads: tuple[str, ...] = ()
        self.global_rereads: tuple[str, ...] = ()
        self.cells_in_paths: tuple[str, ...] = ()
        """Variables that lead to a written place, and that a callee may rebind with `nonlocal`."""
        self.routes: dict[Point | None, tuple[str, list[Statement]]] = {}
        self.edges: dict[int, tuple[int, bool, Point]] = {}
        """For the compiled hook, by offset: the action, whether it binds, and the next point."""
        self.exits: dict[int, tuple[int, bool, None]] = {}
        self.trials = self.call_trials = 0
        """How often the shortcut has yet to agree: at the statement's end, and at its calls."""
        self.is_refused = False
        self._tried_lines: list[str] | None = None
        self.forget_shortcut()

    def adopt(self, shortcut: Shortcut) -> None:
        self.shortcut = shortcut
        self.writes_early = shortcut.writes_early or self.effects.binds_early
        if shortcut.lines != self._tried_lines:
            self._tried_lines, self.trials, self.call_trials = shortcut.lines, _TRIALS, _TRIALS

    def refuse_shortcut(self) -> None:
        """It has disagreed with the full comparison."""
        self.is_refused = True
        self.forget_shortcut()

    def forget_shortcut(self) -> None:
        self.shortcut = None
        self.record_writes: Callable[[Call, bool], None] | None = None
        self.writes_early = self.logged
        """Whether something may already be written when the statement calls a function."""
        self.settles_at_calls = self.logged
        """Whether its calls need the general hook, to record that or to check that it is not so."""
        self.hook: Hook = self.routine.general_hook
        self.edges.clear()
        self.exits.clear()

    def prepare(self) -> None:
        """Work out the plan, when the statement first runs."""
        self.prepared = True
        routine, block = self.routine, self.routine.block
        if not self.logged:
            return
        self.effects = effects = Effects(
            self.statement, block.class_name, again=self.stage != STARTS
        )
        self.repeats = flow.repeats(block, self.statement)
        outer = block.globals if routine.kind != "module" else ()
        self.binds = tuple(name for name in effects.binds if name not in outer)
        self.global_binds = tuple(name for name in effects.binds if name in outer)
        self.global_rereads = tuple(name for name in effects.may_bind if name in outer)
        local = [name for name in effects.may_bind if name not in outer]
        self.rereads = (*local, *routine.shared_cells)
        if routine.shared_cells:
            used = effects.names_in_paths()
            cells = [name for name in routine.shared_cells if name in used]
            self.cells_in_paths = tuple(self.outside_comprehensions(cells))

    def route_to(self, following: Point | None) -> tuple[str, list[Statement]]:
        """How this step went, and the inferred statements that come after it."""
        if following not in self.routes:
            block, arrival = self.routine.block, following.statement if following else None
            if self.statement is not None:
                watched = (self.statement, HAS_ITEM) in self.routine.points
                known = self.stage == HAS_ITEM if watched else None
                self.routes[following] = flow.between(block, self.statement, arrival, known)
            else:
                opens = self is self.routine.entrance
                self.routes[following] = "run", flow.opening(block) if opens else []
        return self.routes[following]

    def outside_comprehensions(self, names: Iterable[str]) -> Iterable[str]:
        """From 3.12 a comprehension's variables take the frame's places until it has unwound."""
        inner = self.effects.comprehension_names if self.logged else None
        return [name for name in names if name not in inner] if inner else names

    def binds_on(self, event: str) -> bool:
        return event == "true" or (event == "run" and self.statement.kind not in TESTS)

    def is_guarded(self) -> bool:
        """Whether an exception raised here runs any more of the function's code."""
        places, node = self.routine.block.places, self.statement.node
        while node in places:
            node = places[node][0]
            if isinstance(node, _GUARDING_NODES):
                return True
        return False


class Routine:
    def __init__(
        self, code: CodeType, source: Source, block: Block, module: Module, context: Context
    ) -> None:
        self.code, self.source, self.block, self.module = code, source, block, module
        self._journal, self.general_hook = context.journal, context.general_hook
        self._script_namespaces = context.script_namespaces
        self._actions: dict[tuple[Any, ...], int] = {}
        self.kind = _kind(code, block)
        self.places: Places | None = None
        self.parameters: tuple[str, ...] = ()
        self.shared_cells: tuple[str, ...] = ()
        self.cells: tuple[str, ...] = ()
        self.bound_at_start: tuple[str, ...] = ()
        if self.kind not in ("module", "class"):
            self._find_variables()
        self.is_async = bool(code.co_flags & (_COROUTINE | _ASYNC_GENERATOR))
        self.event = "opcode" if block.shares_lines else "line"
        self.operations = code.co_code

        points: dict[tuple[Statement, int], Point] = {}
        self.starts = {
            offset: points.get(start) or points.setdefault(start, Point(self, *start))
            for offset, start in offsets.find_starts(code, block).items()
        }
        self.points = points
        self.entrance, self.raised = Point(self, None), Point(self, None)
        self.heading = source.heading_index(block)
        row: dict[str, object] = {
            "name": self._name(),
            "kind": self.kind,
            "statement": self.heading,
            "module": module.number,
        }
        self.index = self._journal.index(
            "functions", {**row, "parameters": self.parameters} if self.parameters else row
        )
        self.runs = 0
        self.begin: Callable[[Any, Call], Any] | None = None
        """Once the routine is hot: compiled code that opens a call of it."""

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
        star = names[rest : rest + bool(code.co_flags & _VARARGS)]
        stars = names[rest + len(star) :][: bool(code.co_flags & _VARKEYWORDS)]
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

    def action(self, statement: Statement | None, event: str, binds: tuple[str, ...] = ()) -> int:
        """The code of a step. That of a call has no statement of its own."""
        key = statement, event, binds
        if key not in self._actions:
            row: dict[str, object] = {"statement": self.heading, "event": event}
            if statement:
                row["statement"] = self.source.statement_index(statement, self.block.class_name)
            else:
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
                        spans = (span for _, _, span in offsets.instructions(inner))
                        statement = self.block.statement_at(*next(spans, ((0, 0), (0, 0))))
                        yield inner, self.points.get((statement, STARTS))  # type: ignore[arg-type]

    def is_scripts(self, value: Any) -> bool:
        """Whether a module, function or class is one of the script's own."""
        if type(value) is classes.ModuleType:
            return id(vars(value)) in self._script_namespaces
        if type(value) is classes.FunctionType:
            return id(value.__globals__) in self._script_namespaces
        is_class = classes.inherits(type(value), type)
        return is_class and classes.is_defined_in(value, self._script_namespaces)


class Context:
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
