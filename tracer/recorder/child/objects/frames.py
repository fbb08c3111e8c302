"""Reading a running function's variables without disturbing them.

From 3.13 `frame.f_locals` is a live view, and is all that we need. Before that, reading it copies
every variable into a dict and back again, which keeps objects alive, changes what `locals()`
returned and can overwrite a closure's newer value. So on 3.11 and 3.12, whose frame layout is
final, we read the frame's own array of variables through ctypes. Nothing is ever written there.
"""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType
    from typing import Any

UNBOUND_ERRORS = (KeyError, ValueError)
"""What reading an unbound variable raises: from a mapping, and from a null pointer or cell."""

if sys.version_info >= (3, 13):

    def open_variables(frame: FrameType) -> object:
        return frame.f_locals

    def locate_variables(code: CodeType) -> dict[str, tuple[int | str, bool]]:
        """For each name: its key in `open_variables`, and whether a cell is found there."""
        names = code.co_varnames + code.co_cellvars + code.co_freevars
        return {name: (name, False) for name in names}

else:
    from _ctypes import _Pointer, _SimpleCData, sizeof

    class _Object(_SimpleCData):  # type: ignore[type-arg]
        _type_ = "O"

    class _Address(_SimpleCData):  # type: ignore[type-arg]
        _type_ = "P"

    class _Objects(_Pointer):  # type: ignore[type-arg]
        _type_ = _Object

    class _Addresses(_Pointer):  # type: ignore[type-arg]
        _type_ = _Address

    # PyFrameObject: the object header, f_back, then f_frame. A pointer laid over f_frame stays
    # right when a generator's variables move, for as long as the frame object lives.
    _F_FRAME = object.__basicsize__ + sizeof(_Address)
    _pointer_at = _Objects.from_address

    def _find_first_variable(marker: object) -> int:
        words = _Addresses.from_address(id(sys._getframe()) + _F_FRAME)
        for index in range(16):
            if words[index] == id(marker):
                return index
        raise RuntimeError("tracer does not know this interpreter's frame layout")

    _FIRST_VARIABLE = _find_first_variable(object())

    def open_variables(frame: FrameType) -> Any:
        return _pointer_at(id(frame) + _F_FRAME)

    def locate_variables(code: CodeType) -> dict[str, tuple[int | str, bool]]:
        """For each name: its key in `open_variables`, and whether a cell is found there."""
        own = dict.fromkeys(code.co_varnames + code.co_cellvars)
        cells = code.co_cellvars + code.co_freevars
        return {
            name: (index, name in cells)
            for index, name in enumerate([*own, *code.co_freevars], _FIRST_VARIABLE)
        }


def argument(frame: FrameType, index: int) -> object:
    """A parameter of a library function that has just been called."""
    code = frame.f_code
    key, in_cell = locate_variables(code)[code.co_varnames[index]]
    value = open_variables(frame)[key]
    return value.cell_contents if in_cell else value


def all_values(frame: FrameType) -> list[object]:
    """What a library function's bound variables hold. A cell may stand for its contents."""
    variables, values = open_variables(frame), []
    for key, _ in locate_variables(frame.f_code).values():
        try:  # noqa: SIM105 - contextlib is slow to import.
            values.append(variables[key])
        except UNBOUND_ERRORS:
            pass
    return values
