"""The recursion limit, as the script should see it.

Our hook runs on top of the script's deepest frame, and a RecursionError there would silently
remove it. So the real limit is set higher, and the script's limit is enforced here.
"""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType
    from typing import TypeVar

    from tracer.recorder.child.source.points import Hook

    Result = TypeVar("Result")

HEADROOM = 200
CALLS_BETWEEN_CHECKS = 16
"""While far from the limit. A call uses at most four levels, counting those of C on 3.11."""

_get_limit, _set_limit = sys.getrecursionlimit, sys.setrecursionlimit
_MAX_LIMIT = 2**31 - 1
# The levels that on_call, check_depth and `reaches` use, and on 3.11 the C call beneath them.
_OWN_LEVELS = 5 if sys.version_info < (3, 12) else 4


class RecursionLimit:
    """Keeps the limit that the script believes in, and the real one above it."""

    def __init__(self, on_change: Callable[[], None]) -> None:
        self.limit = _get_limit()
        self._on_change = on_change

    def install(self) -> None:
        def getrecursionlimit() -> int:
            return self.limit

        def setrecursionlimit(limit: int, /) -> None:
            _set_limit(limit)  # For its errors.
            self.limit = _get_limit()
            self._apply()
            self._on_change()

        sys.getrecursionlimit, sys.setrecursionlimit = getrecursionlimit, setrecursionlimit
        self._apply()

    def _apply(self, headroom: int = HEADROOM) -> None:
        _set_limit(min(self.limit + headroom, _MAX_LIMIT))

    def reaches(self, spare: int) -> bool:
        """Whether the frame that is being called leaves fewer than `spare` levels."""
        try:
            _set_limit(min(max(self.limit + _OWN_LEVELS - spare, 1), _MAX_LIMIT))
        except RecursionError:  # The interpreter refuses a limit below the present depth.
            return True
        _set_limit(min(self.limit + HEADROOM, _MAX_LIMIT))
        return False

    def with_room(self, function: Callable[..., Result], *arguments: object) -> Result:
        """For work whose depth follows the script's syntax, such as a long `elif` chain."""
        self._apply(headroom=10 * HEADROOM)
        try:
            return function(*arguments)
        finally:
            self._apply()


class HookRestorer:
    """Puts the hook back after it has raised on purpose.

    The interpreter answers an error in a trace function by switching tracing off and then clearing
    the frame's `f_trace`. Stored there, this object dies at just that moment.
    """

    def __init__(self, frame: FrameType, hook: Hook) -> None:
        self._hook = hook
        frame.f_trace = self  # type: ignore[assignment]

    def __del__(self) -> None:
        sys.settrace(self._hook)
