"""What a call of a library's Python function may change, judged from its real arguments."""

from __future__ import annotations

from gc import get_referents, is_tracked

from tracer.recorder.child.hook.verdicts import (
    BUILDS_OBJECTS,
    CALLS_BACK,
    CHANGES_ANYTHING,
    COUNTS,
    READS_WRAPPED,
    SHUFFLES,
    WRITES_WRAPPED,
)
from tracer.recorder.child.objects import callables, classes, frames, leaves

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType

    from tracer.recorder.child.hook.state import HookState
    from tracer.recorder.child.objects.table import ObjectTable

_SEARCH_LIMIT = 1000


def note_library_call(frame: FrameType, verdict: int, state: HookState, table: ObjectTable) -> None:
    """Note in `state` what the step must compare. `verdict` is from `judge_library_code`."""
    if state.must_compare_all or verdict == CHANGES_ANYTHING:
        state.must_compare_all = True
    elif verdict == CALLS_BACK:
        # Only a call from the script: a library's inner calls pass on what was searched then.
        if frame.f_back and id(frame.f_back.f_globals) in table.script_namespaces:
            state.must_compare_all = _finds_writer(frames.all_values(frame), state, table)
    elif verdict == BUILDS_OBJECTS:
        state.building = True
    elif verdict == SHUFFLES:
        items = frames.argument(frame, 1)
        if type(items) is list or id(items) in table.shortcut_entries:
            state.touched.append((id(items), None))
        else:
            state.must_compare_all = True  # A view, which writes to something else.
    elif verdict == COUNTS:
        counter, keys, keywords = (frames.argument(frame, index) for index in range(3))
        copied = tuple(keys) if type(keys) is list else keys
        known = leaves.is_plain(copied) and not keywords
        state.touched.append((id(counter), copied if known else None))
    elif verdict in (READS_WRAPPED, WRITES_WRAPPED):
        wrapped = _wrapped_by(frames.argument(frame, 0), frame.f_code.co_qualname, table)
        if not wrapped:
            state.must_compare_all = True
        elif verdict == WRITES_WRAPPED:
            state.touched.append((id(wrapped[0]), None))
    elif verdict >= 0:
        # Even if it has no entry yet: a callback may give it one before the function returns.
        written = id(frames.argument(frame, verdict)), None
        if written not in state.touched[-1:]:
            state.touched.append(written)


def _wrapped_by(wrapper: object, method: str, table: ObjectTable) -> list[object]:
    """The containers behind a UserList, UserDict or ChainMap; none unless they are all plain."""
    layout = table.layouts.of(type(wrapper))
    name = "maps" if method.startswith("ChainMap.") else "data"
    if layout.intercepts or name in layout.computed:
        return []
    held = layout.read_field(wrapper, name)
    wrapped = held if name == "maps" and type(held) is list else [held]
    return wrapped if all(type(each) is list or type(each) is dict for each in wrapped) else []


def _finds_writer(values: list[object], state: HookState, table: ObjectTable) -> bool:
    """Whether these lead to a function that could change the script's data unannounced."""
    # Recorded objects were looked at when they were filled, and usually hold no such function.
    passed_over = {} if table.conditions.has_stored_writer else table.shortcut_entries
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


def _is_code(value: object) -> bool:
    """Functions, modules and classes are not searched: they lead to the whole interpreter."""
    kind = type(value)
    return (
        kind is classes.FunctionType or kind is classes.ModuleType or classes.inherits(kind, type)
    )
