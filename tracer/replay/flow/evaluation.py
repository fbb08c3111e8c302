"""What the parts of a statement came to at one step, as far as the trace makes that certain.

Nothing of the script's is run. Values are looked up, and only plain numbers and strings are
computed with, to find an index or to tell whether `and` went on.
"""

import ast
import operator
from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from tracer.replay.changes.elements import compare
from tracer.replay.changes.intervals import Interval
from tracer.replay.flow.calls import stints_between
from tracer.replay.flow.run import Run
from tracer.replay.values.containers import Container
from tracer.replay.values.leaves import Described, Number, String
from tracer.replay.values.scopes import is_code, named_variables, returned
from tracer.replay.values.value import Value
from tracer.trace.records import RETURN

_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv, ast.Mod: operator.mod, ast.USub: operator.neg,
    ast.Eq: operator.eq, ast.NotEq: operator.ne, ast.Lt: operator.lt, ast.LtE: operator.le,
    ast.Gt: operator.gt, ast.GtE: operator.ge,
}  # fmt: skip
_HARMLESS_BUILTINS = frozenset(
    ["abs", "bin", "bool", "chr", "divmod", "float", "hex", "int", "isinstance", "len", "max",
     "min", "ord", "pow", "print", "range", "round", "str"]
)  # fmt: skip
"""They change nothing, unless they call the script's code, whose steps then show it."""
_PLAIN_CLASSES = frozenset("list tuple deque dict defaultdict Counter OrderedDict array".split())
_ATTRIBUTE_HOOKS = ("__getattribute__", "__get__")
_MOST_SEARCHED_KEYS = 5000
OWN_SCOPE = (ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


class Unknown(Exception):
    """The trace does not say."""


class Access(NamedTuple):
    """One subscript of a statement. The holder is as it was when the statement began."""

    name: str
    """The holder's, such as `self.items`; empty if it is an item itself."""
    holder: Value
    key: Hashable
    is_read: bool
    is_computed: bool
    """False if the key is written out, as in `point[0]`."""


class Evaluation:
    """`tree` is the statement of the step, or its condition."""

    def __init__(self, run: Run, step: int, tree: ast.AST) -> None:
        history, stint = run.history, run.history.stint(step)
        self._run, self._step, self._call, self.tree = run, step, stint.call, tree
        self._start = max(history.previous_own_step(stint.call, step) or 0, stint.first - 1)
        """The state that the statement began in is that after this step."""
        self._callees = stints_between(stint, self._start + 1, step)
        self._event, self._statement = history.action(step).event, history.statement(step)
        self._source = run.source(self._statement)

    def reached(self, node: ast.AST) -> Iterator[ast.AST]:
        """The parts directly inside one that was evaluated, which were surely evaluated too."""
        if isinstance(node, ast.BoolOp):
            goes_on = isinstance(node.op, ast.And)
            went_through = node is self.tree and self._event == str(goes_on).lower()
            for operand in node.values:
                yield operand
                if not went_through and self.truth(operand) is not goes_on:
                    return
        elif isinstance(node, ast.IfExp):
            yield node.test
            if (truth := self.truth(node.test)) is not None:
                yield node.body if truth else node.orelse
        elif isinstance(node, ast.Compare):
            sides = [node.left, *node.comparators]
            went_through = node is self.tree and self._event == "true"
            yield from sides[:2]
            for at in range(2, len(sides)):
                link = ast.Compare(sides[at - 2], [node.ops[at - 2]], [sides[at - 1]])
                if not went_through and not self.truth(link):
                    return
                yield sides[at]
        elif isinstance(node, ast.Assert):
            yield node.test
        elif not isinstance(node, (*OWN_SCOPE, ast.JoinedStr)):
            yield from ast.iter_child_nodes(node)

    def value(self, node: ast.AST) -> Value | None:
        """Of a name, an attribute, an item, `len`, or a call of one of the script's functions."""
        if isinstance(node, ast.Call):
            return self._length(node) or self._results.get(node)
        found = self._looked_up(node, self._start)
        if found is None or is_code(found):
            return None
        # It may have been read at any moment of the statement, so it must hold throughout.
        return found if self._is_steady(node, found) else None

    def accesses(self) -> list[Access]:
        """Those that surely happened. None are given if anything could change between them."""
        if self._callees or self._may_write_unseen or self._event == "raise":
            return []
        nodes = [self.tree]
        for node in nodes:
            nodes += self.reached(node)
        subscripts = (node for node in nodes if isinstance(node, ast.Subscript))
        return list(filter(None, map(self._access, subscripts)))

    def _access(self, node: ast.Subscript) -> Access | None:
        holder, is_read = self._looked_up(node.value, self._start), isinstance(node.ctx, ast.Load)
        if not (
            isinstance(holder, Container) and _is_plain(holder) and self.has_independent_targets
        ):
            return None
        try:
            key = self._computed(node.slice)
        except Unknown:
            return None
        is_item = any(isinstance(each, ast.Subscript) for each in ast.walk(node.value))
        is_computed = any(isinstance(each, ast.Name) for each in ast.walk(node.slice))
        return Access("" if is_item else ast.unparse(node.value), holder, key, is_read, is_computed)

    @cached_property
    def has_independent_targets(self) -> bool:
        """False for `i, xs[i] = ...`: an index is worked out after earlier targets are assigned."""
        if not isinstance(self.tree, ast.Assign | ast.Delete):
            return True
        nodes = [node for target in self.tree.targets for node in ast.walk(target)]
        stores = [n for n in nodes if isinstance(getattr(n, "ctx", None), ast.Store | ast.Del)]
        bound = {node.id for node in stores if isinstance(node, ast.Name)}
        read = (n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load))
        indexes = (
            each for n in nodes if isinstance(n, ast.Subscript) for each in ast.walk(n.slice)
        )
        reads_data = any(isinstance(n, ast.Subscript | ast.Attribute | ast.Call) for n in indexes)
        return len(stores) == 1 or (bound.isdisjoint(read) and not reads_data)

    def index(self, node: ast.AST) -> int | None:
        """What some arithmetic on integers came to."""
        with suppress(Unknown):
            index = self._computed(node)
            return index if type(index) is int and index.bit_length() < 64 else None
        return None

    def truth(self, node: ast.AST) -> bool | None:
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            truth = self.truth(node.operand)
            return None if truth is None else not truth
        if isinstance(node, ast.BoolOp):
            return self.truth([*self.reached(node)][-1]) if self._is_decided(node) else None
        value = None if isinstance(node, ast.Call) else self.value(node)
        if isinstance(value, Container) and value.type.name in _PLAIN_CLASSES - {"array"}:
            return value.size > 0
        try:
            return bool(self._computed(node))
        except Unknown:
            return None

    def _is_decided(self, node: ast.BoolOp) -> bool:
        *_, last = self.reached(node)
        return last is node.values[-1] or self.truth(last) is isinstance(node.op, ast.Or)

    def _computed(self, node: ast.AST) -> Any:
        """A number, a string, None, or a tuple of those."""
        try:
            if isinstance(node, ast.Constant):
                return node.value
            if isinstance(node, ast.Tuple):
                return tuple(map(self._computed, node.elts))
            if isinstance(node, ast.UnaryOp):
                return _OPERATORS[type(node.op)](self._computed(node.operand))
            if isinstance(node, ast.BinOp):
                sides = self._computed(node.left), self._computed(node.right)
                return _OPERATORS[type(node.op)](*map(operator.index, sides))
            if isinstance(node, ast.Compare) and len(node.ops) == 1:
                return self._compared(node.left, node.ops[0], node.comparators[0])
            value = self._length(node) if isinstance(node, ast.Call) else self.value(node)
            is_plain = isinstance(value, String) or (isinstance(value, Number) and value.is_builtin)
            if value and (is_plain or (value.kind == "sequence" and value.identity is None)):
                return value.sort_key()
        except (LookupError, TypeError, ValueError, SyntaxError, ArithmeticError):
            pass
        raise Unknown

    def _compared(self, left: ast.expr, sign: ast.cmpop, right: ast.expr) -> bool:
        if isinstance(sign, ast.Is | ast.IsNot) and getattr(right, "value", 0) is None:
            if (value := self.value(left)) is None:
                raise Unknown
            return (value.kind == "number" and value.data is None) == isinstance(sign, ast.Is)
        return bool(_OPERATORS[type(sign)](self._computed(left), self._computed(right)))

    def _looked_up(self, node: ast.AST, step: int) -> Value | None:
        if isinstance(node, ast.Name):
            if node.id in self._run.settings.hide or node.id in self._assigned_midway:
                return None
            return named_variables(self._run.history, self._call, [node.id], step).get(node.id)
        if not isinstance(node, ast.Attribute | ast.Subscript):
            return None
        holder = self._looked_up(node.value, step)
        if isinstance(node, ast.Attribute):
            is_intercepted = not self._callee_names.isdisjoint((node.attr, *_ATTRIBUTE_HOOKS))
            if is_intercepted or not isinstance(holder, Container):
                return None
            return holder.field(self._mangled(node.attr))
        if holder is None or (isinstance(holder, Container) and not _is_plain(holder)):
            return None
        try:
            key: Hashable = self._computed(node.slice)
        except Unknown:
            return None
        return holder.item(key)

    def _mangled(self, attribute: str) -> str:
        """Within a class, Python puts the class's name before a private one."""
        if not attribute.startswith("__") or attribute.endswith("__"):
            return attribute
        around = self._source.around(self._statement.line)
        owner = next((each.name for each in around if isinstance(each, ast.ClassDef)), "")
        return f"_{owner.lstrip('_')}{attribute}" if owner else attribute

    def _is_steady(self, node: ast.AST, value: Value) -> bool:
        """Whether nothing that the statement called can have changed it."""
        history = self._run.history
        # Reading a missing key of a defaultdict writes to it.
        writes_on_reading = isinstance(value, Container) and value.type.base == "defaultdict"
        last = self._step if self._may_write_unseen or writes_on_reading else self._step - 1
        if last == self._start:
            return True
        part = node
        while isinstance(part, ast.Attribute | ast.Subscript):
            part = part.value
            holder = self._looked_up(part, self._start)
            if isinstance(holder, Container) and holder.is_edited_by(last):
                return False
        if isinstance(part, ast.Name) and self._is_rebound_midway(part.id):
            return False
        if not isinstance(value, Container):
            return True
        interval = Interval(history, self._start, last)
        return not value.is_edited_by(last) and compare(interval, value, value.at(last)) == "same"

    def _is_rebound_midway(self, name: str) -> bool:
        """A step's own bindings come after all its reading, but those of unstepped code may not."""
        history = self._run.history
        # What an inner function does to a `nonlocal` reaches this call only at its step.
        is_shared = bool(self._callees) and name in self._source.nonlocals
        last = self._step if is_shared or self._calls_unstepped_code else self._step - 1
        every = (history.bindings(scope).get(name, []) for scope in history.scopes(self._call))
        return any(bisect_right(steps, self._start) < bisect_right(steps, last) for steps in every)

    @cached_property
    def _calls_unstepped_code(self) -> bool:
        """`exec`, or one of the script's own functions that was skipped."""
        called = {_called_name(node) for node in ast.walk(self.tree) if isinstance(node, ast.Call)}
        own = (each.name for source in self._run.sources for each in source.definitions)
        return not (called - self._callee_names).isdisjoint(("exec", "eval", *own))

    @cached_property
    def _assigned_midway(self) -> set[str]:
        return {node.target.id for node in ast.walk(self.tree) if isinstance(node, ast.NamedExpr)}

    @cached_property
    def _may_write_unseen(self) -> bool:
        """Whether it calls anything that may write with no step of its own."""
        calls = (node for node in ast.walk(self.tree) if isinstance(node, ast.Call))
        return not all(map(self._is_harmless, calls))

    @cached_property
    def _callee_names(self) -> set[str]:
        return {_own_name(callee.call.function.name) for callee in self._callees}

    def _is_harmless(self, call: ast.Call) -> bool:
        name = getattr(call.func, "id", "")
        is_shadowed = named_variables(self._run.history, self._call, [name], self._start)
        return name in _HARMLESS_BUILTINS and not (is_shadowed or call.keywords)

    def _length(self, call: ast.Call) -> Value | None:
        if getattr(call.func, "id", "") != "len" or len(call.args) != 1:
            return None
        value = self.value(call.args[0]) if self._is_harmless(call) else None
        if isinstance(value, Container):
            is_sized = value.type.name in (*_PLAIN_CLASSES, "set", "frozenset")
            return (
                Number((*value.type.shape, value.size)[0])
                if is_sized and value.kind != "large"
                else None
            )
        return Number(value.size) if value and value.kind in ("text", "sequence") else None

    @cached_property
    def _results(self) -> dict[ast.AST, Value]:
        """A function's calls pair with its names in the statement, if there are as many of each."""
        written: dict[str, list[ast.Call]] = {}
        for node in self._in_order(self.tree):
            if isinstance(node, ast.Call):
                written.setdefault(_called_name(node), []).append(node)
        every = [_called_name(node) for node in ast.walk(self.tree) if isinstance(node, ast.Call)]
        results: dict[ast.AST, Value] = {}
        for name, nodes in written.items():
            made = [each for each in self._callees if _own_name(each.call.function.name) == name]
            are_functions = all(each.call.function.kind == "function" for each in made)
            are_as_named = all(map(self._is_as_named, nodes))
            if are_functions and are_as_named and len(made) == len(nodes) == every.count(name):
                pairs = zip(nodes, made, strict=True)
                history = self._run.history
                results |= {
                    node: returned(history, each) for node, each in pairs if each.exit == RETURN
                }
        return results

    def _is_as_named(self, call: ast.Call) -> bool:
        """False if the name may stand for a function that was defined under another."""
        value = self._looked_up(call.func, self._start)
        if value is None:  # A method, or a module's function.
            return isinstance(call.func, ast.Attribute)
        return isinstance(value, Described) and _own_name(value.function_name) == _called_name(call)

    def _in_order(self, node: ast.AST) -> Iterator[ast.AST]:
        """As Python evaluates them: a value before its targets, and a dict's pairs in turn."""
        parts = list(ast.iter_child_nodes(node))
        if isinstance(node, ast.Assign):
            parts = [node.value, *node.targets]
        elif isinstance(node, ast.IfExp):
            parts = [node.test, node.body, node.orelse]
        elif isinstance(node, ast.Dict):
            pairs = zip(node.keys, node.values, strict=True)
            parts = [each for pair in pairs for each in pair if each]
        for part in () if isinstance(node, OWN_SCOPE) else parts:
            yield from self._in_order(part)
        yield node


def _is_plain(holder: Container) -> bool:
    """Whether a subscript gives just what it holds, and the search for a key is short."""
    is_small = holder.kind != "mapping" or holder.size <= _MOST_SEARCHED_KEYS
    return holder.type.name in _PLAIN_CLASSES and is_small


def _own_name(function: str) -> str:
    return function.rpartition(".")[2]


def _called_name(call: ast.Call) -> str:
    return str(getattr(call.func, "id", "") or getattr(call.func, "attr", ""))
