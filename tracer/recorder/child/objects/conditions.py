"""What has been learnt about the run that decides which shortcuts are safe."""

from __future__ import annotations

from tracer.recorder.child.objects import callables, classes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection
    from typing import Literal

    ConditionName = Literal[
        "lifetimes_matter", "writes_may_spread", "threaded", "has_unseen_writers", "has_defaultdict"
    ]


class NoShortcut(Exception):
    """A guard failed: only comparing everything will do for this step."""


class NotThere(LookupError):
    """A path leads nowhere, so the statement cannot have written through it."""


SHORTCUT_ERRORS = (NoShortcut, LookupError, TypeError, ValueError, ArithmeticError, AttributeError)


class Conditions:
    """Facts about the run that limit shortcuts. When one changes, all are planned anew."""

    def __init__(self, on_change: Callable[[], None]) -> None:
        self.on_change = on_change
        self.lifetimes_matter = False
        """The script could tell when an object is freed, so we must keep none alive."""
        self.writes_may_spread = False
        """A write to one tracked object may change another, as with `vars(node)`."""
        self.threaded = False
        self.has_unseen_writers = False
        """Data may change in any statement with no sign, as once `map(log.append, xs)` exists."""
        self.has_defaultdict = False
        self.has_stored_writer = False
        """A recorded object holds a C function that writes."""
        self.suspect_names: set[str] = set()
        """Attributes that hold a C function that writes, as in `self.push = items.append`."""
        self._c_method_names: set[str] = set()
        self._trusted_method_names: set[str] = set()
        self._has_resizable_buffer = self._has_borrower = False

    def set(self, condition: ConditionName, holds: bool = True) -> None:
        if getattr(self, condition) != holds:
            setattr(self, condition, holds)
            self.on_change()

    def notice_resizable_buffer(self) -> None:
        """The script has a bytearray or the like, which cannot be resized while it is borrowed."""
        self._has_resizable_buffer = True
        if self._has_borrower:
            self.set("lifetimes_matter")

    def notice_borrower(self) -> None:
        """We hold an object that may have borrowed the memory of such a buffer."""
        self._has_borrower = True
        if self._has_resizable_buffer:
            self.set("lifetimes_matter")

    def notice_c_methods(self, names: Collection[str]) -> None:
        """The script has an object with these methods, which give no sign when they run."""
        self._c_method_names.update(names)
        if not self._trusted_method_names.isdisjoint(names):
            self._trusted_method_names.clear()
            self.on_change()

    def trust_method_name(self, name: str) -> bool:
        """True if no C method of this name has been met. If one is, shortcuts are planned anew."""
        if name in self._c_method_names:
            return False
        self._trusted_method_names.add(name)
        return True

    def notice_attribute(self, name: str, value: object) -> None:
        if name in self.suspect_names or not callable(value):
            return
        if classes.full_name(type(value)) == "builtins.staticmethod":
            value = value.__func__  # type: ignore[attr-defined]
        if not callables.is_harmless_anywhere(value):
            self.suspect_names.add(name)
            self.has_stored_writer = True
            self.on_change()
