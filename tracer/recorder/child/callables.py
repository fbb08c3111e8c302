"""Which callables may change the script's data.

Python functions announce themselves with a call event, so they are judged when they start
(`judge_library_code`). C functions do not, so they are judged where they are called.
Whatever is not listed here is assumed to change anything.
"""

from __future__ import annotations

import sys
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
    - _words("partition conjugate __init__ __setattr__ __delattr__ __getitem__")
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
    | _words("setitem delitem iadd iconcat call fromlist frombytes fromfile recv_into permuted")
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
_HARMLESS_INSTANCES = _words("operator.itemgetter operator.attrgetter functools.KeyWrapper")
_C_FUNCTION_TYPES = _words("""builtins.builtin_function_or_method builtins.method_descriptor
    builtins.method-wrapper builtins.wrapper_descriptor""")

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

CALLBACK_KEYWORDS = _words("key func function repl default_factory fget fset fdel")
KEPT_CALLBACKS = {
    **dict.fromkeys(_words("map filter iter starmap takewhile dropwhile filterfalse"), 0),
    **dict.fromkeys(_words("defaultdict partial cmp_to_key property"), 0),
    **dict.fromkeys(_words("accumulate groupby ReferenceType proxy"), 1),
}
"""Which argument a C function keeps, to call when its result is used."""
CALLBACK_POSITIONS = {**KEPT_CALLBACKS, "reduce": 0}
SUBSTITUTIONS = _words("sub subn")
"""A pattern's methods that call their first argument."""
FUNCTION_MAKERS = _words("itemgetter attrgetter cmp_to_key partial")
KEY_READERS = _words("""format format_map translate choice choices __getitem__ itemgetter mod
    __mod__""")
"""Harmless but for this: they may look a key up in a defaultdict."""
CALLBACK_USERS = _words("""sorted min max sort bisect_left bisect_right insort_left insort_right
    reduce sub subn""") | frozenset(KEPT_CALLBACKS)
UNSEEN_RUNNERS = _words("signal start_new_thread settrace setprofile")
"""After one of these, code may run at any moment without our hook."""

FIRST_ARGUMENT_WRITERS = {
    "_heapq": _words("heappush heappop heapreplace heappushpop heapify"),
    "_bisect": _words("insort_left insort_right"),
    "builtins": _words("setattr delattr"),
}

QUIET, LOUD, CALLS_BACK, BUILDS, SHUFFLES, COUNTS, READS_WRAPPED, WRITES_WRAPPED = range(-1, -9, -1)
"""What a library's Python function may change. A verdict of 0 or more is the index of the one
parameter that it changes.

QUIET: nothing of the script's. LOUD: anything.
CALLS_BACK: nothing itself, but it may call what it is given.
BUILDS: only the objects that it makes.
SHUFFLES: the items of its second parameter.
COUNTS: in a Counter, the keys that it is given.
READS_WRAPPED: nothing, if this UserList, UserDict or ChainMap wraps a plain list or plain dicts.
WRITES_WRAPPED: on the same terms, that list or the first of those dicts.
"""

_VERDICTS_BY_PACKAGE = {
    **dict.fromkeys(_words("abc decimal enum fractions numbers random typing"), QUIET),
    **dict.fromkeys(_words("encodings _pydatetime _strptime"), QUIET),
    **dict.fromkeys(_words("bisect codecs json numpy pprint re reprlib"), CALLS_BACK),
    **dict.fromkeys(_words("statistics string textwrap"), CALLS_BACK),
    **dict.fromkeys(_words("copy copyreg"), BUILDS),
}
_VERDICTS_BY_FUNCTION = {
    "random.Random.shuffle": SHUFFLES,
    "functools.cached_property.__get__": 1,
    "copy.deepcopy": 1,
    "enum.Flag._missing_": LOUD,  # It adds a member to the class's tables.
    **{
        f"collections.{wrapper}.{name}": verdict
        for wrapper in _words("UserList UserDict ChainMap")
        for verdict, names in (
            (READS_WRAPPED, "__getitem__ __len__ __contains__ get"),
            (WRITES_WRAPPED, "__setitem__ __delitem__ append extend insert pop"),
        )
        for name in _words(names)
    },
    "typing._BaseGenericAlias.__call__": BUILDS,
    **dict.fromkeys(_words("heapq.nsmallest heapq.nlargest heapq.merge"), CALLS_BACK),
    **dict.fromkeys(_words("collections.Counter.update collections.Counter.subtract"), COUNTS),
    **{
        f"collections.Counter.{name}": QUIET
        for name in _words("__missing__ most_common total __repr__")
    },
}


