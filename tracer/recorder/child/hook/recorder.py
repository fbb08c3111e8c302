"""The trace functions: they follow calls as they start, pause and end, and say when steps end."""

from __future__ import annotations

import gc
import sys

from tracer.recorder import protocol
from tracer.recorder.child.hook.catalogue import Catalogue
from tracer.recorder.child.hook.checks import Checks
from tracer.recorder.child.hook.depth import CALLS_BETWEEN_CHECKS, HookRestorer, RecursionLimit
from tracer.recorder.child.hook.libraries import note_library_call
from tracer.recorder.child.hook.observer import Observer
from tracer.recorder.child.hook.stepper import Stepper
from tracer.recorder.child.hook.threads import Threads
from tracer.recorder.child.hook.verdicts import CHANGES_ANYTHING, CHANGES_NOTHING, STARTS_THREAD
from tracer.recorder.child.objects import callables, classes, frames, leaves
from tracer.recorder.child.objects.conditions import Conditions
from tracer.recorder.child.objects.entries import UNKNOWN
from tracer.recorder.child.objects.layouts import Layouts
from tracer.recorder.child.objects.table import ObjectTable
from tracer.recorder.child.objects.values import SAFE_INTEGER
from tracer.recorder.child.own_frames import is_ours, trim_traceback
from tracer.recorder.child.shortcuts.compiler import RUNS_BEFORE_COMPILING
from tracer.recorder.child.source.calls import LibraryChanges, RunningCall
from tracer.recorder.child.source.points import Point
from tracer.recorder.child.source.routines import Routine, RoutineContext
from tracer.trace.records import AWAIT, RESUME, RETURN, UNWIND, YIELD

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType, TracebackType
    from typing import Any

    from tracer.recorder.child.hook.catalogue import Verdict
    from tracer.recorder.child.hook.seeding import Seeder
    from tracer.recorder.child.hook.state import HookState
    from tracer.recorder.child.journal import Journal, Record
    from tracer.recorder.child.source.points import Hook
    from tracer.recorder.child.source.project import Project

_ITERATION_OPERATIONS = ("FOR_ITER", "END_FOR", "SEND", "END_SEND", "CLEANUP_THROW")


