"""What a library's Python function may change, judged from its name when it first starts."""

from __future__ import annotations

from tracer.recorder.child.objects.callables import words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType


# A verdict of 0 or more is the index of the one parameter that the function changes.
CHANGES_FIRST_ARGUMENT, CHANGES_SECOND_ARGUMENT = 0, 1
CHANGES_NOTHING = -1
CHANGES_ANYTHING = -2
CALLS_BACK = -3
"""It changes nothing itself, but may call what it is given."""
BUILDS_OBJECTS = -4
"""It changes only the objects that it makes."""
SHUFFLES = -5
"""It changes the items of its second parameter."""
COUNTS = -6
"""It changes a Counter, at the keys that it is given."""
READS_WRAPPED = -7
"""It changes nothing, if its UserList, UserDict or ChainMap wraps a plain list or plain dicts."""
WRITES_WRAPPED = -8
"""On the same terms, it changes that list or the first of those dicts."""
STARTS_THREAD = -9

_VERDICTS_BY_PACKAGE = {
    **dict.fromkeys(words("abc decimal enum fractions numbers random typing"), CHANGES_NOTHING),
    **dict.fromkeys(words("encodings _pydatetime _strptime"), CHANGES_NOTHING),
    **dict.fromkeys(words("bisect codecs json numpy pprint re reprlib"), CALLS_BACK),
    **dict.fromkeys(words("statistics string textwrap"), CALLS_BACK),
    **dict.fromkeys(words("copy copyreg"), BUILDS_OBJECTS),
}
_VERDICTS_BY_FUNCTION = {
    "threading.Thread.start": STARTS_THREAD,
    "random.Random.shuffle": SHUFFLES,
    "functools.cached_property.__get__": CHANGES_SECOND_ARGUMENT,
    "copy.deepcopy": CHANGES_SECOND_ARGUMENT,  # Its memo.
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
    enclosing = _VERDICTS_BY_FUNCTION.get(name.partition(".<locals>")[0])
    if enclosing in (CHANGES_NOTHING, CALLS_BACK, READS_WRAPPED):
        return CHANGES_NOTHING
    if name.startswith("collections.Counter."):
        is_method = code.co_argcount and code.co_varnames[0] == "self"
        return CHANGES_FIRST_ARGUMENT if is_method else CHANGES_NOTHING
    if code.co_filename == "<string>" and code.co_qualname.startswith("__create_fn__."):
        # Written by `dataclasses`.
        return CHANGES_FIRST_ARGUMENT if code.co_name == "__init__" else CHANGES_NOTHING
    is_total_ordering = module == "functools" and "_from_" in code.co_name
    if is_total_ordering or module.startswith("namedtuple_"):
        return CHANGES_NOTHING
    return _VERDICTS_BY_PACKAGE.get(module.partition(".")[0], CHANGES_ANYTHING)
