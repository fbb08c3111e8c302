"""Finding out what a statement changed: by its shortcut, or by comparing everything."""

from __future__ import annotations

import builtins
import sys
from _weakref import ref

from tracer.recorder.child.objects.conditions import SHORTCUT_ERRORS, NoShortcut, NotThere
from tracer.recorder.child.objects.entries import UNKNOWN
from tracer.recorder.child.objects.frames import open_variables
from tracer.recorder.child.objects.variables import Variables
from tracer.recorder.child.shortcuts.compiler import HookCompiler
from tracer.recorder.child.shortcuts.guards import Guards
from tracer.recorder.child.shortcuts.planning import Planner
from tracer.recorder.child.source.calls import RunningCall
from tracer.trace.records import RETURN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from tracer.recorder.child.objects.scopes import ModuleScope, Scope
    from tracer.recorder.child.objects.table import ObjectTable
    from tracer.recorder.child.shortcuts.paths import Assumption
    from tracer.recorder.child.source.points import Point

_SWEEP_ALLOWANCE = 3000
_WORK_OF_A_VARIABLE = 15
_WORK_OF_AN_UNHELD_WORD = 10


class Observer:
    """Finds what has changed since the last step, in either of two ways.

    `compare_everything` holds every object and variable to its shadow. `record_writes` runs the
    statement's shortcut, which looks only where that statement can have written.
    """

    def __init__(
        self,
        table: ObjectTable,
        modules: dict[int, ModuleScope],
        running: Callable[[], Iterator[RunningCall]],
    ) -> None:
        self.table, self.conditions = table, table.conditions
        self.variables = Variables(table)
        names = {
            "__builtins__": vars(builtins).copy(),
            **Guards(table).names(),
            "shortcut_entries": table.shortcut_entries,
            "entries": table.entries,
            "NoShortcut": NoShortcut,
            "NotThere": NotThere,
            "SHORTCUT_ERRORS": SHORTCUT_ERRORS,
            "UNKNOWN": UNKNOWN,
            "bind": self.variables.bind,
            "bind_global": self.variables.bind_global,
            "record_binding": self.variables.record,
            "refresh": self.variables.refresh,
            "write": table.write,
            "read_bound": RunningCall.read_bound,
            "open_variables": open_variables,
            "RunningCall": RunningCall,
            "RETURN": RETURN,
        }
        self.compiler = HookCompiler(names)
        self._modules, self._running = modules, running
        self._generators: list[ref[RunningCall]] = []
        self._points_with_shortcuts: list[Point] = []
        self._assumptions: list[Assumption] = []

    def forget_shortcuts(self) -> None:
        conditions = self.conditions
        indirect = (
            conditions.lifetimes_matter or conditions.writes_may_spread or conditions.threaded
        )
        self.table.shortcut_entries = self.compiler.names["shortcut_entries"] = (
            {} if indirect else self.table.entries
        )
        for point in self._points_with_shortcuts:
            point.forget_shortcut()
        self._points_with_shortcuts.clear()
        self._assumptions.clear()

    def notice_generator(self, call: RunningCall) -> None:
        self._generators.append(ref(call))
        self.table.new_weight += 1

    def plan(self, call: RunningCall, point: Point) -> None:
        shortcut = Planner(point, call, self.conditions, self._assumptions).shortcut()
        point.adopt(shortcut)
        point.record_writes = self.compiler.writes(point) if shortcut.lines else None
        self._points_with_shortcuts.append(point)

    def record_writes(self, call: RunningCall, point: Point, finished: bool) -> bool:
        """Record what the statement has written so far. False if its shortcut cannot tell."""
        # Another thread may be half-way through any call, and may have moved any path.
        if self.conditions.threaded and point.effects.may_write:
            return False
        if point.record_writes and (finished or point.writes_early):
            try:
                point.record_writes(call, finished)
            except SHORTCUT_ERRORS:
                return False
        return True

    def compare_everything(self, finished_call: RunningCall | None) -> int:
        """Compare every object and global with its shadow, and return the work that it took.

        A call's own variables are compared only between its statements.
        """
        table, work = self.table, 0
        if table.holding:
            work = table.sync_held()
        else:
            table.visit += 1
            for call in self._running():
                if call.frame and call.places is not None:
                    for name in call.values:
                        if (value := call.read(name)) is not UNKNOWN:
                            table.encode(value)
        for module in list(self._modules.values()):
            self.variables.refresh(module, module.names())
            work += _WORK_OF_A_VARIABLE * len(module.values)
        if finished_call and finished_call.point.routine.kind != "module":
            names = finished_call.point.outside_comprehensions(finished_call.names())
            self.variables.refresh(finished_call, names)
        self._notice_standard_output()
        if not all(each.holds() for each in self._assumptions):
            self.conditions.on_change()
        if not table.holding or table.new_weight > table.live_weight // 2 + _SWEEP_ALLOWANCE:
            self.sweep()
        return work if table.holding else work + _WORK_OF_AN_UNHELD_WORD * table.live_weight

    def _notice_standard_output(self) -> None:
        """`print` calls `sys.stdout.write`, which the script may have set to `lines.append`."""
        layout = self.table.layouts.of(type(sys.stdout))
        self.conditions.notice_attribute("write", layout.read_field(sys.stdout, "write"))

    def _scopes(self) -> Iterator[Scope]:
        self._generators = [each for each in self._generators if each()]
        yield from self._modules.values()
        yield from self._running()
        yield from filter(None, (each() for each in self._generators))

    def sweep(self) -> None:
        self.table.sweep(value for scope in self._scopes() for value in scope.values.values())

    def forget_everything(self) -> None:
        """At exit, so that the interpreter takes the script's objects apart in its usual order."""
        self.forget_shortcuts()
        for scope in list(self._scopes()):
            scope.values.clear()
            scope.variables = None
        self.table.entries.clear()
        self.table.defaultdicts.clear()
        self.table.families.clear()
        self.table.release()
        self.table.layouts.by_id.clear()

    def release(self) -> None:
        """Hold no object of the script's from now on."""
        for scope in self._scopes():
            self.variables.release(scope)
        for call in self._running():
            call.returned = call.returned_by = call.earlier_places = None
        self.table.release()
