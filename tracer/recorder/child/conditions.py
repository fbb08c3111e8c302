"""What has been learnt about the run that decides which shortcuts are safe."""

from __future__ import annotations

from tracer.recorder.child import callables, classes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


class NoShortcut(Exception):
    """A guard failed: only comparing everything will do for this step."""


class NotThere(LookupError):
    """A path leads nowhere, so the statement cannot have written through it."""


SHORTCUT_ERRORS = (NoShortcut, LookupError, TypeError, ValueError, ArithmeticError, AttributeError)


class Conditions:
    """Each condition starts false. Changing one discards all shortcuts."""

    def __init__(self, on_change: Callable[[], None]) -> None:
        self.on_change = on_change
        self.mortal = False
        """An object's death could be noticed, so none may be held."""
        self.entangled = False
        """A write to one tracked object may change another, as with `vars(node)`."""
        self.threaded = False
        self.blind = False
        """Code may change data at any moment unannounced, as `map(log.append, xs)` does."""
        self.has_defaultdict = False
        self.has_stored_writer = False
        """A recorded object holds a C function that writes."""
        self.suspect_names: set[str] = set()
        """Attributes that hold a C function that writes, as in `self.push = items.append`."""

    def set(self, condition: str, holds: bool = True) -> None:
        if getattr(self, condition) != holds:
            setattr(self, condition, holds)
            self.on_change()

    def notice_attribute(self, name: str, value: object) -> None:
        if name in self.suspect_names or not callable(value):
            return
        if classes.full_name(type(value)) == "builtins.staticmethod":
            value = value.__func__  # type: ignore[attr-defined]
        if not callables.is_harmless_anywhere(value):
            self.suspect_names.add(name)
            self.has_stored_writer = True
            self.on_change()
