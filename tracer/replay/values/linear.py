"""Lists, tuples, deques and bytearrays, with their subclasses."""

from collections.abc import Hashable, Iterable, Iterator
from itertools import islice

from tracer.printable import printable
from tracer.replay.values.containers import Container, reads
from tracer.replay.values.notation import Group, Notation, Part
from tracer.replay.values.value import Value

_DEEPEST_KEY = 20


class Linear(Container):
    """Anything whose items have indexes."""

    __slots__ = ()
    kind = "sequence"

    def item(self, key: Hashable) -> Value | None:
        if not isinstance(key, int) or not -self.size <= key < self.size:
            return None
        child = self.children_at([key % self.size])[0]
        return child and child.value

    def cycle_text(self) -> str:
        return "[...]"

    def layout(self, notation: Notation) -> str | Group:
        is_plain = self.type.name == self.type.base and not self._past.fields_at(self.step)
        return self._literal(notation) if is_plain else super().layout(notation)

    def _literal(self, notation: Notation) -> Group:
        whole = self._flat_list(0, self.size, notation)
        return Group("[", self._item_parts(notation), "]", whole=whole)

    def _arguments(self, notation: Notation) -> Iterable[Part]:
        return [self._literal(notation)]


@reads("list")
class ListValue(Linear):
    """A list; or an `array.array`, whose type's detail is its type code."""

    __slots__ = ()

    def _arguments(self, notation: Notation) -> Iterable[Part]:
        code = self.type.detail
        if not code:
            return super()._arguments(notation)
        if code in ("u", "w") and self.size and all(each.kind == "text" for each in self.items()):
            return repr(code), repr("".join(str(each.data) for each in self.items()))
        return (repr(code), self._literal(notation)) if self.size else (repr(code),)


@reads("tuple")
class TupleValue(Linear):
    __slots__ = ()
    is_mutable = False

    def fingerprint(self, depth: int = 0) -> Hashable:
        if depth > _DEEPEST_KEY:
            return self.identity
        return self.type.name, *(item.fingerprint(depth + 1) for item in self.items())

    def sort_key(self, depth: int = 0) -> object:
        if depth > _DEEPEST_KEY:
            raise TypeError("no order")
        return tuple(item.sort_key(depth + 1) for item in self.items())

    def field(self, name: str) -> Value | None:
        labels = self.type.labels
        return self.item(labels.index(name)) if name in labels else super().field(name)

    def cycle_text(self) -> str:
        return "(...)"

    def _literal(self, notation: Notation) -> Group:
        return Group("(", self._item_parts(notation), ",)" if self.size == 1 else ")")


@reads("deque")
class DequeValue(Linear):
    __slots__ = ()

    def layout(self, notation: Notation) -> str | Group:
        return Container.layout(self, notation)

    def _arguments(self, notation: Notation) -> Iterator[Part]:
        yield self._literal(notation)
        if self.type.detail:
            yield f"maxlen={printable(self.type.detail)}"


@reads("bytearray")
class BytearrayValue(Linear):
    __slots__ = ()

    def layout(self, notation: Notation) -> str | Group:
        return Container.layout(self, notation)

    def cycle_text(self) -> str:
        return "..."

    def _arguments(self, notation: Notation) -> Iterable[Part]:
        items = list(islice(self._stored_items(), notation.limit))
        if any(type(item) is not int for item in items):
            return super()._arguments(notation)
        return [repr(bytes(item & 255 for item in items))]
