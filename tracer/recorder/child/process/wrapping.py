"""Standing between the script and a function that it calls, without being seen."""

from __future__ import annotations

from tracer.recorder.child.own_frames import hide_own_frames
from tracer.recorder.child.process.builtin import as_builtin

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def through(handler: Callable[..., object], real: object) -> Any:
    """A function with the name of `real`. It calls `handler` with `real`, then its arguments."""

    def wrapper(*arguments: object, **keywords: object) -> object:
        try:
            return handler(real, *arguments, **keywords)
        except BaseException as error:
            hide_own_frames(error)
            raise

    for name in ("__name__", "__qualname__", "__doc__", "__module__"):
        setattr(wrapper, name, getattr(real, name, None))
    return wrapper


class Replacements:
    """Attributes that we have set, and how to put them back."""

    def __init__(self) -> None:
        self._undo: list[tuple[object, str, object]] = []

    def set(self, owner: object, name: str, value: object) -> None:
        self._undo.append((owner, name, vars(owner).get(name)))
        setattr(owner, name, value)

    def wrap_builtin(self, module: Any, name: str, handler: Callable[..., object]) -> None:
        real = getattr(module, name, None)
        if type(real) is type(len):
            self.set(module, name, as_builtin(through(handler, real), real, module.__name__))
        elif real:
            self.set(module, name, through(handler, real))

    def undo(self) -> None:
        for owner, name, original in self._undo:
            if original is None:
                vars(owner).pop(name, None)
            else:
                setattr(owner, name, original)
