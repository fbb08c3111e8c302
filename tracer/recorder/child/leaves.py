"""Values that are not looked into: their text, and whether holding one could be noticed."""

from __future__ import annotations

import sys
from _weakref import getweakrefcount
from gc import get_referents
from opcode import opmap

from tracer.recorder.child import callables, classes
from tracer.recorder.child.classes import (
    BuiltinFunctionType,
    FunctionType,
    GeneratorType,
    MethodType,
    ModuleType,
)
from tracer.recorder.child.sources import valid_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from tracer.recorder.child.journal import Encoded

# Immutable, with a `repr` that holds no address and runs none of the script's code.
_VALUE_TYPES = frozenset(
    """builtins.str builtins.bytes builtins.complex builtins.range builtins.ellipsis
    builtins.NotImplementedType fractions.Fraction decimal.Decimal datetime.date datetime.timedelta
    datetime.timezone re.Pattern re.Match uuid.UUID zoneinfo.ZoneInfo
    numpy.ma.core.MaskedConstant""".split()
)
_NUMPY_NUMBERS = ("numpy.float64", "numpy.int64")
_PLAIN_ZONES = ("builtins.NoneType", "datetime.timezone", "zoneinfo.ZoneInfo")
_RUNNING_TYPES = ("builtins.generator", "builtins.coroutine", "builtins.async_generator")
exception_arguments = vars(BaseException)["args"].__get__
_SEARCH_LIMIT = 200


class StandIn:
    """What we keep in place of an object that must be free to die."""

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


def is_inert(value: Any, encoded: Encoded) -> bool:
    """Whether it is an immutable value that owns nothing. An exception owns frames."""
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
    except (AttributeError, ValueError):  # Not yet initialised, or too many digits to print.
        text = None
    return ["value", valid_text(text)] if text else ["opaque", f"<{classes.name_of(kind)}>"]


def _value_text(value: Any, name: str) -> str | None:
    kind = type(value)
    if name in _VALUE_TYPES or (name.startswith("pathlib.") and name.endswith("Path")):
        return repr(value)
    if name in ("datetime.datetime", "datetime.time"):
        return repr(value) if classes.full_name(type(value.tzinfo)) in _PLAIN_ZONES else None
    if kind is slice:
        return repr(value) if is_plain((value.start, value.stop, value.step)) else None
    if classes.inherits(kind, BaseException):
        arguments = ", ".join(map(_brief, exception_arguments(value)))
        return f"{classes.name_of(kind)}({arguments})"
    bases = set(map(classes.full_name, classes.mro_of(kind)))
    if "enum.Enum" in bases:
        fields = object.__getattribute__(value, "__dict__")
        if "_value_" not in fields:
            return None
        return f"<{classes.name_of(kind)}.{fields.get('_name_')}: {_brief(fields['_value_'])}>"
    if name.startswith("numpy.") and "numpy.generic" in bases and name != "numpy.void":
        return repr(value)
    return None


def _brief(value: Any, at_this_moment: bool = False) -> str:
    """A list is spelt out only in text about one moment: nothing would notice it change."""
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


def is_permanent(value: Any) -> bool:
    """Whether it is code that owns nothing, so that nobody can tell if we hold it."""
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


def death_may_show(value: object, tracked: dict[int, Any]) -> bool:
    """Whether it, or something that it owns, has a finalizer or a weak reference."""
    pending, seen = [value], {id(value)}
    while pending:
        each: Any = pending.pop()
        kind = type(each)
        if is_scalar(each) or id(each) in tracked or is_permanent(each):
            continue
        if kind is GeneratorType:
            if opmap["PUSH_EXC_INFO"] in each.gi_code.co_code[::2]:  # It has `try` or `with`.
                return True
        elif getweakrefcount(each) or kind is memoryview or classes.lookup(kind, "__del__"):
            return True
        if kind is dict and ("__builtins__" in each or each is vars(sys.modules["builtins"])):
            continue  # A module's namespace outlives whatever refers to it.
        owned = [child for child in get_referents(each) if id(child) not in seen]
        seen.update(map(id, owned))
        pending += owned
        if len(seen) > _SEARCH_LIMIT:
            return True
    return False
