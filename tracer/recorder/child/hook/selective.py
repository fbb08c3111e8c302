"""Recording a part of a program: chosen calls, a module, or some of its functions.

Code that is not stepped is **passed over**. It counts as a library's that may change anything, so
the next step has a full comparison, and nothing that it did is missed.
"""

from __future__ import annotations

import sys
from _thread import get_ident

from tracer.recorder.child.hook.recorder import Recorder
from tracer.recorder.child.objects import leaves
from tracer.recorder.child.source.callbacks import may_make_unseen_writers
from tracer.recorder.child.source.calls import RunningCall
from tracer.recorder.child.source.routines import Routine
from tracer.trace.names import CALL_RESULT, is_named_by
from tracer.trace.records import RETURN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType

    from tracer.recorder.child.hook.catalogue import Verdict
    from tracer.recorder.child.hook.state import HookState
    from tracer.recorder.child.journal import Journal
    from tracer.recorder.child.source.files import SourceFile
    from tracer.recorder.child.source.points import Hook, Point
    from tracer.recorder.child.source.project import Project
    from tracer.recorder.child.source.statements import ParsedStatement


class SelectiveRecorder(Recorder):
    """A recorder that passes over some of the script's code.

    Under a launcher, call 0 is opened before the script starts, and each frame that runs at the
    top level of the script's namespace carries it on: the module's own, or that of a chosen call.
    """

    def __init__(self, project: Project, journal: Journal, state: HookState, method: str) -> None:
        super().__init__(project, journal, state, method)
        self.only: list[str] = []
        self.skip: list[str] = []
        self.is_loading = False
        """While it is, all of the script's code is passed over."""
        self.expects_result = False
        """Whether the top level is an expression, whose value is to be recorded."""
        self._top: RunningCall | None = None
        self._results: dict[str, object] = {}
        self._skipping: dict[tuple[int, int], FrameType] = {}
        """The running frames of skipped functions, by thread and by the call that they are in."""
        self._passed_over: set[Routine] = set()
        self._passed_over_hook = self._on_event_passed_over

    def open_top_level(self, source: SourceFile, namespace: dict[str, object]) -> None:
        routine = self._catalogue.open_script(source, namespace)
        # A scope of its own, so that the result is recorded as a global but the script has none.
        self._catalogue.add_scope(0, self._results)
        top = self._top = self._state.call = RunningCall()
        top.number, top.values, top.variables = 0, routine.module.values, namespace
        top.frame = top.caller = top.library_changes = top.places = None
        top.earlier_places = top.returned_by = None
        top.point = routine.raised
        self._state.calls = 1

    def log_whole_module(self, error: BaseException | None) -> None:
        """Log one step for all that has run unstepped at the top level."""
        self._outside_hook(lambda: self._log_whole_module(error))

    def _outside_hook(self, work: Callable[[], None]) -> None:
        """The recorder's own code must not raise trace events."""
        if hook := sys.gettrace():
            sys.settrace(None)
            try:
                self._handle(work)
            finally:
                sys.settrace(hook)

    def _log_whole_module(self, error: BaseException | None) -> None:
        assert self._top
        routine = self._top.point.routine
        self._checks.fall_back(None)
        if error is None:
            self._stepper.log_step(routine.action(None, "run"))
        else:
            action = routine.action(_statement_that_raised(routine, error), "raise")
            self._stepper.log_step(action, self._scrub(leaves.exception_text(error)))

    def _called(self, frame: FrameType, verdict: Verdict | None) -> Hook | None:
        if verdict is None and self._catalogue.modules:
            verdict = self.recursion.with_room(self._catalogue.judge, frame)
        if isinstance(verdict, Routine) and frame.f_globals is verdict.module.variables:
            if self._is_passed_over(frame, verdict):
                return self._pass_over(frame, verdict)
            top = self._top
            is_top_level = verdict.kind == "module" and verdict.module.number == 0
            if is_top_level and top and top is self._state.call and top.frame is None:
                return self._carry_on(top, frame, verdict)
        return super()._called(frame, verdict)

    def _is_passed_over(self, frame: FrameType, routine: Routine) -> bool:
        # A generator is stepped throughout or not at all: half a statement could not be logged.
        if type(frame.f_trace) is RunningCall:
            return False
        if frame.f_trace is self._passed_over_hook:
            return True
        if self.is_loading or self._place() in self._skipping or self._is_skipped(routine):
            return True
        if not self.only or routine.kind == "module":
            return False
        return routine.kind == "class" or not is_named_by(routine.name, self.only)

    def _is_skipped(self, routine: Routine) -> bool:
        return routine.kind != "module" and is_named_by(routine.name, self.skip)

    def _place(self) -> tuple[int, int]:
        return get_ident(), id(self._state.call)

    def _pass_over(self, frame: FrameType, routine: Routine) -> Hook | None:
        state, conditions = self._state, self.conditions
        state.must_compare_all = True
        is_new = routine not in self._passed_over
        self._passed_over.add(routine)
        if conditions.threaded or (is_new and may_make_unseen_writers(routine)):
            conditions.set("has_unseen_writers")
        if routine.kind == "module" and routine.module.number == state.calls:
            # A module's variables belong to a call, so it must have one.
            state.calls += 1
            self._stepper.log_step(routine.action(None, "call"))
            self._write((RETURN, None))
        if self._is_skipped(routine) and self._place() not in self._skipping:
            self._skipping[self._place()] = frame
        elif routine.kind not in ("generator", "coroutine"):
            return None
        frame.f_trace_lines = False
        return self._passed_over_hook

    def _on_event_passed_over(self, frame: FrameType, event: str, arg: object) -> None:
        if event == "return":
            for place, skipped in list(self._skipping.items()):
                if skipped is frame:
                    del self._skipping[place]
            self._state.must_compare_all = True
            self._state.close_fast_path()

    def _carry_on(self, top: RunningCall, frame: FrameType, routine: Routine) -> Hook:
        self._checks.fall_back(None)
        top.frame, top.point = frame, routine.entrance
        if routine.event == "opcode":
            self._trace_opcodes(frame)
        return self.on_event

    def _returned(self, call: RunningCall, point: Point, value: object) -> Hook | None:
        if call is self._top and self.expects_result and point.logged:
            self._results[CALL_RESULT] = value
            self._state.must_compare_all = True
        return super()._returned(call, point, value)


def _statement_that_raised(routine: Routine, error: BaseException) -> ParsedStatement | None:
    """The statement of the module's top level that an exception came through, if any did."""
    entry = error.__traceback__
    while entry and entry.tb_frame.f_globals is not routine.module.variables:
        entry = entry.tb_next
    if entry is None or entry.tb_frame.f_code.co_name != "<module>":
        return None
    positions = list(entry.tb_frame.f_code.co_positions())
    line, end_line, column, end_column = positions[entry.tb_lasti // 2]
    if line is None or end_line is None or column is None or end_column is None:
        return None
    return routine.block.statement_at((line, column), (end_line, end_column))
