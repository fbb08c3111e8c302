"""Recording what names are bound to."""

from __future__ import annotations

from tracer.recorder.child.objects import leaves
from tracer.recorder.child.objects.entries import UNKNOWN
from tracer.recorder.child.objects.leaves import StandIn
from tracer.recorder.child.objects.scopes import ModuleScope, Scope
from tracer.recorder.child.objects.values import NOT_INLINE, inline, valid_text
from tracer.trace.records import BIND, UNBIND

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from tracer.recorder.child.journal import Encoded
    from tracer.recorder.child.objects.table import ObjectTable


class Variables:
    """Writes down each new value of a variable, and keeps it in the scope for later comparison."""

    def __init__(self, table: ObjectTable) -> None:
        self._table = table
        self._entries = table.entries

    def bind(self, values: dict[str, object], name: str, value: object) -> Encoded:
        """Keep a variable's new value, and return its encoding."""
        table = self._table
        if table.holding and (entry := self._entries.get(id(value))):
            values[name] = value
            return entry.reference
        encoded = inline(value)
        if encoded is NOT_INLINE:
            encoded = table.encode_object(value, values.get(name))
            if len(encoded) == 1:
                keep = table.holding or type(value) is str
            else:
                keep = leaves.is_immutable_value(value, encoded) or leaves.is_plain_code(value)
            if not keep:
                value = StandIn(value, encoded)
        values[name] = value
        return encoded

    def bind_global(self, module: ModuleScope, name: str, value: object) -> Encoded:
        self._notice_rebinding(module, name)
        return self.bind(module.values, name, value)

    def _notice_rebinding(self, module: ModuleScope, name: str) -> None:
        if name in module.watched:
            module.watched.remove(name)
            module.rebound.add(name)
            self._table.conditions.on_change()

    def record(self, scope: Scope, name: str, value: object) -> None:
        """Write a binding as a record of its own, rather than as part of a step."""
        if isinstance(scope, ModuleScope):
            self._notice_rebinding(scope, name)
        if value is not UNKNOWN:
            encoded = self.bind(scope.values, name, value)
            self._table.write((BIND, scope.number, valid_text(name), encoded))
        elif scope.values.pop(name, UNKNOWN) is not UNKNOWN:
            self._table.write((UNBIND, scope.number, valid_text(name)))

    def refresh(self, scope: Scope, names: Iterable[str]) -> None:
        """Record those of the names that no longer have their recorded values."""
        values = scope.values
        for name in names:
            old, value = values.get(name, UNKNOWN), scope.read(name)
            if value is old:
                continue
            if old is UNKNOWN or value is UNKNOWN or not self._table.same(old, value):
                self.record(scope, name, value)
            elif isinstance(scope, ModuleScope) and type(old) is not StandIn:
                self.bind_global(scope, name, value)
            else:
                self.bind(values, name, value)

    def release(self, scope: Scope) -> None:
        """Let go of the tracked objects."""
        for name, value in scope.values.items():
            if id(value) in self._entries and type(value) is not str:
                scope.values[name] = StandIn(value, self._entries[id(value)].reference)
