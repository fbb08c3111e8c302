"""Values that are not looked into: their text, and whether holding one could be noticed."""

from __future__ import annotations

import sys

from tracer.recorder.child.objects import callables, classes
from tracer.recorder.child.objects.classes import (
    BuiltinFunctionType,
    FunctionType,
    MethodType,
    ModuleType,
)
from tracer.recorder.child.objects.values import valid_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any, TypeVar

    from tracer.recorder.child.journal import Encoded

    Result = TypeVar("Result")

# Immutable, with a `repr` that holds no address and runs none of the script's code.
_VALUE_TYPES = frozenset(
    """builtins.str builtins.bytes builtins.complex builtins.range builtins.ellipsis
    builtins.NotImplementedType decimal.Decimal datetime.date datetime.timedelta
    numpy.ma.core.MaskedConstant""".split()
)
# The same, provided that it is true of the parts that their `repr` prints.
_PRINTED_PARTS: dict[str, Callable[[Any], Iterable[object]]] = {
    "builtins.slice": lambda value: (value.start, value.stop, value.step),
    "datetime.datetime": lambda value: (value.tzinfo,),
    "datetime.time": lambda value: (value.tzinfo,),
    "datetime.timezone": lambda value: value.__getinitargs__(),
    "fractions.Fraction": lambda value: (value.numerator, value.denominator),
    "re.Match": lambda value: (value.string,),
    "re.Pattern": lambda value: (value.pattern,),
    "uuid.UUID": lambda value: (value.int,),
    "zoneinfo.ZoneInfo": lambda value: (value.key,),
}
_NUMPY_NUMBERS = ("numpy.float64", "numpy.int64")
_RUNNING_TYPES = ("builtins.generator", "builtins.coroutine", "builtins.async_generator")
exception_arguments = vars(BaseException)["args"].__get__


class StandIn:
    """What we keep in place of an object that we must not keep alive: its text, and a few facts."""

    __slots__ = ("bound_to", "encoded", "harmless", "kind", "reads_keys")

    def __init__(self, value: object, encoded: Encoded) -> None:
        self.encoded = encoded
        self.kind = type(value)
        self.harmless = callable(value) and callables.is_harmless_anywhere(value)
        self.reads_keys = self.harmless and callables.reads_keys(value)
        self.bound_to: tuple[int, str] | None = None
        """For a method such as `items.append`: the id of its object, and its name."""
        if type(value) is BuiltinFunctionType and not self.harmless:
            self.bound_to = id(value.__self__), value.__name__


def is_scalar(value: object) -> bool:
    kind = type(value)
    return kind is int or kind is str or kind is float or kind is bool or value is None


def is_plain(value: Any, depth: int = 3) -> bool:
    """Whether hashing, comparing and printing it run only the interpreter's code."""
    kind = type(value)
    if kind is tuple or kind is frozenset:
        return depth > 0 and all(is_plain(item, depth - 1) for item in value)
    return is_scalar(value) or kind is bytes


def is_simple_slice(key: object) -> bool:
    """Whether it has no step, and ends that need no call of the script's `__index__`."""
    return type(key) is slice and key.step is None and is_scalar(key.start) and is_scalar(key.stop)


def is_immutable_value(value: object, encoded: Encoded) -> bool:
    """Whether it is safe to keep alive. An exception is not, as it keeps frames alive."""
    is_value = type(encoded) is list and encoded[0] == "value"
    return is_value and not classes.inherits(type(value), BaseException)


