"""Which callables may change the script's data.

Python functions announce themselves with a call event, so they are judged when they start
(see `hook/verdicts.py`). C functions do not, so they are judged where they are called.
Whatever is not listed here is assumed to change anything.
"""

from __future__ import annotations

import sys
from _collections import OrderedDict, deque  # type: ignore[import-not-found]

from tracer.recorder.child.objects import classes
from tracer.recorder.child.objects.classes import (
    BuiltinFunctionType,
    FunctionType,
    MethodType,
    ModuleType,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


ANY_NUMBER = 99
"""Stands for a number of arguments that is not known."""

_READING_METHODS = (
    frozenset(dir(str) + dir(int) + dir(float) + dir(bytes) + dir(frozenset))
    - words("partition conjugate __init__ __setattr__ __delattr__ __getitem__")
) | words("""get keys values items most_common elements total _asdict _replace __getitem__
    __reversed__ __next__ tolist item reshape ravel flatten transpose squeeze""")
# Of files, regular expressions and random generators, none of which is looked into.
_LIBRARY_METHODS = words("""read readline readlines write writelines flush close getvalue match
    search fullmatch findall finditer sub subn group groups groupdict start end span random randint
    randrange uniform choice choices sample gauss getrandbits seed""")
_ARRAY_REDUCTIONS = words("""all any argmax argmin argsort astype cumprod cumsum dot max mean min
    nonzero prod round std sum var""")
_WRITING_METHODS = (
    frozenset(name for kind in (list, set, deque, bytearray, OrderedDict) for name in dir(kind))
    | words("fill put resize byteswap setfield itemset partition at shuffle readinto pack_into")
    | words("heappush heappop heapreplace heappushpop heapify insort insort_left insort_right")
    | words("setitem delitem iadd iconcat call fromlist frombytes fromfile recv_into permuted")
) - _READING_METHODS

_HARMLESS_MODULES = words("math cmath time unicodedata _string _statistics _math_integer")
_HARMLESS_FUNCTIONS = {
    "builtins": words("""abs all any ascii bin callable chr dir divmod format getattr hasattr hash
        hex id input isinstance issubclass iter len max min next oct ord pow print repr round
        sorted sum aiter anext"""),
    "_bisect": words("bisect_left bisect_right"),
    "_functools": words("reduce cmp_to_key"),
    "itertools": words("tee"),
    "_operator": words("""abs add and_ concat contains eq floordiv ge gt index invert is_ is_not le
        lshift lt matmul mod mul ne neg not_ or_ pos pow rshift sub truediv truth xor"""),
}
_HARMLESS_RECEIVERS = words("""builtins.str builtins.int builtins.float builtins.bool
    builtins.complex builtins.bytes builtins.tuple builtins.frozenset builtins.range
    builtins.generator builtins.coroutine random.Random re.Pattern re.Match decimal.Decimal
    datetime.date datetime.datetime datetime.time datetime.timedelta _io.TextIOWrapper _io.StringIO
    _thread.lock _thread.RLock""")
_HARMLESS_INSTANCES = words("operator.itemgetter operator.attrgetter functools.KeyWrapper")
_C_FUNCTION_TYPES = words("""builtins.builtin_function_or_method builtins.method_descriptor
    builtins.method-wrapper builtins.wrapper_descriptor""")

# The most positional arguments that leave NumPy's `out` unfilled.
_NUMPY_ARGUMENTS = {
    **dict.fromkeys(_ARRAY_REDUCTIONS | words("median outer"), 2),
    **dict.fromkeys(words("concatenate stack sort unique diff bincount"), 2),
    **dict.fromkeys(words("where clip"), 3),
    **dict.fromkeys(
        words("""array asarray arange linspace zeros ones empty full eye zeros_like ones_like
            copy reshape transpose append hstack vstack norm allclose isclose array_equal"""),
        ANY_NUMBER,
    ),
}

CALLBACK_KEYWORDS = words("key func function repl default_factory fget fset fdel")
KEPT_CALLBACKS = {
    **dict.fromkeys(words("map filter iter starmap takewhile dropwhile filterfalse"), 0),
    **dict.fromkeys(words("defaultdict partial cmp_to_key property"), 0),
    **dict.fromkeys(words("accumulate groupby ReferenceType proxy"), 1),
}
"""Which argument a C function keeps, to call when its result is used."""
CALLBACK_POSITIONS = {**KEPT_CALLBACKS, "reduce": 0}
SUBSTITUTIONS = words("sub subn")
"""A pattern's methods that call their first argument."""
FUNCTION_MAKERS = words("itemgetter attrgetter cmp_to_key partial")
KEY_READERS = words("""format format_map translate choice choices __getitem__ itemgetter mod
    __mod__""")
"""Harmless, except that they may look a key up in a defaultdict, and so add it."""
CALLBACK_USERS = words("""sorted min max sort bisect_left bisect_right insort_left insort_right
    reduce sub subn""") | frozenset(KEPT_CALLBACKS)
UNSEEN_RUNNERS = words("signal start_new_thread settrace setprofile")
"""After one of these, code may run at any moment without our hook."""

FIRST_ARGUMENT_WRITERS = {
    "_heapq": words("heappush heappop heapreplace heappushpop heapify"),
    "_bisect": words("insort_left insort_right"),
    "builtins": words("setattr delattr"),
}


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
        return is_harmless(method, ANY_NUMBER)
    receiver = classes.full_name(kind)
    if receiver.startswith("numpy.random."):
        takes_out = name == "random" or name.startswith("standard_")
        return name not in ("shuffle", "permuted") and arguments < (3 if takes_out else ANY_NUMBER)
    return receiver in _HARMLESS_RECEIVERS


def library_name(callee: Any) -> str:
    """The name of a function or class, found without running the script's code."""
    kind = type(callee)
    if kind is BuiltinFunctionType or kind is FunctionType:
        return str(callee.__name__)
    return classes.name_of(callee) if classes.inherits(kind, type) else ""


def writes_first_argument(callee: object) -> bool:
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
        return not _may_fill_a_recorded_object(callee)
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


def _may_fill_a_recorded_object(kind: type) -> bool:
    """A C `__init__` writes to the new object, which a Python `__new__` may have had recorded."""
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


def is_harmless_anywhere(callee: object, arguments: int = ANY_NUMBER) -> bool:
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
