"""Which callables may change the script's data.

Python functions announce themselves with a call event, so they are judged when they start
(`judge_library_code`). C functions do not, so they are judged where they are called.
Whatever is not listed here is assumed to change anything.
"""

from __future__ import annotations

from _collections import OrderedDict, deque  # type: ignore[import-not-found]

from tracer.recorder.child import classes
from tracer.recorder.child.classes import BuiltinFunctionType, FunctionType, MethodType, ModuleType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


MANY = 99
"""Stands for a number of arguments that is not known."""

_READING_METHODS = (
    frozenset(dir(str) + dir(int) + dir(float) + dir(bytes) + dir(frozenset))
    - _words("partition __init__ __setattr__ __delattr__ __getitem__")
) | _words("""get keys values items most_common elements total _asdict _replace __getitem__
    __reversed__ __next__ tolist item reshape ravel flatten transpose squeeze""")
# Of files, regular expressions and random generators, none of which is looked into.
_LIBRARY_METHODS = _words("""read readline readlines write writelines flush close getvalue match
    search fullmatch findall finditer sub subn group groups groupdict start end span random randint
    randrange uniform choice choices sample gauss getrandbits seed""")
_ARRAY_REDUCTIONS = _words("""all any argmax argmin argsort astype cumprod cumsum dot max mean min
    nonzero prod round std sum var""")
_WRITING_METHODS = (
    frozenset(name for kind in (list, set, deque, bytearray, OrderedDict) for name in dir(kind))
    | _words("fill put resize byteswap setfield itemset partition at shuffle readinto pack_into")
    | _words("heappush heappop heapreplace heappushpop heapify insort insort_left insort_right")
) - _READING_METHODS

_HARMLESS_MODULES = _words("math cmath time unicodedata _string _statistics _math_integer")
_HARMLESS_FUNCTIONS = {
    "builtins": _words("""abs all any ascii bin callable chr dir divmod format getattr hasattr hash
        hex id input isinstance issubclass iter len max min next oct ord pow print repr round
        sorted sum aiter anext"""),
    "_bisect": _words("bisect_left bisect_right"),
    "_functools": _words("reduce cmp_to_key"),
    "itertools": _words("tee"),
    "_operator": _words("""abs add and_ concat contains eq floordiv ge gt index invert is_ is_not le
        lshift lt matmul mod mul ne neg not_ or_ pos pow rshift sub truediv truth xor"""),
}
_HARMLESS_RECEIVERS = _words("""builtins.str builtins.int builtins.float builtins.bool
    builtins.complex builtins.bytes builtins.tuple builtins.frozenset builtins.range
    builtins.generator builtins.coroutine random.Random re.Pattern re.Match decimal.Decimal
    datetime.date datetime.datetime datetime.time datetime.timedelta _io.TextIOWrapper _io.StringIO
    _thread.lock _thread.RLock""")
_HARMLESS_INSTANCES = _words("""operator.itemgetter operator.attrgetter functools.KeyWrapper
    functools._lru_cache_wrapper functools.partial""")

# The most positional arguments that leave NumPy's `out` unfilled.
_NUMPY_ARGUMENTS = {
    **dict.fromkeys(_ARRAY_REDUCTIONS | _words("median outer"), 2),
    **dict.fromkeys(_words("concatenate stack sort unique diff bincount"), 2),
    **dict.fromkeys(_words("where clip"), 3),
    **dict.fromkeys(
        _words("""array asarray arange linspace zeros ones empty full eye zeros_like ones_like
            copy reshape transpose append hstack vstack norm allclose isclose array_equal"""),
        MANY,
    ),
}

CALLBACK_KEYWORDS = _words("key func function repl default_factory object_hook")
CALLBACK_POSITIONS = {
    **dict.fromkeys(_words("map filter iter reduce starmap takewhile dropwhile filterfalse"), 0),
    **dict.fromkeys(_words("defaultdict partial cmp_to_key property"), 0),
    **dict.fromkeys(_words("accumulate groupby ReferenceType proxy"), 1),
    **dict.fromkeys(_words("nsmallest nlargest"), 2),
}
"""Which argument a library function calls, now or when its result is used."""
FUNCTION_MAKERS = _words("itemgetter attrgetter cmp_to_key partial")
KEY_READERS = _words("""format format_map translate substitute safe_substitute choice choices
    __getitem__ map filter sorted min max sort bisect_left bisect_right""")
"""Harmless but for this: they may look a key up in a defaultdict."""
UNSEEN_RUNNERS = _words("signal start_new_thread settrace setprofile")
"""After one of these, code may run at any moment without our hook."""

FIRST_ARGUMENT_WRITERS = {
    "_heapq": _words("heappush heappop heapreplace heappushpop heapify"),
    "_bisect": _words("insort_left insort_right"),
    "builtins": _words("setattr delattr"),
}

_QUIET_PACKAGES = _words("""abc bisect cmath codecs copy copyreg decimal encodings enum fractions
    json numbers numpy pprint random re reprlib statistics string textwrap typing _pydatetime
    _strptime""")