def describe(value: Any) -> Encoded:
    kind = type(value)
    if kind is FunctionType or kind is BuiltinFunctionType:
        return ["function", valid_text(f"<function {value.__name__}>")]
    if kind is MethodType and type(value.__func__) is FunctionType:
        return ["function", valid_text(f"<method {value.__func__.__name__}>")]
    if kind is ModuleType:
        name = vars(value).get("__name__")
        return ["module", f"<module {name!r}>" if type(name) is str else "<module>"]
    if classes.inherits(kind, type):
        return ["class", f"<class {classes.name_of(value)!r}>"]
    name = classes.full_name(kind)
    if name in _NUMPY_NUMBERS:
        return ["value", f"np.{name[len('numpy.') :]}({value.item()!r})"]  # `repr` is slower.
    if name == "functools._lru_cache_wrapper":
        return describe(value.__wrapped__)
    if name in _RUNNING_TYPES:
        return ["opaque", valid_text(f"<{classes.name_of(kind)} {value.__name__}>")]
    try:
        text = _value_text(value, name)
    except (AttributeError, ValueError, OverflowError):  # Not yet initialised, or unprintable.
        text = None
    return ["value", valid_text(text)] if text else ["opaque", f"<{classes.name_of(kind)}>"]


def _value_text(value: object, name: str) -> str | None:
    kind = type(value)
    if _has_safe_repr(value, name):
        return repr(value)
    if classes.inherits(kind, BaseException):
        arguments = ", ".join(map(_brief, exception_arguments(value)))
        return f"{classes.name_of(kind)}({arguments})"
    bases = set(map(classes.full_name, classes.mro_of(kind)))
    if "enum.Enum" in bases:
        fields = object.__getattribute__(value, "__dict__")
        if "_value_" not in fields:
            return None
        member = fields.get("_name_")  # A Flag with no bit set has none.
        suffix = f".{member}" if type(member) is str else ""
        return f"<{classes.name_of(kind)}{suffix}: {_brief(fields['_value_'])}>"
    if name.startswith("numpy.") and "numpy.generic" in bases and name != "numpy.void":
        return with_all_digits(lambda: repr(value))
    return None


def _has_safe_repr(value: object, name: str, depth: int = 3) -> bool:
    """Whether its `repr` can never change, and runs none of the script's code."""
    if name in _VALUE_TYPES:
        return True
    if name in _PRINTED_PARTS:
        parts = _PRINTED_PARTS[name](value)
    elif name.startswith("pathlib.") and name.endswith("Path"):
        parts = getattr(value, "_raw_paths", ())  # From 3.12 it keeps the strings as given.
    else:
        return False
    return depth > 0 and all(
        is_plain(part) or _has_safe_repr(part, classes.full_name(type(part)), depth - 1)
        for part in parts
    )


def with_all_digits(print_numbers: Callable[[], Result]) -> Result:
    """Have NumPy print as it does by default: with `legacy="1.13"` it drops digits."""
    numpy = sys.modules.get("numpy")
    if type(numpy) is not ModuleType or not numpy.get_printoptions()["legacy"]:
        return print_numbers()
    with numpy.printoptions(legacy=False):
        return print_numbers()


def _brief(value: object, at_this_moment: bool = False) -> str:
    """A list is spelt out only `at_this_moment`: in a value's text it could go out of date."""
    try:
        if is_plain(tuple(value) if at_this_moment and type(value) is list else value):
            return repr(value)
    except ValueError:
        return "..."
    return f"<{classes.name_of(type(value))}>"


def exception_text(error: BaseException) -> str:
    """The last line of a traceback, as far as it can be had without the script's `__str__`."""
    kind, arguments = type(error), exception_arguments(error)
    builtin_text = type(classes.lookup(kind, "__str__")) is type(object.__str__)
    try:
        if builtin_text and is_plain(arguments):
            message = str(error)
        elif len(arguments) == 1 and type(arguments[0]) is str:
            message = arguments[0]
        else:
            message = ", ".join(_brief(each, at_this_moment=True) for each in arguments)
    except ValueError:
        message = ""
    name = classes.name_of(kind)
    return valid_text(f"{name}: {message}" if message else name)


def is_plain_code(value: Any) -> bool:
    """Whether it is a class, a module or a function with no closure: safe to keep alive."""
    kind = type(value)
    if kind is FunctionType:
        return not (value.__closure__ or value.__kwdefaults__) and is_plain(value.__defaults__)
    if kind is BuiltinFunctionType:
        return type(value.__self__) is ModuleType
    return (
        kind is ModuleType
        or classes.inherits(kind, type)
        or classes.full_name(kind) in ("numpy.ufunc", "numpy._ArrayFunctionDispatcher")
    )
