"""What a call of a library's Python function may change, judged from its real arguments."""

from __future__ import annotations

from gc import get_referents, is_tracked

from tracer.recorder.child import callables, classes, frames, leaves
from tracer.recorder.child.callables import (
    BUILDS,
    CALLS_BACK,
    COUNTS,
    LOUD,
    READS_WRAPPED,
    SHUFFLES,
    WRITES_WRAPPED,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

    from tracer.recorder.child.state import State
    from tracer.recorder.child.table import Table

_SEARCH_LIMIT = 1000


def note_library_call(frame: FrameType, verdict: int, state: State, table: Table) -> None:
    """Leave word in `state` of what the step must compare. `verdict` is from `callables`."""
    if state.dirty or verdict == LOUD:
        state.dirty = True
    elif verdict == CALLS_BACK:
        # What a library hands on to itself has been searched already.
        if frame.f_back and id(frame.f_back.f_globals) in table.script_namespaces:
            state.dirty = _finds_writer(frames.all_values(frame), state, table)
    elif verdict == BUILDS:
        state.building = True
    elif verdict == SHUFFLES:
        items = frames.argument(frame, 1)
        if type(items) is list or id(items) in table.direct:
            state.touched.append((id(items), None))
        else:
            state.dirty = True  # A view, which writes to something else.
    elif verdict == COUNTS:
        counter, keys, keywords = (frames.argument(frame, index) for index in range(3))
        copied = tuple(keys) if type(keys) is list else keys
        known = leaves.is_plain(copied) and not keywords
        state.touched.append((id(counter), copied if known else None))
    elif verdict in (READS_WRAPPED, WRITES_WRAPPED):
        wrapped = _wrapped_by(frames.argument(frame, 0), frame.f_code.co_qualname, table)
        if not wrapped:
            state.dirty = True
        elif verdict == WRITES_WRAPPED:
            state.touched.append((id(wrapped[0]), None))
    elif verdict >= 0:
        # Even if it is new: the script may be shown it before the function has done.
        written = id(frames.argument(frame, verdict)), None
        if written not in state.touched[-1:]:
            state.touched.append(written)


def _wrapped_by(wrapper: object, method: str, table: Table) -> list[object]:
    """The containers behind a UserList, UserDict or ChainMap; none unless they are all plain."""
    layout = table.layouts.of(type(wrapper))
    name = "maps" if method.startswith("ChainMap.") else "data"
    if layout.intercepts or name in layout.computed:
        return []
    held = layout.read_field(wrapper, name)
    wrapped = held if name == "maps" and type(held) is list else [held]
    return wrapped if all(type(each) is list or type(each) is dict for each in wrapped) else []


def _finds_writer(values: list[Any], state: State, table: Table) -> bool:
    """Whether these lead to a function that could change the script's data unannounced."""
    # Recorded objects were looked at when they were filled, and usually hold no such function.
    passed_over = {} if table.conditions.has_stored_writer else table.direct
    seen: set[int] = set()
    while values:
        owners = []
        for value in values:
            if id(value) in seen:
                continue
            seen.add(id(value))
            if (entry := table.entries.get(id(value))) and entry.layout.base == "defaultdict":
                state.touched.append((id(value), None))
            if callable(value) and not callables.is_harmless_anywhere(value):
                return True
            if not (id(value) in passed_over or _is_code(value)):
                owners.append(value)
        if len(seen) > _SEARCH_LIMIT:
            return True
        owned = get_referents(*owners)
        values = [*filter(is_tracked, owned), *filter(callable, owned)]
    return False


def _is_code(value: Any) -> bool:
    """Through which the whole interpreter could be reached."""
    kind = type(value)
    return (
        kind is classes.FunctionType or kind is classes.ModuleType or classes.inherits(kind, type)
    )
