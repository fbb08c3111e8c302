"""Seeding the global random generators, without importing a module that the script does not."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType

    from tracer.recorder.child.source.points import Hook

_GENERATOR_MODULES = ("random", "numpy.random")


class Seeder:
    """Calls each module's `seed` as soon as the module has loaded."""

    def __init__(self, seed: int) -> None:
        self._seed = seed

    def seed_those_loaded(self) -> None:
        for name in _GENERATOR_MODULES:
            if name in sys.modules:
                sys.modules[name].seed(self._seed)

    def hook_for(self, frame: FrameType) -> Hook | None:
        """The trace function for a library's module that is starting to load, if it needs one."""
        name = dict.get(frame.f_globals, "__name__")
        if type(name) is not str or name not in _GENERATOR_MODULES:
            return None
        frame.f_trace_lines = False
        return self._on_event

    def _on_event(self, frame: FrameType, event: str, arg: object) -> None:
        if event == "return" and "seed" in frame.f_globals:
            frame.f_globals["seed"](self._seed)