_WRITTEN_PARAMETER = {
    "random.Random.shuffle": 1,
    "functools.cached_property.__get__": 1,
    "copy.deepcopy": 1,
}
_QUIET_FUNCTIONS = _words("""collections.Counter.__missing__ collections.Counter.most_common
    collections.Counter.total collections.Counter.__repr__ heapq.nsmallest heapq.nlargest
    heapq.merge""")

QUIET, LOUD, COUNTS = -1, -2, -3
"""COUNTS: `Counter.update`, which changes only the counts of the keys that it is given."""


def judge_library_code(code: CodeType, module: str) -> int:
    """QUIET if it changes nothing of the script's, LOUD if it may change anything, or else the
    index of the one parameter that it changes."""
    name = f"{module}.{code.co_qualname}"
    if name in _WRITTEN_PARAMETER:
        return _WRITTEN_PARAMETER[name]
    if name.partition(".<locals>")[0] in _QUIET_FUNCTIONS:
        return QUIET
    if name in ("collections.Counter.update", "collections.Counter.subtract"):
        return COUNTS
    if name.startswith("collections.Counter."):
        return 0 if code.co_argcount and code.co_varnames[0] == "self" else QUIET
    if code.co_filename == "<string>" and code.co_qualname.startswith("__create_fn__."):
        return 0 if code.co_name == "__init__" else QUIET  # Written by `dataclasses`.
    quiet = (
        module.partition(".")[0] in _QUIET_PACKAGES
        or module.startswith("namedtuple_")
        or (module == "functools" and "_from_" in code.co_name)  # `total_ordering`
    )
    return QUIET if quiet else LOUD


def method_is_harmless(name: str, arguments: int) -> bool:
    """Whether no built-in type has a method of this name that writes."""
    if name in _ARRAY_REDUCTIONS or name in _LIBRARY_METHODS:  # NumPy's may be given an `out`.
        return arguments <= (1 if name in _ARRAY_REDUCTIONS else 2)
    return name in _READING_METHODS


def method_may_write(name: str) -> bool:
    return name in _WRITING_METHODS or name in _ARRAY_REDUCTIONS


def has_harmless_method(kind: type, name: str, arguments: int) -> bool:
    """For a receiver that is not in the object table."""
    if type(method := classes.lookup(kind, name)) is FunctionType:
        return is_harmless(method, MANY)
    receiver = classes.full_name(kind)
    if receiver.startswith("numpy.random."):
        return name not in ("shuffle", "permuted") and arguments < MANY
    return receiver in _HARMLESS_RECEIVERS


def library_name(callee: Any) -> str:
    """The name of a function or class, found without running the script's code."""
    kind = type(callee)
    if kind is BuiltinFunctionType or kind is FunctionType:
        return str(callee.__name__)
    return classes.name_of(callee) if classes.inherits(kind, type) else ""


def writes_first_argument(callee: Any) -> bool:
    return (
        type(callee) is BuiltinFunctionType
        and type(callee.__self__) is ModuleType
        and callee.__name__ in FIRST_ARGUMENT_WRITERS.get(callee.__self__.__name__, ())
    )


def is_harmless(callee: Any, arguments: int) -> bool:
    """Whether a call changes nothing unannounced, provided that its callbacks are harmless."""
    kind = type(callee)
    if kind is MethodType and type(callee.__func__) is FunctionType:
        callee, kind = callee.__func__, FunctionType
    if kind is BuiltinFunctionType:
        return _builtin_is_harmless(callee, arguments)
    if classes.inherits(kind, type):
        return True  # A constructor writes only to the new object.
    name = classes.full_name(kind)
    if kind is FunctionType or name == "numpy._ArrayFunctionDispatcher":
        module = callee.__module__
        if type(module) is str and module.partition(".")[0] == "numpy":
            return arguments <= _NUMPY_ARGUMENTS.get(callee.__name__, -1)
        return kind is FunctionType
    if name == "numpy.ufunc":
        return bool(arguments <= callee.nin)
    if name in ("builtins.method_descriptor", "builtins.method-wrapper"):
        return method_is_harmless(callee.__name__, arguments)
    if name == "functools.partial":
        return (
            is_harmless(callee.func, MANY) and library_name(callee.func) not in CALLBACK_POSITIONS
        )
    return name in _HARMLESS_INSTANCES or type(classes.lookup(kind, "__call__")) is FunctionType


def _builtin_is_harmless(callee: Any, arguments: int) -> bool:
    owner, name = callee.__self__, callee.__name__
    if type(owner) is not ModuleType:
        return method_is_harmless(name, arguments) or has_harmless_method(
            type(owner), name, arguments
        )
    module = owner.__name__
    if module.startswith("numpy"):
        return arguments <= _NUMPY_ARGUMENTS.get(name, -1)
    return module in _HARMLESS_MODULES or name in _HARMLESS_FUNCTIONS.get(module, ())


def is_harmless_anywhere(callee: Any, arguments: int = MANY) -> bool:
    """For a callable that is passed around, so that its callbacks have not been looked at."""
    if type(callee) is FunctionType and not str(callee.__module__).startswith("numpy"):
        return True
    return is_harmless(callee, arguments) and library_name(callee) not in CALLBACK_POSITIONS
