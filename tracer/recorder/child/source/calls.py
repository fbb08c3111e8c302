"""A call of one of the script's routines, while it runs or is paused."""

from __future__ import annotations

from tracer.recorder.child.objects.scopes import Scope

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any


class RunningCall(Scope):
    """One run of a function, class body or module."""

    __slots__ = (
        "__weakref__",
        "caller",
        "earlier_places",
        "frame",
        "library_changes",
        "point",
        "returned",
        "returned_by",
    )  # fmt: skip
    frame: FrameType | None
    caller: Any
    point: Any
    """The statement that is running."""
    returned: Any
    """What the latest call that it made returned, if that can be kept: a key for shortcuts."""
    returned_by: Any
    """The statement that returned it; None before the first."""
    earlier_places: Any
    """The places that the running statement would have written when it last made a call."""
    library_changes: Any
    """What library code beneath this call may go on to change once it returns."""

    def __call__(self, frame: FrameType, event: str, arg: Any) -> None:
        """A paused call is parked as its frame's trace function, to die with its generator."""
