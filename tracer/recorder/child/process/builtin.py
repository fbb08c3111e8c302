"""Making a true built-in function out of a Python one.

A plain function in the place of `open` would print differently, and would become a method when
a class keeps it. A built-in is a C function and a first argument for it. Here they are
`PyObject_Call` and the object to call. Only the stable ABI is used.
"""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_METH_VARARGS, _METH_KEYWORDS = 1, 2


class _Interpreter:
    """Its C API, reached without the `ctypes` package, which is slow to import."""

    def __init__(self) -> None:
        ctypes: Any = __import__("_ctypes")
        self._handle = getattr(sys, "dllhandle", None) or ctypes.dlopen(None)
        address: Any
        address, self.text, anything = (
            type("Simple", (ctypes._SimpleCData,), {"_type_": code}) for code in "PzO"
        )
        signature = {
            "_flags_": ctypes.FUNCFLAG_CDECL | ctypes.FUNCFLAG_PYTHONAPI,
            "_argtypes_": (address, anything, anything),
            "_restype_": anything,
        }
        function: Any = type("Function", (ctypes.CFuncPtr,), signature)
        self.new_builtin = function(("PyCFunction_NewEx", self))
        self.call_address = address.from_buffer(function(("PyObject_Call", self))).value
        self.keep_for_ever = ctypes.Py_INCREF


try:
    _interpreter: Any = _Interpreter()
except (ImportError, AttributeError, OSError):  # A Python that was built without ctypes.
    _interpreter = None


def as_builtin(function: Callable[..., object], real: Any, module: str) -> Callable[..., object]:
    """A built-in that looks like `real`, is found in `module`, and calls `function`."""
    if _interpreter is None:
        return function
    name = real.__name__
    # A built-in whose first argument is a module shows as a function, and not as a method.
    owner = type("module", (type(sys),), {"__call__": staticmethod(function)})(module)
    flags = _METH_VARARGS | _METH_KEYWORDS
    signature = f"{name}{real.__text_signature__}\n--\n\n" if real.__text_signature__ else ""
    definition = (_interpreter.text * 4)(  # A PyMethodDef.
        name.encode(),
        _interpreter.call_address,
        flags << 32 | flags,  # An int in a pointer's place, for either byte order.
        f"{signature}{real.__doc__}".encode(),
    )
    _interpreter.keep_for_ever(definition)
    builtin: Callable[..., object] = _interpreter.new_builtin(definition, owner, module)
    return builtin
