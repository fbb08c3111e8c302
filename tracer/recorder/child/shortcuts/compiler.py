"""Trace functions compiled for statements and calls that run often.

Each does the work of `Recorder.on_event` or `Recorder.on_call` for one case, with no decisions
left to make, and hands any other case back. A statement's hook returns the next statement's, so
that a step costs one Python call.
"""

from __future__ import annotations

from tracer.recorder.child.objects.entries import UNKNOWN
from tracer.recorder.child.objects.values import INLINE_TESTS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType
    from typing import Any

    from tracer.recorder.child.source.calls import RunningCall
    from tracer.recorder.child.source.points import Hook, Point
    from tracer.recorder.child.source.routines import Routine

RUNS_BEFORE_COMPILING = 12
"""After this many runs, a statement or a call is worth compiling a hook for."""

_WRITES = """
def record_writes(call, finished):
    V = call.values
{writes}
"""

_STEP = """
def hook(frame, event, arg):
    if event == {event!r}:
        edge = edges.get(frame.f_lasti)
        if edge is None and starts.get(frame.f_lasti, same) is same:
            return None
    else:
        edge = exits.get(frame.f_lasti) if event == "return" else None
    if edge is None or frame is not state.frame:
        return on_event(frame, event, arg)
    call = state.call
    V = call.values
    action, binds, following = edge
    try:
{writes}
        if binds:
            S = call.variables
{binds}
            record = (action, {values})
        else:
            record = (action,)
{rereads}
    except SHORTCUT_ERRORS:
        pass
    else:
        for _ in allowed_steps:
            write(record)
            if following is None:
                return leave(call, RETURN, arg)
            call.point = following
            return following.hook
    state.must_compare_all = True
    return on_event(frame, event, arg)
"""

_BEGIN = """
def begin(frame, caller):
    call = RunningCall()
    call.variables = S = open_variables(frame)
    call.values = V = {{}}
    try:
{binds}
    except SHORTCUT_ERRORS:
        return None
    for _ in allowed_steps:
        write((action, {values}))
        call.number = state.calls
        state.calls += 1
        call.places = places
        call.caller = caller
        call.point = first
        call.earlier_places = call.library_changes = call.returned_by = None
        call.frame = frame
        state.call = call
        if state.fast_path_open:
            state.frame = frame
        return first.hook
"""


def _indent(lines: list[str], depth: int) -> str:
    return "\n".join("    " * depth + line for line in lines or ["pass"])


def _bind_lines(
    names: tuple[str, ...], routine: Routine, call: RunningCall
) -> tuple[list[str], str]:
    """Lines that read and encode variables, quickest for the types that they have now."""
    lines = []
    for index, name in enumerate(names):
        key, in_cell = routine.places[name] if routine.places else (name, False)
        value = f"value{index}"
        lines.append(
            f"{value} = S[{key!r}]" if not in_cell else f"{value} = read_bound(call, {name!r})"
        )
        if routine.kind == "module":
            general = f"{value} = bind_global(module, {name!r}, {value})"
        else:
            general = f"{value} = bind(V, {name!r}, {value})"
        test = INLINE_TESTS.get(id(type(call.values.get(name, UNKNOWN))))
        if test:
            lines += [f"if {test.format(value)}: V[{name!r}] = {value}", f"else: {general}"]
        elif routine.kind == "module":
            lines.append(general)
        else:
            keep = f"V[{name!r}], {value} = {value}, entry.reference"
            lines += [f"if entry := entries.get(id({value})): {keep}", f"else: {general}"]
    return lines, "".join(f"value{index}, " for index in range(len(names)))


class HookCompiler:
    """Fills in the templates. `names` are those that the compiled code may use."""

    def __init__(self, names: dict[str, object]) -> None:
        self.names = names
        self.listing: dict[str, str] = {}
        """The latest code for each place in the script, for people to read."""

    def _define(
        self, name: str, place: str, source: str, **constants: object
    ) -> Callable[..., Any]:
        self.listing[f"{place}: {name}"] = source
        namespace = {**self.names, **constants}
        exec(compile(source, __file__, "exec", dont_inherit=True), namespace)
        function = namespace.pop(name)
        assert callable(function)
        return function

    def _define_for(
        self, point: Point, name: str, source: str, **constants: object
    ) -> Callable[..., Any]:
        assert point.shortcut
        module, (line, column) = point.routine.module, point.statement.start
        place = f"{point.routine.code.co_qualname}, line {line}.{column}.{point.stage}"
        constants.update(point.shortcut.constants, module=module, G=module.values)
        return self._define(name, place, source, **constants)

    def writes(self, point: Point) -> Callable[[RunningCall, bool], None]:
        assert point.shortcut
        source = _WRITES.format(writes=_indent(point.shortcut.lines, 1))
        return self._define_for(point, "record_writes", source)

    def step(self, point: Point, call: RunningCall) -> Hook:
        assert point.shortcut
        routine = point.routine
        binds, values = _bind_lines(point.binds, routine, call)
        binds += [
            f"record_binding(module, {name!r}, module.read({name!r}))"
            for name in point.global_binds
        ]
        scope = "module" if routine.kind == "module" else "call"
        rereads = [f"refresh({scope}, {point.rereads!r})"] if point.rereads else []
        rereads += [f"refresh(module, {point.global_rereads!r})"] if point.global_rereads else []
        source = _STEP.format(
            event=routine.event,
            writes=_indent(point.shortcut.lines, 2),
            rereads=_indent(rereads, 2),
            binds=_indent(binds, 3),
            values=values,
        )
        return self._define_for(
            point,
            "hook",
            source,
            edges=point.edges,
            exits=point.exits,
            starts=routine.starts,
            finished=True,
            same=None if point.repeats else point,
        )

    def begin(
        self, routine: Routine, call: RunningCall
    ) -> Callable[[FrameType, RunningCall], Hook | None]:
        binds, values = _bind_lines(routine.bound_at_start, routine, call)
        if routine.places and any(routine.places[name][1] for name in routine.bound_at_start):
            binds.insert(0, "call.places = places")
        return self._define(
            "begin",
            f"{routine.code.co_qualname}, line {routine.code.co_firstlineno}",
            _BEGIN.format(binds=_indent(binds, 2), values=values),
            action=routine.action(None, "call", routine.bound_at_start),
            places=routine.places,
            first=routine.first_point(),
        )
