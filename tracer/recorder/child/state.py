"""What the general hook and the compiled hooks share: where the run is, and how far it may go."""

from __future__ import annotations

from itertools import repeat

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any


class State:
    def __init__(self, max_steps: int) -> None:
        self.call: Any = None
        """The running call."""
        self.frame: FrameType | None = None
        """Its frame while compiled hooks may record its steps, else None."""
        self.calm = False
        """Whether nothing is waiting for the general hook's attention."""
        self.dirty = False
        """Library code has run that may have changed anything."""
        self.touched: list[tuple[int, Any]] = []
        """The ids of objects that library code may have changed, and at which keys if known."""
        self.calls = 0
        self.fuel = repeat(None, max_steps - 1)
        """An item for each step but the last, which is the general hook's to take."""
        self.spent = False
        self._max_steps = max_steps

    @property
    def steps(self) -> int:
        return self._max_steps - 1 - self.fuel.__length_hint__() + self.spent

    def disturb(self) -> None:
        """Send the next event to the general hook."""
        self.calm, self.frame = False, None
