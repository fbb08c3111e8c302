"""What a library's Python function may change, judged from its name when it first starts."""

from __future__ import annotations

from tracer.recorder.child.objects.callables import words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType


(
    CHANGES_NOTHING,
    CHANGES_ANYTHING,
    CALLS_BACK,
    BUILDS_OBJECTS,
    SHUFFLES,
    COUNTS,
    READS_WRAPPED,
    WRITES_WRAPPED,
) = range(-1, -9, -1)
"""What a library's Python function may change. A verdict of 0 or more is the index of the one
parameter that it changes.

CHANGES_NOTHING: nothing of the script's. CHANGES_ANYTHING: anything.
CALLS_BACK: nothing itself, but it may call what it is given.
BUILDS_OBJECTS: only the objects that it makes.
SHUFFLES: the items of its second parameter.
COUNTS: in a Counter, the keys that it is given.
READS_WRAPPED: nothing, if this UserList, UserDict or ChainMap wraps a plain list or plain dicts.
WRITES_WRAPPED: on the same terms, that list or the first of those dicts.
"""

_VERDICTS_BY_PACKAGE = {
    **dict.fromkeys(words("abc decimal enum fractions numbers random typing"), CHANGES_NOTHING),
    **dict.fromkeys(words("encodings _pydatetime _strptime"), CHANGES_NOTHING),
    **dict.fromkeys(words("bisect codecs json numpy pprint re reprlib"), CALLS_BACK),
    **dict.fromkeys(words("statistics string textwrap"), CALLS_BACK),
    **dict.fromkeys(words("copy copyreg"), BUILDS_OBJECTS),
}
_VERDICTS_BY_FUNCTION = {
    "random.Random.shuffle": SHUFFLES,
    "functools.cached_property.__get__": 1,
    "copy.deepcopy": 1,
    "enum.Flag._missing_": CHANGES_ANYTHING,  # It adds a member to the class's tables.
    **{
        f"collections.{wrapper}.{name}": verdict
        for wrapper in words("UserList UserDict ChainMap")
        for verdict, names in (
            (READS_WRAPPED, "__getitem__ __len__ __contains__ get"),
            (WRITES_WRAPPED, "__setitem__ __delitem__ append extend insert pop"),
        )
        for name in words(names)
    },
    "typing._BaseGenericAlias.__call__": BUILDS_OBJECTS,
    **dict.fromkeys(words("heapq.nsmallest heapq.nlargest heapq.merge"), CALLS_BACK),
    **dict.fromkeys(words("collections.Counter.update collections.Counter.subtract"), COUNTS),
    **{
        f"collections.Counter.{name}": CHANGES_NOTHING
        for name in words("__missing__ most_common total __repr__")
    },
}


def judge_library_code(code: CodeType, module: str) -> int:
    name = f"{module}.{code.co_qualname}"
    if name in _VERDICTS_BY_FUNCTION:
        return _VERDICTS_BY_FUNCTION[name]
    if _VERDICTS_BY_FUNCTION.get(name.partition(".<locals>")[0]) in (
        CHANGES_NOTHING,
        CALLS_BACK,
        READS_WRAPPED,
    ):
        return CHANGES_NOTHING
    if name.startswith("collections.Counter."):
        return 0 if code.co_argcount and code.co_varnames[0] == "self" else CHANGES_NOTHING
    if code.co_filename == "<string>" and code.co_qualname.startswith("__create_fn__."):
        return 0 if code.co_name == "__init__" else CHANGES_NOTHING  # Written by `dataclasses`.
    is_total_ordering = module == "functools" and "_from_" in code.co_name
    if is_total_ordering or module.startswith("namedtuple_"):
        return CHANGES_NOTHING
    return _VERDICTS_BY_PACKAGE.get(module.partition(".")[0], CHANGES_ANYTHING)
