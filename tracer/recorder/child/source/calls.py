"""A call of one of the script's routines, while it runs or is paused."""

from __future__ import annotations

from tracer.recorder.child.objects.scopes import Scope

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType

    from tracer.recorder.child.source.points import Point

    Touched = tuple[int, object]
    """The id of an object that a library may have changed, and the keys if they are known."""


class LibraryChanges:
    """What a library function may still change, once the script's callback has returned to it."""

    __slots__ = ("anything", "touched")

    def __init__(self, anything: bool, touched: list[Touched]) -> None:
        self.anything, self.touched = anything, touched


class RunningCall(Scope):
    """One run of a function, class body or module."""

    __slots__ = (
        "__weakref__", "caller", "earlier_places", "frame", "library_changes", "point", "returned",
        "returned_by",
    )  # fmt: skip
    frame: FrameType | None
    caller: RunningCall | None
    point: Point
    """The statement that is running."""
    returned: object
    """What the latest call that it made returned, if that can be kept: a key for shortcuts."""
    returned_by: Point | None
    """The statement that returned it; None before the first."""
    earlier_places: tuple[object, ...] | None
    """The places that the running statement would have written when it last made a call."""
    library_changes: LibraryChanges | None
    """Set if a library function made this call."""

    def __call__(self, frame: FrameType, event: str, arg: object) -> None:
        """A paused call is stored as its frame's trace function, so it dies with its generator."""
