"""Logging a step: what its statement bound and changed, and which way it went."""

from __future__ import annotations

from tracer.recorder.child.objects.entries import UNKNOWN
from tracer.recorder.child.shortcuts.compiler import RUNS_BEFORE_COMPILING
from tracer.recorder.child.source.statements import constant_truth

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tracer.recorder.child.hook.checks import Checks
    from tracer.recorder.child.hook.observer import Observer
    from tracer.recorder.child.hook.state import HookState
    from tracer.recorder.child.hook.threads import Threads
    from tracer.recorder.child.journal import Encoded, Journal
    from tracer.recorder.child.objects.scopes import Scope
    from tracer.recorder.child.source.calls import RunningCall
    from tracer.recorder.child.source.points import Point, WayOut


class Stepper:
    """The general way to log a step. It is right for every case, and compiles the common ones."""

    def __init__(
        self,
        state: HookState,
        observer: Observer,
        checks: Checks,
        threads: Threads,
        journal: Journal,
    ) -> None:
        self._state, self._observer, self._checks = state, observer, checks
        self._threads, self._journal = threads, journal
        self._variables = observer.variables

    def finish(self, call: RunningCall, point: Point, following: Point | None) -> None:
        """Log the step that has just ended, and those inferred after it."""
        assert call.frame
        routine = point.routine
        event, inferred = point.route_to(following)
        certain = self._take_shortcut(call, finished=True)
        if point.logged:
            binds = point.binds_on(event)
            names, values = self.read_binds(call, point.binds if binds else ())
            for name in point.global_binds if binds else ():
                self._variables.record(routine.module, name, routine.module.read(name))
            self._settle(call, certain, finished=True)
            action = routine.action(point.statement, event, names)
            self.log_step(action, *values)
            point.runs += 1
            usual = not inferred and names == (point.binds if binds else ())
            if point.runs >= RUNS_BEFORE_COMPILING and usual and self._may_be_compiled(point):
                self._compile_way_out(call, point, (action, binds, following))
        else:
            if point is routine.raised:
                self._variables.refresh(self._scope(call), self._scope(call).names())
            self._settle(call, certain, finished=True)
        for statement in inferred:
            truth = constant_truth(statement.node)
            outcome = "run" if truth is None else "true" if truth else "false"
            self.log_step(routine.action(statement, outcome))

    def fail(self, call: RunningCall, point: Point, exception: str) -> None:
        """Log a step that an exception ended, with whatever it had done by then."""
        certain = self._take_shortcut(call, finished=True)
        self._refresh_bound_so_far(call)
        self._settle(call, certain, finished=True)
        self.log_step(point.routine.action(point.statement, "raise"), exception)

    def _may_be_compiled(self, point: Point) -> bool:
        checked = self._checks.wants_next_step or self._checks.is_on_trial(point, finished=True)
        return bool(point.shortcut) and not checked and point.routine.kind != "class"

    def _compile_way_out(self, call: RunningCall, point: Point, edge: WayOut) -> None:
        """Let the statement's compiled hook take this way out of it from now on."""
        assert call.frame
        following = edge[2]
        if following is None:
            if point.routine.operation_at(call.frame.f_lasti).startswith("RETURN"):
                point.exits[call.frame.f_lasti] = edge
        elif following.runs or not following.logged:
            point.edges[call.frame.f_lasti] = edge
        if point.hook is point.routine.general_hook:
            point.hook = self._observer.compiler.step(point, call)

    def _scope(self, call: RunningCall) -> Scope:
        routine = call.point.routine
        return routine.module if routine.kind == "module" else call

    def read_binds(
        self, call: RunningCall, names: tuple[str, ...]
    ) -> tuple[tuple[str, ...], list[Encoded]]:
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

    def settle_early(self, call: RunningCall) -> None:
        """Record what a statement has changed before it ends."""
        point = call.point
        certain = self._take_shortcut(call, finished=False)
        if call.frame and point.logged:
            self._refresh_bound_so_far(call)
        self._settle(call, certain, finished=False)
        if point.shortcut and not self._checks.is_on_trial(point, finished=False):
            point.settles_at_calls = point.writes_early

    def _refresh_bound_so_far(self, call: RunningCall) -> None:
        point, refresh = call.point, self._variables.refresh
        if names := point.binds + point.rereads:
            refresh(self._scope(call), point.outside_comprehensions(names))
        if point.global_binds:
            refresh(point.routine.module, point.global_binds)

    def _take_shortcut(self, call: RunningCall, finished: bool) -> bool:
        """Record what the statement has written so far. False if its shortcut cannot tell."""
        point, observer = call.point, self._observer
        usable = self._checks.allows_shortcuts and not point.is_refused
        if usable and point.logged and point.shortcut is None:
            observer.plan(call, point)
        self._checks.begin(point, finished)
        return usable and (not point.logged or observer.record_writes(call, point, finished))

    def _settle(self, call: RunningCall, certain: bool, finished: bool) -> None:
        """Record whatever the statement's shortcut does not cover."""
        point, state, conditions = call.point, self._state, self._observer.conditions
        if state.touched and certain:
            certain = all(self._observer.table.touch(*each) for each in state.touched)
        state.touched, state.building = [], False
        if finished:
            call.earlier_places = None
            scope = self._scope(call)
            # Another thread, or a metaclass, may bind names that the statement does not mention.
            is_shared = point.routine.kind == "class" or (conditions.threaded and scope is call)
            names = call.names() if is_shared else point.rereads
            if names:
                self._variables.refresh(scope, point.outside_comprehensions(names))
        if point.global_rereads:
            self._variables.refresh(point.routine.module, point.global_rereads)
        self._checks.end(
            call,
            finished,
            certain and not (state.must_compare_all or conditions.has_unseen_writers),
        )

    def log_step(self, action: int, *values: Encoded) -> None:
        if next(self._state.allowed_steps, True):
            if self._state.at_step_limit:
                self._journal.stop("steps")
            self._state.at_step_limit = True
        self._state.general_steps += 1
        self._threads.announce()
        self._observer.table.write((action, *values))