def judge_library_code(code: CodeType, module: str) -> int:
    name = f"{module}.{code.co_qualname}"
    if name in _VERDICTS_BY_FUNCTION:
        return _VERDICTS_BY_FUNCTION[name]
    if _VERDICTS_BY_FUNCTION.get(name.partition(".<locals>")[0]) in (
        QUIET,
        CALLS_BACK,
        READS_WRAPPED,
    ):
        return QUIET
    if name.startswith("collections.Counter."):
        return 0 if code.co_argcount and code.co_varnames[0] == "self" else QUIET
    if code.co_filename == "<string>" and code.co_qualname.startswith("__create_fn__."):
        return 0 if code.co_name == "__init__" else QUIET  # Written by `dataclasses`.
    is_total_ordering = module == "functools" and "_from_" in code.co_name
    if is_total_ordering or module.startswith("namedtuple_"):
        return QUIET
    return _VERDICTS_BY_PACKAGE.get(module.partition(".")[0], LOUD)


def method_is_harmless(name: str, arguments: int) -> bool:
    """Whether no built-in type has a method of this name that writes."""
    if name in _ARRAY_REDUCTIONS or name in _LIBRARY_METHODS:  # NumPy's may be given an `out`.
        return arguments <= (1 if name in _ARRAY_REDUCTIONS else 2)
    return name in _READING_METHODS or (name == "conjugate" and not arguments)


def method_may_write(name: str) -> bool:
    """Whether a name that the script gives to a method might also be that of a C writer."""
    if name in _WRITING_METHODS or name in _ARRAY_REDUCTIONS:
        return True
    numpy = sys.modules.get("numpy")
    if type(numpy) is not ModuleType or name.startswith("__"):
        return False
    kinds = filter(None, map(vars(numpy).get, ("ndarray", "ufunc")))
    return name in vars(numpy) or any(classes.lookup(kind, name) for kind in kinds)


def has_harmless_method(kind: type, name: str, arguments: int) -> bool:
    """For a receiver that is not in the object table."""
    if type(method := classes.lookup(kind, name)) is FunctionType:
        return is_harmless(method, MANY)
    receiver = classes.full_name(kind)
    if receiver.startswith("numpy.random."):
        takes_out = name == "random" or name.startswith("standard_")
        return name not in ("shuffle", "permuted") and arguments < (3 if takes_out else MANY)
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
        return not _fills_what_it_has_shown(callee)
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
        return is_harmless_anywhere(callee.func)
    if name == "functools._lru_cache_wrapper":
        return is_harmless_anywhere(vars(callee).get("__wrapped__"))
    if type(method := classes.lookup(kind, "__call__")) is FunctionType:
        return is_harmless(method, arguments)
    return name in _HARMLESS_INSTANCES


def _fills_what_it_has_shown(kind: type) -> bool:
    """A constructor writes only to the new object, but `__new__` may have let the script see it."""
    initializer = classes.lookup(kind, "__init__")
    return (
        type(classes.lookup(kind, "__new__")) is staticmethod
        and type(initializer) is not FunctionType
        and initializer is not object.__init__
    )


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
    name = library_name(callee)
    is_method = type(callee) is BuiltinFunctionType and type(callee.__self__) is not ModuleType
    substitutes = is_method and name in SUBSTITUTIONS
    return is_harmless(callee, arguments) and not (name in CALLBACK_POSITIONS or substitutes)


def reads_keys(callee: Any) -> bool:
    """Whether a C callable may look a key up, and so add it to a defaultdict."""
    name = classes.full_name(type(callee))
    if name == "functools.partial":
        return reads_keys(callee.func)
    if name in _C_FUNCTION_TYPES:
        return callee.__name__ in KEY_READERS
    return name == "operator.itemgetter"
