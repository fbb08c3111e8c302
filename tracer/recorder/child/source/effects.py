"""What a statement can do, read from its syntax: the names it binds and the places it may write."""

from __future__ import annotations

from tracer.recorder.child.objects.classes import mangle
from tracer.recorder.child.source import syntax
from tracer.recorder.child.source.syntax import ast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tracer.recorder.child.source.statements import ParsedStatement


class Effects:
    """The names that one statement binds, and the targets, calls and reads by which it may write.

    With `again`, those of a `for` header after its first test, when the iterable is not evaluated.
    """

    def __init__(self, statement: ParsedStatement, class_name: str, again: bool = False) -> None:
        self.binds: list[str] = []
        """Bound whenever the statement succeeds."""
        self.may_bind: list[str] = list(statement.handler_names)
        """Bound or unbound on some paths only."""
        self.mentions: list[str] = []
        self.inner_names: set[str] = set()
        """Names whose value changes within the statement: of comprehensions and of `:=`."""
        self.comprehension_names: set[str] = set()
        self.stores: list[tuple[ast.Subscript | ast.Attribute, frozenset[str]]] = []
        """Targets of assignment or `del`, each with the names that were bound before it."""
        self.updates: ast.expr | None = None
        """The target of an augmented assignment, whose old value may change in place."""
        self.operand: ast.expr | None = None
        """What `|=` adds."""
        self.calls: list[ast.Call] = []
        self.reads: list[ast.expr] = []
        """What is subscripted or formatted, which adds a key if it is a defaultdict."""
        self.repeated: set[ast.AST] = set()
        """The nodes inside comprehensions."""
        self.unbounded = statement.kind in ("import", "class")

        self._class_name, self._has_walrus, self._unpacks_late = class_name, False, False
        node = statement.node
        parts = statement.parts[:1] if again else statement.parts
        for part in syntax.walk(*parts):
            self._visit(part)
        for decorator in getattr(node, "decorator_list", ()):
            self.calls.append(ast.Call(func=decorator, args=[], keywords=[]))
        if isinstance(name := getattr(node, "name", None), str):
            self._bind(name, self.binds)
        if isinstance(node, ast.AugAssign):
            self.updates = node.target
            self.operand = node.value if isinstance(node.op, ast.BitOr) else None
            if isinstance(node.op, ast.Mod) and not isinstance(node.value, ast.Constant):
                self.reads.append(node.value)
        self.binds_early = bool(self._has_walrus or any(names for _, names in self.stores)) or (
            bool(self.binds) and (statement.kind in ("with", "case") or self._unpacks_late)
        )
        """Whether a name may be bound before the statement's last call."""
        if statement.kind == "case":
            self.may_bind += self.binds  # Captures stay bound when the guard fails.

    def _bind(self, name: str, names: list[str]) -> None:
        name = mangle(name, self._class_name)
        if name not in names:
            names.append(name)

    def _visit(self, node: ast.AST) -> None:
        if isinstance(node, ast.Name):
            self._bind(node.id, self.mentions)
            if isinstance(node.ctx, ast.Del):
                self._bind(node.id, self.may_bind)
            elif isinstance(node.ctx, ast.Store):
                if node in self.repeated:
                    self.inner_names.add(node.id)
                    if node.id not in self.may_bind:
                        self.comprehension_names.add(node.id)
                elif node.id not in self.inner_names:
                    self._bind(node.id, self.binds)
        elif isinstance(node, (ast.Subscript, ast.Attribute)):
            if not isinstance(node.ctx, ast.Load):
                self.stores.append((node, frozenset(self.binds)))
            elif isinstance(node, ast.Subscript):
                self.reads.append(node.value)
        elif isinstance(node, (ast.Tuple, ast.List)) and isinstance(node.ctx, ast.Store):
            self._unpacks_late |= bool(self.binds)  # Unpacking may call `__iter__`.
        elif isinstance(node, ast.Call):
            self.calls.append(node)
        elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mod):
            if not isinstance(node.right, (ast.Constant, ast.BinOp, ast.Tuple)):
                self.reads.append(node.right)
        elif isinstance(node, ast.NamedExpr):
            self._has_walrus = True
            self.inner_names.add(node.target.id)
            self._bind(node.target.id, self.may_bind)
        elif isinstance(node, syntax.COMPREHENSIONS):
            self.repeated.update(syntax.walk(node))
        elif isinstance(node, ast.alias) and node.name != "*":
            self._bind(node.asname or node.name.partition(".")[0], self.binds)
        elif isinstance(node, (ast.MatchAs, ast.MatchStar)) and node.name:
            self._bind(node.name, self.binds)
        elif isinstance(node, ast.MatchMapping) and node.rest:
            self._bind(node.rest, self.binds)

    def names_in_paths(self) -> set[str]:
        """The variables by which a shortcut may find a written place, a key or a callee."""
        operands = [self.operand] if self.operand else []
        targets = [target for target, _ in self.stores]
        nodes = syntax.walk(*targets, *self.calls, *self.reads, *operands)
        names = (node.id for node in nodes if isinstance(node, ast.Name))
        return {mangle(name, self._class_name) for name in names}

    @property
    def may_write(self) -> bool:
        return bool(self.stores or self.updates or self.calls or self.reads or self.unbounded)
