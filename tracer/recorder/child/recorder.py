"""The trace functions: they turn the interpreter's events into steps."""

from __future__ import annotations

import gc
import sys
from itertools import count, repeat

from tracer.recorder.child import classes, frames, hot, leaves
from tracer.recorder.child.callables import COUNTS, LOUD, QUIET
from tracer.recorder.child.calls import Call
from tracer.recorder.child.catalogue import STARTS_THREAD, Catalogue
from tracer.recorder.child.conditions import Conditions
from tracer.recorder.child.depth import CALLS_BETWEEN_CHECKS, RecursionLimit, Reviver
from tracer.recorder.child.entries import UNKNOWN
from tracer.recorder.child.journal import TooMuchData
from tracer.recorder.child.observer import Observer
from tracer.recorder.child.routines import Context, Point, Routine
from tracer.recorder.child.statements import constant_truth
from tracer.recorder.child.table import Table
from tracer.recorder.child.threads import Threads
from tracer.trace.records import AWAIT, RESUME, RETURN, UNWIND, YIELD

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType
    from typing import Any, NoReturn

    from tracer.recorder.child.journal import Encoded, Journal
    from tracer.recorder.child.sources import Project

HOT_RUNS = 12
"""After this many runs, a statement or a call is worth compiling a hook for."""
_ITERATION_OPERATIONS = ("FOR_ITER", "END_FOR", "SEND", "END_SEND", "CLEANUP_THROW")


