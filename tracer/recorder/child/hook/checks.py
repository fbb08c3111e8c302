"""When to compare everything, and holding shortcuts to what that finds.

A run compares everything at every step until a budget of work is spent, so a lesson is right by
construction. After that a statement goes unchecked only once its shortcut has agreed with the full
comparison on its first runs, and a share of the work goes to spot checks. Work is counted and not
timed, so that the same run gives the same trace.
"""

from __future__ import annotations

from tracer.recorder import protocol
from tracer.trace.records import BIND, NEW, TEXT, UNBIND

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from tracer.recorder.child.hook.observer import Observer
    from tracer.recorder.child.hook.state import HookState
    from tracer.recorder.child.journal import Record
    from tracer.recorder.child.source.calls import RunningCall
    from tracer.recorder.child.source.points import Point

BUDGET = 1_000_000
"""One unit of work is the comparison of one item of a list."""
_WORK_OF_A_CHECK = 1200
"""What a comparison costs however little data there is."""
_SPOT_WORK_PER_STEP = 2


class Checks:
    """Decides which steps are checked, and withdraws the shortcuts that fail."""

    def __init__(self, state: HookState, observer: Observer, method: str) -> None:
        self._state, self._observer, self._table = state, observer, observer.table
        self.allows_shortcuts = method != protocol.FULL_COMPARISON
        self._tests_shortcuts = method == protocol.CHECKED
        self._budget = BUDGET if self._tests_shortcuts else 0
        self._write = self._table.write
        self._held_back: list[Record] | None = None
        self._skipped = False
        self._compiled_steps = 0
        """These two tell whether any step has gone unchecked since the last comparison."""
        self._counts = dict.fromkeys(("checks", "fallbacks", "late_changes"), 0)
        self._refused_lines: list[int] = []

    @property
    def wants_next_step(self) -> bool:
        if self._state.spot_check_due and self._tests_shortcuts:
            return True
        return self._budget > 0 or not self.allows_shortcuts

    def is_on_trial(self, point: Point, finished: bool) -> bool:
        """Whether the statement must be checked: when it ends, or else when it makes a call."""
        return self._tests_shortcuts and (point.trials if finished else point.call_trials) > 0

    def begin(self, point: Point, finished: bool) -> None:
        """If this step is to be checked, keep its records out of the log until the verdict."""
        if point is point.routine.entrance:
            return  # Nothing has run since the call began.
        if self.wants_next_step or self.is_on_trial(point, finished):
            self._held_back = []
            self._table.write = self._held_back.append
        else:
            self._skipped = True

    def end(self, call: RunningCall, finished: bool, certain: bool) -> None:
        """After the shortcut: compare everything if it was unsure, or is being checked."""
        claimed, self._held_back = self._held_back, None
        self._table.write = self._write
        if not certain or (claimed is not None and self._observer.conditions.threaded):
            self._write_all(claimed or ())
            self.fall_back(call if finished else None)
        elif claimed is not None:
            self._check(call, finished, claimed)

    def fall_back(self, finished_call: RunningCall | None) -> None:
        self._counts["fallbacks"] += 1
        self._compare(finished_call)

    def _compare(self, finished_call: RunningCall | None) -> None:
        state = self._state
        state.must_compare_all = state.spot_check_due = self._skipped = False
        self._compiled_steps = state.compiled_steps
        work = _WORK_OF_A_CHECK + self._observer.compare_everything(finished_call)
        self._budget -= work
        state.steps_between_spot_checks = work // _SPOT_WORK_PER_STEP

    def _check(self, call: RunningCall, finished: bool, claimed: list[Record]) -> None:
        point = call.point
        found: list[Record] = []
        only_suspect = not self._skipped and self._compiled_steps == self._state.compiled_steps
        self._counts["checks"] += 1
        self._table.write = found.append
        self._compare(call if finished else None)
        self._table.write = self._write
        if all(record[0] in (NEW, TEXT) for record in found):
            self._write_all(claimed + found)
            if finished:
                point.trials -= 1
            else:
                point.call_trials -= 1
            return
        self._write_corrected(claimed, found)
        if only_suspect and point.logged:
            point.refuse_shortcut()
            self._refused_lines.append(point.statement.start[0])
        else:  # Any statement since the last comparison may be at fault, so none is trusted again.
            self.allows_shortcuts = False
            self._counts["late_changes"] += not only_suspect

    def _write_corrected(self, claimed: list[Record], found: list[Record]) -> None:
        """Write anew each object that a failed shortcut edited, in place of those edits."""
        doubted = {record[1] for record in claimed if _is_edit(record)}
        entries = [entry for entry in self._table.entries.values() if entry.number in doubted]
        numbers = {entry.number for entry in entries}
        self._write_all(
            [each for each in claimed + found if not (_is_edit(each) and each[1] in numbers)]
        )
        for entry in entries:
            self._table.rewrite(entry)

    def _write_all(self, records: Iterable[Record]) -> None:
        for record in records:
            self._write(record)

    def summary(self) -> dict[str, object]:
        return {
            **self._counts,
            "refused_lines": self._refused_lines,
            "within_budget": self._budget > 0,
        }


def _is_edit(record: Record) -> bool:
    return record[0] not in (NEW, TEXT, BIND, UNBIND)