class Recorder:
    """Owns the parts of the recording engine, and turns the interpreter's events into steps.

    `on_call` and `on_event` are the general hook, which is right for every case. Statements that
    run often get compiled hooks, which hand back to these whatever they cannot do.
    """

    def __init__(self, project: Project, journal: Journal, state: HookState, method: str) -> None:
        self._method = method
        self.active = True
        self.failure = ""
        self.script_raised: bool | None = None
        """None until the script's last statement has run."""
        self.seeder: Seeder | None = None

        self._project, self._journal, self._state = project, journal, state
        self._scrub = project.scrub
        self._write = journal.log.extend
        self._sweep_due = False
        self._deferred_task: Callable[[], None] | None = None
        self._calls_until_check = 0
        self._overflow: RecursionError | None = None
        self.conditions = Conditions(self._conditions_changed)
        self.recursion = RecursionLimit(self._check_depth_soon)
        self.threads = Threads(state, self.conditions, self._write)
        layouts = Layouts(journal, self.conditions, self._library_class_extended)
        self._table = ObjectTable(journal, layouts, self.conditions, self._request_sweep)
        context = RoutineContext(journal, self.on_event, self._table.script_namespaces)
        self._catalogue = Catalogue(project, context, self.conditions, state)
        self._verdicts = self._catalogue.verdicts
        self.observer = Observer(self._table, self._catalogue.modules, self.threads.running_calls)
        self.observer.compiler.names.update(
            state=state, allowed_steps=state.allowed_steps, on_event=self.on_event, leave=self.leave
        )
        self._checks = Checks(state, self.observer, method)
        self._stepper = Stepper(state, self.observer, self._checks, self.threads, journal)

    def _conditions_changed(self) -> None:
        self._state.close_fast_path()
        self.observer.forget_shortcuts()

    def _library_class_extended(self, base: type) -> None:
        self._catalogue.watch_methods_of(base)

    def _request_sweep(self) -> None:
        self._sweep_due = True
        self._state.close_fast_path()

    def _check_depth_soon(self) -> None:
        self._calls_until_check = 0

    def at_next_event(self, task: Callable[[], None]) -> None:
        """Have the hook run something at its next event."""
        self._deferred_task = task
        self._state.close_fast_path()

    def work(self) -> dict[str, object]:
        """How the changes were found. Only a run that tests shortcuts lists their code."""
        listing = self.observer.compiler.listing if self._method == protocol.SHORTCUTS else {}
        steps = {"steps": self._state.steps, "compiled_steps": self._state.compiled_steps}
        return {**steps, **self._checks.summary(), "code": listing}

    def deactivate(self) -> None:
        self.active = False
        self._state.close_fast_path()

    def on_call(self, frame: FrameType, event: str, arg: object) -> Hook | None:
        """The global trace function."""
        if self._calls_until_check:
            self._calls_until_check -= 1
        else:
            self._check_depth(frame)
        verdict = self._verdicts.get(id(frame.f_code))
        if verdict is CHANGES_NOTHING:
            return None
        state = self._state
        if type(verdict) is Routine:
            caller, begin = state.call, verdict.begin
            if state.fast_path_open and begin and caller and not caller.point.settles_at_calls:
                return begin(frame, caller) or self._handle(self._called, frame, verdict)
        elif verdict is CHANGES_ANYTHING:
            state.must_compare_all, state.fast_path_open, state.frame = True, False, None
            return None
        elif verdict is None and state.must_compare_all and self._catalogue.is_plain_library(frame):
            return None  # The step compares everything anyway, and an import makes many such calls.
        elif type(verdict) is Point and state.fast_path_open and self._covers(verdict):
            return None
        return self._handle(self._called, frame, verdict)

    def on_event(self, frame: FrameType, event: str, arg: object) -> Hook | None:
        """The general trace function of a frame, right for every case."""
        if event == "line" or event == "opcode":
            routine: Any = self._verdicts[id(frame.f_code)]
            if frame.f_lasti not in routine.starts:
                return None
        return self._handle(self._happened, frame, event, arg)

    def _handle(self, handle: Callable[..., Hook | None], *arguments: object) -> Hook | None:
        """Deal with one event, then decide whether compiled hooks may take the next."""
        if not self.active:
            return None
        state, conditions, table = self._state, self.conditions, self._table
        threaded = conditions.threaded
        # A finalizer that the collector ran in here would not be traced.
        collecting = conditions.lifetimes_matter and gc.isenabled()
        if threaded:
            self.threads.enter()
        try:
            if collecting:
                gc.disable()
            if not table.holding:
                table.visit += 1
            if self._deferred_task and handle == self._happened:
                task, self._deferred_task = self._deferred_task, None
                task()
            hook = handle(*arguments)
            if conditions.lifetimes_matter and table.holding:
                self.observer.release()
            if self._sweep_due:
                self._sweep_due = False
                if table.holding:
                    self.observer.sweep()
                else:
                    state.must_compare_all = True
            if state.call and self._may_open_fast_path():
                state.fast_path_open, state.frame = True, state.call.frame
            else:
                state.close_fast_path()
            return hook
        except MemoryError:
            self._journal.stop("data")
        except Exception as error:
            # Most likely from a signal handler of the script's, which Python ran in our hook.
            self.failure = leaves.exception_text(error)
            raise
        finally:
            if collecting:
                gc.enable()
            if threaded:
                self.threads.leave()

    def _may_open_fast_path(self) -> bool:
        state, conditions = self._state, self.conditions
        if conditions.lifetimes_matter or conditions.threaded or conditions.has_unseen_writers:
            return False
        if state.must_compare_all or state.touched or state.building:
            return False
        return not (state.at_step_limit or self._deferred_task or self._checks.wants_next_step)

    def _check_depth(self, frame: FrameType) -> None:
        if not self.recursion.reaches(5 * CALLS_BETWEEN_CHECKS):
            self._calls_until_check = CALLS_BETWEEN_CHECKS
        elif self.recursion.reaches(0) and not is_ours(frame):
            HookRestorer(frame, self.on_call)
            self._overflow = RecursionError("maximum recursion depth exceeded")
            raise self._overflow

    def _covers(self, maker: Point) -> bool:
        """Whether the running statement's plan covers a generator expression of `maker`'s."""
        return (self._state.call is not None and self._state.call.point is maker) or (
            maker.shortcut is not None and not maker.writes_early
        )

    def _called(self, frame: FrameType, verdict: Verdict | None) -> Hook | None:
        if verdict is None:
            if not self._catalogue.modules and not self._project.is_script(
                frame.f_code.co_filename
            ):
                return None  # The interpreter is still starting.
            verdict = self.recursion.with_room(self._catalogue.judge, frame)
        if isinstance(verdict, Routine):
            if frame.f_globals is verdict.module.variables:
                return self._enter(frame, verdict)
            self._state.must_compare_all = True
        elif isinstance(verdict, Point):
            self._state.must_compare_all |= not self._covers(verdict)
        elif verdict == STARTS_THREAD:
            self.threads.follow(frame.f_globals["settrace"], self.on_call)
        else:
            note_library_call(frame, verdict, self._state, self._table)
            if self.seeder and frame.f_code.co_name == "<module>":
                return self.seeder.hook_for(frame)
        return None

    def _enter(self, frame: FrameType, routine: Routine) -> Hook | None:
        paused = frame.f_trace
        resumes = type(paused) is RunningCall
        if not resumes and routine.operation_at(frame.f_lasti) in ("RETURN_GENERATOR", "POP_TOP"):
            return None  # A generator that is closed before it starts; only 3.11 reports it.
        state, library_changes = self._state, None
        caller = state.call
        if state.must_compare_all or state.touched or state.building:
            anything = state.must_compare_all or state.building
            library_changes = LibraryChanges(anything, state.touched[:])
        if caller:
            self._stepper.settle_early(caller)
        elif self._state.must_compare_all and self._catalogue.modules:
            self._checks.fall_back(None)

        call = paused if type(paused) is RunningCall else RunningCall()
        call.frame, call.caller, call.library_changes = frame, caller, library_changes
        call.places = routine.places
        call.variables = _variables_of(frame, routine)
        self._state.call = call
        if resumes:
            self.threads.announce()
            self._write((RESUME, call.number))
            if routine.cells:
                self.observer.variables.refresh(
                    call, call.point.outside_comprehensions(routine.cells)
                )
            if not self._table.holding:
                self.observer.variables.refresh(call, list(call.values))
            return call.point.hook
        return self._begin(call, routine)

    def _begin(self, call: RunningCall, routine: Routine) -> Hook | None:
        assert call.frame
        call.values = routine.module.values if routine.kind == "module" else {}
        call.earlier_places = call.returned_by = None
        call.point = routine.entrance
        if routine.event == "opcode":
            self._trace_opcodes(call.frame)
        names, values = self._stepper.read_binds(call, routine.bound_at_start)
        call.number = self._state.calls
        self._state.calls += 1
        if call.number:
            self._stepper.log_step(routine.action(None, "call", names), *values)
        else:
            self._state.must_compare_all = False
        if routine.kind in ("generator", "coroutine"):
            self.observer.notice_generator(call)
        routine.runs += 1
        if (
            routine.runs == RUNS_BEFORE_COMPILING
            and routine.kind == "function"
            and routine.event == "line"
        ):
            routine.begin = self.observer.compiler.begin(routine, call)
        return self.on_event

    def _trace_opcodes(self, frame: FrameType) -> None:
        frame.f_trace = self.on_event
        frame.f_trace_lines, frame.f_trace_opcodes = False, True
        if sys.version_info[:2] == (3, 12):
            sys.settrace(self.on_call)  # 3.12 looks at the flag only here.

    def _happened(self, frame: FrameType, event: str, arg: Any) -> Hook | None:
        call = self._state.call
        if call is None or call.frame is not frame:
            return None
        point = call.point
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
            self._stepper.settle_early(call)  # A later stage of the same step of a `for`.
            call.point = following
            return following.hook
        self._stepper.finish(call, point, following)
        if self.conditions.threaded:
            self.threads.notice_if_alone()
        if self._state.at_step_limit and following.logged:
            self._journal.stop("steps")
        call.point = following
        if following.logged and not following.runs and following.effects.calls:
            self._journal.flush()  # It may be `os._exit`, or never come back.
        return following.hook

    def _raised(
        self, call: RunningCall, point: Point, details: tuple[type, BaseException, TracebackType]
    ) -> Hook | None:
        assert call.frame
        kind, error, traceback = details
        routine = point.routine
        if self._overflow is not None and error is self._overflow:
            self._overflow = None
            trim_traceback(traceback, last_frames=1)
        # The end of an iterator or of an awaited call is reported as an exception.
        iterating = routine.operation_at(call.frame.f_lasti) in _ITERATION_OPERATIONS
        in_for = point.logged and point.statement.kind == "for"
        if (iterating and classes.inherits(kind, StopIteration)) or (
            in_for and classes.inherits(kind, StopAsyncIteration)
        ):
            return None
        # From 3.12, a generator with nothing to clean up is closed without being run.
        if point.logged and not (kind is GeneratorExit and not point.is_guarded()):
            self._stepper.fail(call, point, self._scrub(leaves.exception_text(error)))
        call.point = routine.raised
        return self.on_event

    def _returned(self, call: RunningCall, point: Point, value: object) -> Hook | None:
        assert call.frame
        routine = point.routine
        operation = routine.operation_at(call.frame.f_lasti)
        if operation in ("YIELD_VALUE", "RESUME") and point is not routine.raised:
            self._stepper.settle_early(call)
            if point.logged:
                self._stepper.log_step(routine.action(point.statement, "pause"))
            how, value = _pause(routine, value)
            self.leave(call, how, value)
            return call  # As the frame's trace function, it is found again on resuming.
        self._stepper.finish(call, point, None)
        returns = operation.startswith("RETURN")
        if call.number == 0:
            call.frame, call.point, self.script_raised = None, routine.raised, not returns
            return None
        self.leave(call, RETURN if returns else UNWIND, value)
        return None

    def leave(self, call: RunningCall, how: int, value: object) -> None:
        """Log that a call has returned, paused or been unwound. Compiled hooks call this too."""
        caller = self._state.call = call.caller
        returns_writer = False
        if how in (AWAIT, UNWIND):
            record: Record = (how,)
        elif value is None or (type(value) is int and -SAFE_INTEGER < value < SAFE_INTEGER):
            record = how, value
        elif entry := self._table.shortcut_entries.get(id(value)):
            record = how, entry.reference
        else:
            record = how, self._table.encode(value)
            if not (leaves.is_plain(value) or id(value) in self._table.shortcut_entries):
                returns_writer = callable(value) and not callables.is_harmless_anywhere(value)
                value = value if leaves.is_immutable_value(value, record[1]) else UNKNOWN
        if self.conditions.threaded:
            self.threads.announce()
        self._write(record)
        call.frame = call.variables = call.caller = None
        if caller:
            caller.returned, caller.returned_by = value, call.point
            if caller.point.cells_in_paths:
                self.observer.variables.refresh(caller, caller.point.cells_in_paths)
        if call.library_changes or returns_writer:
            if call.library_changes:
                self._state.must_compare_all = call.library_changes.anything
                self._state.touched = call.library_changes.touched
            # A property that returns `items.append` is called as if it were a method.
            self._state.must_compare_all |= returns_writer
            self._state.close_fast_path()
        elif caller and self._state.fast_path_open:
            self._state.frame = caller.frame


def _variables_of(frame: FrameType, routine: Routine) -> object:
    if routine.kind == "module":
        return frame.f_globals
    if routine.kind != "class":
        return frames.open_variables(frame)
    namespace = frame.f_locals
    return namespace if classes.inherits(type(namespace), dict) else {}


def _pause(routine: Routine, value: object) -> tuple[int, object]:
    if not routine.is_async:
        return YIELD, value
    if classes.name_of(type(value)) == "async_generator_wrapped_value":
        return YIELD, gc.get_referents(value)[0]
    return AWAIT, None
