"""Entries for long strings and bytes, which are written once however often they are met."""

from __future__ import annotations

from tracer.recorder.child.objects.conditions import NoShortcut
from tracer.recorder.child.objects.entries import Entry
from tracer.trace.records import WRAPPER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from tracer.recorder.child.journal import Encoded
    from tracer.recorder.child.objects.layouts import Layout


class TextEntry(Entry):
    """A long string. It is always kept alive, as freeing a string has no visible effect."""

    __slots__ = ("edits",)
    edits: int
    """How many `text` records a reader must follow to rebuild it."""

    def snapshot_items(self, target: Any) -> list[Encoded]:
        self.table.room.take_text(target)
        self.shadow, self.edits = target, 0
        return [target]

    @classmethod
    def confirm_unchanged(cls, batch: list[Any], layout: Layout) -> int | None:
        return 0

    def held(self) -> Iterable[object]:
        return ()

    def release(self) -> None:
        pass

    def item(self, key: object) -> object:
        if type(key) is not int:
            raise NoShortcut
        return self.shadow[key]

    def touched(self) -> None:
        pass


class BytesEntry(TextEntry):
    """A long `bytes` value, which reads as its one item."""

    __slots__ = ()

    def snapshot_items(self, target: object) -> list[Encoded]:
        super().snapshot_items(target)
        return [["value", repr(target)]]

    def type_index(self, target: object) -> int:
        return self.table.layouts.type_index("bytes", "scalar", WRAPPER)