class Recorder:
    def __init__(
        self, project: Project, journal: Journal, max_steps: int, stop: Callable[[str], NoReturn]
    ) -> None:
        self.frame: FrameType | None = None
        """The running call's frame while compiled hooks may record its steps, else None."""
        self.calm = False
        """Whether nothing is waiting for the general hook's attention."""
        self.call: Any = None
        self.dirty = False
        """Library code has run that may have changed anything."""
        self.touched: list[tuple[int, Any]] = []
        """The ids of objects that library code may have changed, and at which keys if known."""
        self.active = True
        self.failure = ""
        self.script_raised: bool | None = None
        """None until the script's last statement has run."""

        self._project, self._journal, self._stop = project, journal, stop
        self._write = journal.log.extend
        self._max_steps = max_steps
        self._fuel = repeat(None, max_steps - 1)  # The last step is the general hook's.
        self._spent = self._sweep_due = False
        self._call_numbers = count()
        self._chore: Callable[[], None] | None = None
        self._calls_until_check = 0
        self._overflow: RecursionError | None = None
        self.conditions = Conditions(self._conditions_changed)
        self.recursion = RecursionLimit(self._check_depth_soon)
        self.threads = Threads(self, self._write)
        self._table = Table(journal, self.conditions, self._request_sweep)
        context = Context(journal, self.on_event, self._table.script_namespaces)
        self._catalogue = Catalogue(project, context, self.conditions, self._peek_call_number)
        self._verdicts = self._catalogue.verdicts
        self.observer = Observer(self._table, self._catalogue.modules, self.threads.running_calls)
        self.observer.shared.update(
            recorder=self, on_event=self.on_event, leave=self.leave, fuel=self._fuel, RETURN=RETURN,
            Call=Call, open_variables=frames.open_variables, call_numbers=self._call_numbers,
            read=Call.read_bound,
        )  # fmt: skip

    @property
    def steps(self) -> int:
        return self._max_steps - 1 - self._fuel.__length_hint__() + self._spent

    def _peek_call_number(self) -> int:
        return int(repr(self._call_numbers)[len("count(") : -1])

    def _disturb(self) -> None:
        self.calm, self.frame = False, None

    def _conditions_changed(self) -> None:
        self._disturb()
        self.observer.forget_shortcuts()

    def _request_sweep(self) -> None:
        self._sweep_due = True
        self._disturb()

    def _check_depth_soon(self) -> None:
        self._calls_until_check = 0

    def when_next_disturbed(self, chore: Callable[[], None]) -> None:
        """Have the hook run something at its next event."""
        self._chore = chore
        self._disturb()

    def deactivate(self) -> None:
        self.active = False
        self._disturb()

    def on_call(self, frame: FrameType, event: str, arg: Any) -> Any:
        """The global trace function."""
        if self._calls_until_check:
            self._calls_until_check -= 1
        else:
            self._check_depth(frame)
        verdict: Any = self._verdicts.get(id(frame.f_code))
        if verdict is QUIET:
            return None
        if type(verdict) is Routine:
            caller = self.call
            if self.calm and verdict.begin and not caller.point.writes_early:
                return verdict.begin(frame, caller) or self._carefully(self._called, frame, verdict)
        elif verdict is LOUD:
            self.dirty, self.calm, self.frame = True, False, None
            return None
        elif type(verdict) is Point and self.calm and self._covers(verdict):
            return None
        return self._carefully(self._called, frame, verdict)

    def on_event(self, frame: FrameType, event: str, arg: Any) -> Any:
        """The general trace function of a frame, right for every case."""
        if event == "line" or event == "opcode":
            routine: Any = self._verdicts[id(frame.f_code)]
            if frame.f_lasti not in routine.starts:
                return None
        return self._carefully(self._happened, frame, event, arg)

    def _carefully(self, handle: Callable[..., Any], *arguments: Any) -> Any:
        if not self.active:
            return None
        conditions, table = self.conditions, self._table
        threaded = conditions.threaded
        # A finalizer that the collector ran in here would not be traced.
        collecting = conditions.mortal and gc.isenabled()
        if threaded:
            self.threads.enter()
        try:
            if collecting:
                gc.disable()
            if not table.holding:
                table.visit += 1
            if self._chore and handle == self._happened:
                chore, self._chore = self._chore, None
                chore()
            hook = handle(*arguments)
            if conditions.mortal and table.holding:
                self.observer.release()
            if self._sweep_due:
                self._sweep_due = False
                self.dirty = self.dirty or not table.holding
                if table.holding:
                    self.observer.sweep()
            watchful = conditions.mortal or conditions.threaded or conditions.blind
            self.calm = not (
                watchful or self.dirty or self.touched or self._spent or self._chore
            ) and bool(self.call)
            self.frame = self.call.frame if self.calm else None
            return hook
        except (TooMuchData, MemoryError):
            self._stop("data")
        except Exception as error:
            # Most likely from a signal handler of the script's, which Python ran in our hook.
            self.failure = leaves.exception_text(error)
            raise
        finally:
            if collecting:
                gc.enable()
            if threaded:
                self.threads.leave()

    def _check_depth(self, frame: FrameType) -> None:
        if not self.recursion.reaches(5 * CALLS_BETWEEN_CHECKS):
            self._calls_until_check = CALLS_BETWEEN_CHECKS
        elif self.recursion.reaches(0) and not self._project.is_ours(frame):
            Reviver(frame, self.on_call)
            self._overflow = RecursionError("maximum recursion depth exceeded")
            raise self._overflow

    def _covers(self, maker: Point) -> bool:
        """Whether the running statement's plan covers the generator expression that `maker` made."""
        return (self.call is not None and self.call.point is maker) or (
            maker.shortcut is not None and not maker.writes_early
        )

    def _called(self, frame: FrameType, verdict: Any) -> Any:
        if verdict is None:
            if not self._catalogue.modules and not self._project.is_script(
                frame.f_code.co_filename
            ):
                return None  # The interpreter is still starting.
            verdict = self.recursion.with_room(self._catalogue.judge, frame)
        if type(verdict) is Routine:
            if frame.f_globals is verdict.module.variables:
                return self._enter(frame, verdict)
            self.dirty = True
        elif type(verdict) is Point:
            self.dirty |= not self._covers(verdict)
        elif verdict == STARTS_THREAD:
            self.threads.follow(frame.f_globals["settrace"], self.on_call)
        elif verdict >= 0 or verdict == COUNTS:
            written = id(frames.argument(frame, max(verdict, 0)))
            keys = frames.argument(frame, 1) if verdict == COUNTS else None
            if written in self._table.entries or not self._table.holding:
                copied = tuple(keys) if type(keys) is list else keys
                self.touched.append((written, copied if leaves.is_plain(copied) else None))
        else:
            self.dirty |= verdict == LOUD
        return None

    def _enter(self, frame: FrameType, routine: Routine) -> Any:
        paused = frame.f_trace
        resumes = type(paused) is Call
        if not resumes and routine.operation_at(frame.f_lasti) in ("RETURN_GENERATOR", "POP_TOP"):
            return None  # A generator that is closed before it starts; only 3.11 reports it.
        caller, carried = self.call, None
        if self.dirty or self.touched:
            carried = self.dirty, self.touched[:]
        if caller:
            self._settle_early(caller)
        elif self.dirty and self._catalogue.modules:
            self._compare_everything()

        call: Any = paused if resumes else Call()
        call.frame, call.caller, call.carried = frame, caller, carried
        call.places = routine.places
        call.variables = _variables_of(frame, routine)
        self.call = call
        if resumes:
            self.threads.announce()
            self._write((RESUME, call.number))
            self.observer.variables.refresh(call, routine.shared_cells)
            if not self._table.holding:
                self.observer.variables.refresh(call, list(call.values))
            return call.point.hook
        return self._begin(call, routine)

    def _begin(self, call: Call, routine: Routine) -> Any:
        assert call.frame
        call.values = routine.module.values if routine.kind == "module" else {}
        call.pinned = call.returned = None
        call.point = routine.entrance
        if routine.event == "opcode":
            call.frame.f_trace = self.on_event
            call.frame.f_trace_lines, call.frame.f_trace_opcodes = False, True
            if sys.version_info[:2] == (3, 12):
                sys.settrace(self.on_call)  # 3.12 looks at the flag only here.
        names, values = self._read_binds(call, routine.bound_at_start)
        call.number = next(self._call_numbers)
        if call.number:
            self._log_step(routine.action(None, "call", names), *values)
        else:
            self.dirty = False
        if routine.kind in ("generator", "coroutine"):
            self.observer.notice_generator(call)
        routine.runs += 1
        if routine.runs == HOT_RUNS and routine.kind == "function" and routine.event == "line":
            routine.begin = hot.compile_begin(routine, call, self.observer.shared)
        return self.on_event

    def _happened(self, frame: FrameType, event: str, arg: Any) -> Any:
        call = self.call
        if call is None or call.frame is not frame:
            return None
        point: Point = call.point
        if event == "exception":
            return self._raised(call, point, arg)
        if event == "return":
            return self._returned(call, point, arg)
        following = point.routine.starts[frame.f_lasti]
        if not following.prepared:
            following.prepare()
        if following is point and not point.repeats:
            return None
        same_header = following.statement is point.statement
        if event == "opcode" and same_header and following.stage > point.stage:
            self._settle_early(call)  # A later stage of the same step of a `for`.
            call.point = following
            return following.hook
        self._finish(call, point, following)
        if self.conditions.threaded:
            self.threads.notice_if_alone()
        if self._spent and following.logged:
            self._stop("steps")
        call.point = following
        if following.logged and not following.runs and following.effects.calls:
            self._journal.flush()  # It may be `os._exit`, or never come back.
        return following.hook

    def _finish(self, call: Call, point: Point, following: Point | None) -> None:
        """Log the step that has just ended, and those inferred after it."""
        assert call.frame
        routine = point.routine
        event, inferred = point.route_to(following)
        if point.logged:
            binds = point.binds_on(event)
            certain = self.observer.record_writes(call, point, finished=True)
            names, values = self._read_binds(call, point.binds if binds else ())
            for name in point.global_binds if binds else ():
                self.observer.variables.record(routine.module, name, routine.module.read(name))
            self._settle(call, certain, finished=True)
            action = routine.action(point.statement, event, names)
            self._log_step(action, *values)
            point.runs += 1
            usual = not inferred and names == (point.binds if binds else ())
            if point.runs >= HOT_RUNS and usual and point.shortcut and routine.kind != "class":
                self._heat(call, point, (action, binds, following))
        else:
            self._settle(call, certain=True, finished=True)
            if point is routine.raised:
                self.observer.variables.refresh(self._scope(call), self._scope(call).names())
        for statement in inferred:
            truth = constant_truth(statement.node)
            outcome = "run" if truth is None else "true" if truth else "false"
            self._log_step(routine.action(statement, outcome))

    def _heat(self, call: Call, point: Point, edge: Any) -> None:
        assert call.frame
        following = edge[2]
        if following is None:
            if point.routine.operation_at(call.frame.f_lasti).startswith("RETURN"):
                point.exits[call.frame.f_lasti] = edge
        elif following.runs or not following.logged:
            point.edges[call.frame.f_lasti] = edge
        if point.hook is point.routine.general_hook:
            point.hook = hot.compile_step(point, call, self.observer.shared)

    def _scope(self, call: Call) -> Any:
        routine = call.point.routine
        return routine.module if routine.kind == "module" else call

    def _read_binds(self, call: Call, names: tuple[str, ...]) -> tuple[tuple[str, ...], list[Any]]:
        variables, routine = self.observer.variables, call.point.routine
        bound, values = [], []
        for name in names:
            if (value := call.read(name)) is not UNKNOWN:
                bound.append(name)
                if routine.kind == "module":
                    values.append(variables.bind_global(routine.module, name, value))
                else:
                    values.append(variables.bind(call.values, name, value))
        return tuple(bound), values

    def _settle_early(self, call: Call) -> None:
        """Record what a statement has changed before it ends."""
        point = call.point
        certain = not point.logged or self.observer.record_writes(call, point, finished=False)
        self._settle(call, certain, finished=False)

    def _settle(self, call: Call, certain: bool, finished: bool) -> None:
        """Record whatever the statement's shortcut does not cover."""
        point, refresh = call.point, self.observer.variables.refresh
        if finished:
            call.pinned = None
        if self.touched and certain:
            certain = all(self._table.touch(*each) for each in self.touched)
        self.touched = []
        everything = self.dirty or self.conditions.blind or not certain
        if everything:
            self._compare_everything()
        if call.frame is None:
            return
        scope = self._scope(call)
        if finished and (everything or self.conditions.threaded) and scope is call:
            refresh(call, call.names())
        elif finished:
            refresh(scope, point.rereads)
        elif point.logged and point.effects.binds_early:
            # From 3.12 a comprehension's own variables stand in the frame's places while it runs.
            inner = point.effects.comprehension_names
            refresh(scope, (name for name in point.binds + point.rereads if name not in inner))
            refresh(point.routine.module, point.global_binds)
        refresh(point.routine.module, point.global_rereads)

    def _compare_everything(self) -> None:
        self.dirty = False
        self.observer.compare_everything()

    def _log_step(self, action: int, *values: Encoded) -> None:
        if next(self._fuel, True):
            if self._spent:
                self._stop("steps")
            self._spent = True
        self.threads.announce()
        self._write((action, *values))

    def _raised(self, call: Call, point: Point, details: Any) -> Any:
        assert call.frame
        kind, error, traceback = details
        routine = point.routine
        if self._overflow is not None and error is self._overflow:
            self._overflow = None
            self._project.trim_traceback(traceback, last_frames=1)
        # The end of an iterator or of an awaited call is reported as an exception.
        if classes.inherits(kind, StopIteration):
            if routine.operation_at(call.frame.f_lasti) in _ITERATION_OPERATIONS:
                return None
        elif classes.inherits(kind, StopAsyncIteration) and point.logged:
            if point.statement.kind == "for":
                return None
        # From 3.12, a generator with nothing to clean up is closed without being run.
        if point.logged and not (kind is GeneratorExit and not point.is_guarded()):
            certain = self.observer.record_writes(call, point, finished=True)
            self._settle(call, certain, finished=True)
            scope = self._scope(call)
            self.observer.variables.refresh(scope, point.binds)
            self.observer.variables.refresh(routine.module, point.global_binds)
            text = self._project.scrub(leaves.exception_text(error))
            self._log_step(routine.action(point.statement, "raise"), text)
        call.point = routine.raised
        return self.on_event

    def _returned(self, call: Call, point: Point, value: Any) -> Any:
        assert call.frame
        routine = point.routine
        operation = routine.operation_at(call.frame.f_lasti)
        if operation in ("YIELD_VALUE", "RESUME") and point is not routine.raised:
            self._settle_early(call)
            if point.logged:
                self._log_step(routine.action(point.statement, "pause"))
            how, value = _pause(routine, value)
            self.leave(call, how, value)
            return call
        self._finish(call, point, None)
        returns = operation.startswith("RETURN")
        if call.number == 0:
            call.frame, call.point, self.script_raised = None, routine.raised, not returns
            return None
        return self.leave(call, RETURN if returns else UNWIND, value)

    def leave(self, call: Call, how: int, value: Any) -> None:
        caller = self.call = call.caller
        if how == AWAIT or how == UNWIND:
            record: tuple[Any, ...] = (how,)
        elif value is None or (type(value) is int and -(2**53) < value < 2**53):
            record = how, value
        else:
            record = how, self._table.encode(value)
            value = value if leaves.is_plain(value) or id(value) in self._table.direct else None
        if self.conditions.threaded:
            self.threads.announce()
        self._write(record)
        call.frame = call.variables = call.caller = None
        if caller:
            caller.returned = value
        if call.carried:
            self.dirty, self.touched = call.carried
            self._disturb()
        elif self.calm:
            self.frame = caller.frame


def _variables_of(frame: FrameType, routine: Routine) -> Any:
    if routine.kind == "module":
        return frame.f_globals
    if routine.kind != "class":
        return frames.open_variables(frame)
    namespace = frame.f_locals
    return namespace if classes.inherits(type(namespace), dict) else {}


def _pause(routine: Routine, value: Any) -> tuple[int, Any]:
    if not routine.is_async:
        return YIELD, value
    if classes.name_of(type(value)) == "async_generator_wrapped_value":
        return YIELD, gc.get_referents(value)[0]
    return AWAIT, None
