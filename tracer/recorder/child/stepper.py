"""Logging a step: what its statement bound and changed, and which way it went."""

from __future__ import annotations

from tracer.recorder.child import hot
from tracer.recorder.child.entries import UNKNOWN
from tracer.recorder.child.statements import constant_truth

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from tracer.recorder.child.calls import Call
    from tracer.recorder.child.journal import Encoded, Journal
    from tracer.recorder.child.observer import Observer
    from tracer.recorder.child.routines import Point
    from tracer.recorder.child.state import State
    from tracer.recorder.child.threads import Threads


class Stepper:
    def __init__(
        self, state: State, observer: Observer, threads: Threads, journal: Journal
    ) -> None:
        self._state, self._observer, self._threads, self._journal = (
            state,
            observer,
            threads,
            journal,
        )
        self._variables = observer.variables

    def finish(self, call: Call, point: Point, following: Point | None) -> None:
        """Log the step that has just ended, and those inferred after it."""
        assert call.frame
        routine = point.routine
        event, inferred = point.route_to(following)
        if point.logged:
            binds = point.binds_on(event)
            certain = self._observer.record_writes(call, point, finished=True)
            names, values = self.read_binds(call, point.binds if binds else ())
            for name in point.global_binds if binds else ():
                self._variables.record(routine.module, name, routine.module.read(name))
            self._settle(call, certain, finished=True)
            action = routine.action(point.statement, event, names)
            self.log_step(action, *values)
            point.runs += 1
            usual = not inferred and names == (point.binds if binds else ())
            if point.runs >= hot.HOT_RUNS and usual and point.shortcut and routine.kind != "class":
                self._heat(call, point, (action, binds, following))
        else:
            self._settle(call, certain=True, finished=True)
            if point is routine.raised:
                self._variables.refresh(self._scope(call), self._scope(call).names())
        for statement in inferred:
            truth = constant_truth(statement.node)
            outcome = "run" if truth is None else "true" if truth else "false"
            self.log_step(routine.action(statement, outcome))

    def fail(self, call: Call, point: Point, exception: str) -> None:
        """Log a step that an exception ended, with whatever it had done by then."""
        self._settle(call, self._observer.record_writes(call, point, finished=True), finished=True)
        self._variables.refresh(self._scope(call), point.outside_comprehensions(point.binds))
        self._variables.refresh(point.routine.module, point.global_binds)
        self.log_step(point.routine.action(point.statement, "raise"), exception)

    def _heat(self, call: Call, point: Point, edge: Any) -> None:
        """Let the statement's compiled hook take this way out of it from now on."""
        assert call.frame
        following = edge[2]
        if following is None:
            if point.routine.operation_at(call.frame.f_lasti).startswith("RETURN"):
                point.exits[call.frame.f_lasti] = edge
        elif following.runs or not following.logged:
            point.edges[call.frame.f_lasti] = edge
        if point.hook is point.routine.general_hook:
            point.hook = hot.compile_step(point, call, self._observer.shared)

    def _scope(self, call: Call) -> Any:
        routine = call.point.routine
        return routine.module if routine.kind == "module" else call

    def read_binds(self, call: Call, names: tuple[str, ...]) -> tuple[tuple[str, ...], list[Any]]:
        variables, routine = self._variables, call.point.routine
        bound, values = [], []
        for name in names:
            if (value := call.read(name)) is not UNKNOWN:
                bound.append(name)
                if routine.kind == "module":
                    values.append(variables.bind_global(routine.module, name, value))
                else:
                    values.append(variables.bind(call.values, name, value))
        return tuple(bound), values

    def settle_early(self, call: Call) -> None:
        """Record what a statement has changed before it ends."""
        point = call.point
        certain = not point.logged or self._observer.record_writes(call, point, finished=False)
        self._settle(call, certain, finished=False)

    def _settle(self, call: Call, certain: bool, finished: bool) -> None:
        """Record whatever the statement's shortcut does not cover."""
        point, refresh = call.point, self._variables.refresh
        if finished:
            call.pinned = None
        if self._state.touched and certain:
            certain = all(self._observer.table.touch(*each) for each in self._state.touched)
        self._state.touched = []
        everything = self._state.dirty or self._observer.conditions.blind or not certain
        if everything:
            self.compare_everything()
        if call.frame is None:
            return
        scope = self._scope(call)
        if finished and (everything or self._observer.conditions.threaded) and scope is call:
            refresh(call, point.outside_comprehensions(call.names()))
        elif finished:
            refresh(scope, point.outside_comprehensions(point.rereads))
        elif point.logged and point.effects.binds_early:
            refresh(scope, point.outside_comprehensions(point.binds + point.rereads))
            refresh(point.routine.module, point.global_binds)
        refresh(point.routine.module, point.global_rereads)

    def compare_everything(self) -> None:
        self._state.dirty = False
        self._observer.compare_everything()

    def log_step(self, action: int, *values: Encoded) -> None:
        if next(self._state.fuel, True):
            if self._state.spent:
                self._journal.stop("steps")
            self._state.spent = True
        self._threads.announce()
        self._observer.table.write((action, *values))
