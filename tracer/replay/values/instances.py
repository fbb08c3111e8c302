"""Instances, classes, and the objects that read as the one thing that they hold."""

from collections.abc import Hashable

from tracer.replay.values.containers import Container, reads
from tracer.replay.values.notation import Group, Notation
from tracer.replay.values.value import Kind, Value
from tracer.trace.records import CHAIN, LARGE, WRAPPER


@reads("instance")
class Instance(Container):
    """One of the script's own class. It has only fields."""

    __slots__ = ()
    kind = "instance"
    is_individual = True

    def layout(self, notation: Notation) -> Group:
        return Group(f"{self.name}(", self._field_parts(notation, notation.names_fields), ")")


@reads("exception")
class ExceptionValue(Container):
    """Its items are its arguments."""

    __slots__ = ()
    kind = "instance"


@reads("class")
class ClassValue(Container):
    """One of the script's own. Its fields are the attributes that hold data."""

    __slots__ = ()
    kind = "instance"
    is_individual, is_mutable = True, False

    def layout(self, notation: Notation) -> Group:
        opener = f"<class {self.name!r} " if self.fields() else f"<class {self.name!r}"
        return Group(opener, self._field_parts(notation), ">")


@reads("scalar")
class ScalarSubclass(Container):
    """An instance of a subclass of `int`, `float` or `str`. Its one item is its plain value."""

    __slots__ = ()
    kind = "instance"
    is_mutable = False

    def fingerprint(self, depth: int = 0) -> Hashable:
        plain = (item.fingerprint() for item in self.items() if item.identity is None)
        return self.type.name, *plain


@reads("scalar", "instance", details=(WRAPPER,))
class Wrapper(Container):
    """Such as a `UserList`, which reads as its `data`."""

    __slots__ = ()
    kind: Kind = "instance"

    def _held(self) -> Value | None:
        held = [*self.items(), *self.fields().values()]
        return held[0] if len(held) == 1 else None

    def layout(self, notation: Notation) -> str | Group:
        held = self._held()
        return super().layout(notation) if held is None else Group("", (held,), "")


@reads("scalar", "instance", details=(CHAIN,))
class ChainMapValue(Wrapper):
    """It reads as a call on the list of its maps."""

    __slots__ = ()

    def layout(self, notation: Notation) -> str | Group:
        held = self._held()
        if held is None or held.kind != "sequence":
            return Container.layout(self, notation)
        return Group(f"{self.name}(", held.items(), ")")


@reads("scalar", details=(LARGE,))
class LargeValue(Wrapper):
    """A value that was too large to keep. Its one item says its type and size."""

    __slots__ = ()
    kind = "large"
    has_places = False

    @property
    def is_recorded(self) -> bool:
        return False
