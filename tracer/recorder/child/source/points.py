"""A statement as the hook meets it: its plan, its shortcut and its compiled hook."""

from __future__ import annotations

from tracer.recorder.child.source import flow
from tracer.recorder.child.source.effects import Effects
from tracer.recorder.child.source.offsets import HAS_ITEM, STARTS
from tracer.recorder.child.source.statements import TESTS
from tracer.recorder.child.source.syntax import ast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from types import FrameType
    from typing import Any

    from tracer.recorder.child.source.calls import RunningCall
    from tracer.recorder.child.source.routines import Routine
    from tracer.recorder.child.source.statements import ParsedStatement

    Hook = Callable[[FrameType, str, Any], Any]
    """A trace function. It returns the one for the frame's next event, or None for itself."""
    WayOut = tuple[int, bool, "Point | None"]
    """How a step ended, for compiled code: its action, whether it binds, and the next point."""


_GUARDING_NODES = (ast.Try, ast.TryStar, ast.With, ast.AsyncWith)
_TRIALS = 2


class Shortcut:
    """Lines of Python that record one statement's writes; none if it cannot write."""

    def __init__(self, lines: list[str], constants: dict[str, object], writes_early: bool) -> None:
        self.lines, self.constants = lines, constants
        self.writes_early = writes_early
        """Whether something may already be written when the statement calls a function."""


class Point:
    """A place in a routine where a step can start, with all that is known about its statement.

    A point that is not `logged` makes no step: it stands for the time before a call's first
    statement, the time after an exception, or the exit of a `with`.
    """

    effects: Effects
    shortcut: Shortcut | None

    def __init__(
        self, routine: Routine, statement: ParsedStatement | None, stage: int = STARTS
    ) -> None:
        self.routine, self.stage = routine, stage
        self.statement: ParsedStatement = statement  # type: ignore[assignment]  # If `logged`.
        self.logged = statement is not None and statement.kind != "closing"
        self.runs = 0
        self.prepared = False
        self.repeats = False
        self.binds: tuple[str, ...] = ()
        self.global_binds: tuple[str, ...] = ()
        """The names that it binds whenever it succeeds."""
        self.rereads: tuple[str, ...] = ()
        self.global_rereads: tuple[str, ...] = ()
        """The names that it may have bound, which are compared when it ends."""
        self.cells_in_paths: tuple[str, ...] = ()
        """Variables that lead to a written place, and that a callee may rebind with `nonlocal`."""
        self.routes: dict[Point | None, tuple[str, list[ParsedStatement]]] = {}
        self.edges: dict[int, WayOut] = {}
        self.exits: dict[int, WayOut] = {}
        """The ways out that the compiled hook knows, by offset: to a statement, or by returning."""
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
        self.record_writes: Callable[[RunningCall, bool], None] | None = None
        self.writes_early = self.logged
        """Whether something may already be written when the statement calls a function."""
        self.settles_at_calls = self.logged
        """Whether its calls need the general hook, to record early writes or to check for them."""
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

    def route_to(self, following: Point | None) -> tuple[str, list[ParsedStatement]]:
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
        """Less the comprehensions' own: from 3.12 these overwrite the frame's while they run."""
        inner = self.effects.comprehension_names if self.logged else None
        return [name for name in names if name not in inner] if inner else names

    def binds_on(self, event: str) -> bool:
        return event == "true" or (event == "run" and self.statement.kind not in TESTS)

    def is_guarded(self) -> bool:
        """Whether an exception raised here runs any more of the function's code."""
        places, node = self.routine.block.places, self.statement.node
        while node in places:
            node = places[node].parent
            if isinstance(node, _GUARDING_NODES):
                return True
        return False
