"""Whether the script could tell that we keep one of its objects alive."""

from __future__ import annotations

import builtins
from _weakref import getweakrefcount
from gc import get_referents
from opcode import opmap

from tracer.recorder.child.objects import classes
from tracer.recorder.child.objects.classes import GeneratorType
from tracer.recorder.child.objects.leaves import is_plain_code, is_scalar

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container
    from typing import Any

    from tracer.recorder.child.objects.conditions import Conditions

_SEARCH_LIMIT = 200
_MODULES_OF_PLAIN_ITERATORS = ("builtins", "collections", "_collections", "itertools")
_BORROWERS = ("_sre.SRE_Scanner", "pickle.PickleBuffer", "numpy.ndarray")


def notice_held(value: object, tracked: Container[int], conditions: Conditions) -> None:
    """Set a condition if freeing this object, or anything that it owns, could have an effect."""
    pending, seen = [value], {id(value)}
    while pending:
        each: Any = pending.pop()
        kind = type(each)
        if is_scalar(each) or id(each) in tracked or is_plain_code(each):
            continue
        if kind is dict and ("__builtins__" in each or each is vars(builtins)):
            continue  # A module's namespace outlives whatever refers to it.
        if _may_borrow_memory(kind):
            conditions.notice_borrower()
        owned = [child for child in get_referents(each) if id(child) not in seen]
        seen.update(map(id, owned))
        pending += owned
        if _death_shows(each) or len(seen) > _SEARCH_LIMIT:
            conditions.set("lifetimes_matter")
            return


def _death_shows(value: Any) -> bool:
    kind = type(value)
    if kind is GeneratorType:
        return opmap["PUSH_EXC_INFO"] in value.gi_code.co_code[::2]  # It has `try` or `with`.
    return bool(getweakrefcount(value) or kind is memoryview or classes.lookup(kind, "__del__"))


def _may_borrow_memory(kind: type) -> bool:
    """As `re.finditer` does from a bytearray. A generator may start such an iterator later."""
    if kind is GeneratorType or classes.full_name(kind) in _BORROWERS:
        return True
    is_iterator = classes.lookup(kind, "__next__") is not None
    return is_iterator and classes.module_of(kind) not in _MODULES_OF_PLAIN_ITERATORS
