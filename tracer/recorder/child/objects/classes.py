"""Looking at classes without running any of their code."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from types import BuiltinFunctionType as BuiltinFunctionType
    from types import FunctionType as FunctionType
    from types import GeneratorType as GeneratorType
    from types import MemberDescriptorType as MemberDescriptorType
    from types import MethodType as MethodType
    from types import ModuleType as ModuleType
    from typing import Any
else:

    class _Sample:
        __slots__ = ("member",)

        def method(self):
            yield

    BuiltinFunctionType = type(len)
    FunctionType = type(_Sample.method)
    GeneratorType = type(_Sample().method())
    MemberDescriptorType = type(_Sample.member)
    MethodType = type(_Sample().method)
    ModuleType = type(sys)

# Going through `type`'s own descriptors keeps a metaclass's __getattribute__ out of it.
_mro_of = vars(type)["__mro__"].__get__
namespace_of: Callable[[type], Mapping[str, Any]] = vars(type)["__dict__"].__get__
name_of: Callable[[type], str] = vars(type)["__name__"].__get__
_module_of = vars(type)["__module__"].__get__
_weak_reference_offset_of = vars(type)["__weakrefoffset__"].__get__


def mro_of(kind: type) -> tuple[type, ...]:
    return _mro_of(kind) or (kind, object)  # There is none while a metaclass is working it out.


def module_of(kind: type) -> str:
    try:
        module = _module_of(kind)
    except AttributeError:
        return ""
    return module if type(module) is str else ""


def full_name(kind: type) -> str:
    """Such as `numpy.ndarray`: how library types are known without importing them."""
    return f"{module_of(kind)}.{name_of(kind)}"


def lookup(kind: type, name: str) -> Any:
    """A class attribute as it is stored, or None."""
    for base in mro_of(kind):
        if name in (namespace := namespace_of(base)):
            return namespace[name]
    return None


def takes_weak_references(kind: type) -> bool:
    return bool(_weak_reference_offset_of(kind))


def is_defined_in(kind: type, namespaces: set[int]) -> bool:
    """Whether the id of the namespace of a class's module is one of these."""
    module = sys.modules.get(module_of(kind))
    return type(module) is ModuleType and id(vars(module)) in namespaces


def inherits(kind: type, base: type) -> bool:
    return type.__subclasscheck__(base, kind)


def mangle(name: str, class_name: str) -> str:
    """The name that `__private` has at run time inside a class."""
    owner = class_name.lstrip("_")
    return f"_{owner}{name}" if owner and name[:2] == "__" and name[-2:] != "__" else name
