"""What the general hook and the compiled hooks share: where the run is, and how far it may go."""

from __future__ import annotations

from itertools import chain, repeat

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import FrameType

    from tracer.recorder.child.source.calls import RunningCall, Touched


_FIRST_SPOT_CHECK = 2000


class HookState:
    """The running call, the count of steps, and whether the fast path is open.

    The fast path is that of the compiled hooks. Whatever needs the general hook closes it, and
    the general hook opens it again once nothing is waiting.
    """

    def __init__(self, max_steps: int) -> None:
        self.call: RunningCall | None = None
        """The running call."""
        self.frame: FrameType | None = None
        """Its frame while compiled hooks may record its steps, else None."""
        self.fast_path_open = False
        """Whether compiled hooks may run, as nothing is waiting for the general hook."""
        self.must_compare_all = False
        """Library code has run that may have changed anything."""
        self.touched: list[Touched] = []
        """The objects that library code may have changed."""
        self.building = False
        """Library code is making an object, and may go on with it after the script has seen it."""
        self.calls = 0
        self.allowed_steps = chain.from_iterable(self._allowances())
        """Hooks take an item for each step. The last step has none: the general hook logs it."""
        self.at_step_limit = False
        self.general_steps = 0
        """Those that the general hook logged."""
        self.spot_check_due = False
        self.steps_between_spot_checks = _FIRST_SPOT_CHECK
        self._max_steps = max_steps
        self._allowed, self._allowance = 0, repeat(None, 0)

    def _allowances(self) -> Iterator[Iterator[None]]:
        """Steps are handed out in batches, so that compiled hooks need not count up to a check."""
        while size := min(self._max_steps - 1 - self._allowed, self.steps_between_spot_checks):
            self._allowed, self._allowance = self._allowed + size, repeat(None, size)
            yield self._allowance
            self.spot_check_due = True
            self.close_fast_path()

    @property
    def steps(self) -> int:
        return self._allowed - self._allowance.__length_hint__() + self.at_step_limit

    @property
    def compiled_steps(self) -> int:
        return self.steps - self.general_steps

    def close_fast_path(self) -> None:
        """Send the next event to the general hook."""
        self.fast_path_open, self.frame = False, None
