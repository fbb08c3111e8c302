"""Compiling a statement's plan into lines of Python that record its writes in constant time.

The lines raise one of `SHORTCUT_ERRORS` whenever they are unsure, and the step then compares
everything. They run in this order: checks on callbacks, reads that add keys, then the paths to all
written places (before any write moves them), and last the writes.
"""

from __future__ import annotations

from tracer.recorder.child.objects import callables, classes
from tracer.recorder.child.objects.entries import UNKNOWN
from tracer.recorder.child.shortcuts.paths import NoPath, PathWriter
from tracer.recorder.child.source import syntax
from tracer.recorder.child.source.points import Shortcut
from tracer.recorder.child.source.syntax import ast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tracer.recorder.child.objects.conditions import Conditions
    from tracer.recorder.child.shortcuts.paths import Assumption
    from tracer.recorder.child.source.calls import RunningCall
    from tracer.recorder.child.source.points import Point

_KEYED_METHODS = ("pop", "insert", "add", "remove", "discard", "move_to_end")
_OUTPUT_KEYWORDS = (None, "out", "overwrite_input")


class PlannedWrite:
    """One place that a statement may write, as code for its container and for its key.

    `record` is the line that logs it, with `{0}` and `{1}` for those two. `through` says which
    paths the write could move: those through an item (`[]`), that attribute, or any one (`*`).
    """

    def __init__(self, container: str, key: str, record: str, through: str) -> None:
        self.container, self.key, self.record, self.through = container, key, record, through
        self.is_plain_store = False


class UnknownCallee:
    """A callee that is known only at run time: code for it and for its first argument."""

    def __init__(self, code: str, first_argument: str, arguments: int) -> None:
        self.code, self.first_argument, self.arguments = code, first_argument, arguments


class Planner:
    """Works out one statement's shortcut, from its syntax and the run's conditions."""

    def __init__(
        self, point: Point, call: RunningCall, conditions: Conditions, assumptions: list[Assumption]
    ) -> None:
        self._effects, self._routine, self._conditions = point.effects, point.routine, conditions
        self._statement = point.statement
        self._paths = PathWriter(point, call, assumptions)
        self._callbacks: list[str] = []
        self._growth: list[str] = []
        """Lines that record added keys, which paths may then pass through."""
        self._writes: list[PlannedWrite] = []
        self._callees: list[UnknownCallee] = []
        self._reads_any_key = self._calls_in_target = False
        self._falls_back = point.effects.unbounded

    def shortcut(self) -> Shortcut:
        self._plan()
        if len(self._writes) > 1:  # Again, noting what each path passes through.
            self._paths.hops = []
            self._callbacks, self._growth, self._writes, self._callees = [], [], [], []
            self._plan()
        lines = self._callbacks + (["raise NoShortcut"] if self._falls_back else self._body())
        has_checks = self._falls_back or self._callbacks or self._growth
        writes_early = bool(lines and (has_checks or not self._only_stores_at_end()))
        return Shortcut(lines, self._paths.constants, writes_early)

    def _plan(self) -> None:
        effects = self._effects
        for node in effects.calls:
            self._plan_callbacks(node)
        try:
            for node in reversed(effects.calls):
                self._plan_call(node)
            if isinstance(effects.updates, ast.Name):
                operand = self._paths.keys(effects.operand) if effects.operand else None
                record = (
                    "if type({0}) is not int and type({0}) is not float: updated({0}, alone, {1})"
                )
                self._writes.append(
                    PlannedWrite(
                        self._paths.code(effects.updates), operand or "UNKNOWN", record, "[]"
                    )
                )
            for target, bound_earlier in effects.stores:
                self._paths.bound_earlier = bound_earlier
                self._plan_store(target)
        except NoPath:
            self._falls_back = True
        self._paths.bound_earlier = frozenset()
        if len(self._callees) == 1 and not self._writes and not effects.repeated:
            # It may turn out to be `heappush` or `items.append`, and the only write.
            callee = self._callees.pop()
            record = f"called({{0}}, {{1}}, {callee.arguments})"
            self._writes.append(PlannedWrite(callee.code, callee.first_argument, record, "[]"))
        self._growth += [f"harmless({each.code}, {each.arguments})" for each in self._callees]
        if self._conditions.has_defaultdict:
            self._plan_reads()

    def _plan_reads(self) -> None:
        hops, self._paths.hops = self._paths.hops, None
        # Shorter paths first: `outer[a][b]` can be followed only once `outer[a]` is recorded.
        nodes = sorted(self._effects.reads, key=lambda node: sum(1 for _ in syntax.walk(node)))
        movable, self._paths.movable = self._paths.movable, False
        reads = list(map(self._paths.optional, nodes))
        is_unsure = self._effects.binds_early or (self._paths.movable and self._acts_midway())
        self._paths.movable = movable
        self._paths.hops = hops
        if self._reads_any_key or None in reads or (reads and is_unsure):
            self._growth.insert(0, "read_any()")
        elif reads:
            lines = ["if not read_all_if_few():"]
            for code in reads:
                lines += [
                    f"    try: read({code})",
                    "    except NotThere: pass",
                    "    except SHORTCUT_ERRORS: read_any()",
                ]
            self._growth[:0] = lines

    def _acts_midway(self) -> bool:
        """Whether anything may be changed before the statement has made its last read."""
        node = self._statement.node
        last_call = node.value if isinstance(node, ast.Expr) else None
        callees = (
            self._paths.resolve(each.func) for each in self._effects.calls if each is not last_call
        )
        return len(self._effects.stores) > 1 or not all(
            type(callee) is classes.BuiltinFunctionType and callables.is_harmless(callee, 0)
            for callee in callees
        )

    def _plan_store(self, target: ast.Subscript | ast.Attribute) -> None:
        paths = self._paths
        container, deletes = paths.code(target.value), isinstance(target.ctx, ast.Del)
        if isinstance(target, ast.Attribute):
            name = paths.mangle(target.attr)
            record = f"shortcut_entries[id({{0}})].stored_attribute({name!r})"
            write = PlannedWrite(container, "None", record, name)
        else:
            key = paths.optional(target.slice, as_index=True)
            record = f"shortcut_entries[id({{0}})].{'deleted' if deletes else 'stored'}({{1}})"
            if key is None and not deletes and self._may_be_returned(target.slice):
                record = "(stored_somewhere({0}, call) if alone else touched_or_fail({0}))"
            write = PlannedWrite(container, key or "UNKNOWN", record, "[]")
            if isinstance(target.value, ast.Subscript) and self._is_array(target.value.value):
                outer = paths.optional(target.value.slice, as_index=True) or "UNKNOWN"
                write = PlannedWrite(
                    paths.code(target.value.value),
                    f"({outer}, {write.key})",
                    "stored_within({0}, {1})",
                    "[]",
                )
        if target is self._effects.updates:
            write.record = f"if type(new := {write.record}) is not int: updated(new, alone)"
        elif target in self._effects.repeated:
            write.record = "touched_or_fail({0})"
        else:
            write.is_plain_store = not deletes and not isinstance(
                getattr(target, "slice", None), ast.Slice
            )
            # In `rows[0][pick()] = 1`, the call comes after `rows[0]` is found, and may replace it.
            self._calls_in_target |= not paths.is_fixed(target.value) and any(
                isinstance(node, ast.Call) and not paths.optional(node)
                for node in syntax.walk(target)
            )
        self._writes.append(write)

    def _may_be_returned(self, key: ast.expr) -> bool:
        """Whether a key is likely what one of the script's functions returns, and so no slice."""
        if not isinstance(key, ast.Call):
            return False
        callee = self._paths.resolve(key.func)
        return callee is UNKNOWN or self._routine.is_scripts(callee)

    def _is_array(self, node: ast.AST) -> bool:
        return classes.full_name(type(self._paths.current_value(node))) == "numpy.ndarray"

    def _plan_call(self, node: ast.Call) -> None:
        paths, function = self._paths, node.func
        starred = any(isinstance(argument, ast.Starred) for argument in node.args)
        keywords = {keyword.arg for keyword in node.keywords}
        has_output = starred or not keywords.isdisjoint(_OUTPUT_KEYWORDS)
        arguments = callables.ANY_NUMBER if has_output else len(node.args)
        callee = paths.resolve(function)
        self._falls_back |= callee is print and "write" in self._conditions.suspect_names
        if callee is not UNKNOWN:
            name = callables.library_name(callee) or getattr(function, "attr", "")
            self._reads_any_key |= name in callables.KEY_READERS
            if name in callables.UNSEEN_RUNNERS and not self._routine.is_scripts(callee):
                self._conditions.set("has_unseen_writers")
            if callables.writes_first_argument(callee) and node.args:
                through = "*" if name.endswith("attr") else "[]"
                self._add_call(
                    node, node.args[0], "UNKNOWN", f"shortcut_entries[id({{0}})].given_to({name!r})"
                )
                self._writes[-1].through = through
            elif not callables.is_harmless(callee, arguments):
                raise NoPath
        elif isinstance(function, ast.Attribute):
            self._plan_method(node, function, arguments)
        elif not isinstance(function, ast.Lambda):
            self._callees.append(
                UnknownCallee(paths.code(function), self._first_argument(node), arguments)
            )

    def _plan_method(self, node: ast.Call, function: ast.Attribute, arguments: int) -> None:
        name = self._paths.mangle(function.attr)
        self._reads_any_key |= name in callables.KEY_READERS
        if self._is_harmless_method(function, arguments):
            return
        if name == "setdefault" and node not in self._effects.repeated:
            hops, self._paths.hops = self._paths.hops, None
            self._growth.append(f"grown({self._paths.code(function.value)})")
            self._paths.hops = hops
            return
        record = f"method({{0}}, {name!r}, {{1}}, {arguments})"
        if (
            isinstance(function.value, ast.Call)
            and self._paths.resolve(function.value.func) is super
        ):
            record = "touched_or_fail({0})"  # The receiver's own method is not the one that runs.
        self._add_call(node, function.value, self._key_of(node, name), record)
        if name in ("__setattr__", "__delattr__", "__init__"):
            self._writes[-1].through = "*"

    def _key_of(self, node: ast.Call, method: str) -> str:
        """Code for what a method's entry needs to know, to find the place that it wrote."""
        if method == "update" and len(node.args) == 1 and not node.keywords:
            return self._paths.keys(node.args[0]) or "UNKNOWN"
        if method == "add" and self._is_script_call(node.args):
            callee = self._paths.resolve(node.args[0].func)  # type: ignore[attr-defined]
            return f"returned(call, {self._paths.constant(callee.__code__)})"
        assigned = getattr(self._statement.node, "value", None) is node and self._effects.binds
        if method == "pop" and not node.args and assigned and self._is_set(node.func):
            # A guess, which the set's entry checks. A list must not take it for an index.
            receiver = self._paths.code(node.func.value)  # type: ignore[attr-defined]
            return f"call.read({assigned[0]!r}) if type({receiver}) is set else None"
        return self._first_argument(node) if method in _KEYED_METHODS else "UNKNOWN"

    def _is_set(self, method: ast.expr) -> bool:
        return (
            isinstance(method, ast.Attribute)
            and type(self._paths.current_value(method.value)) is set
        )

    def _is_script_call(self, arguments: list[ast.expr]) -> bool:
        """Whether the only argument is what one of the script's functions has just returned."""
        if len(arguments) != 1 or not isinstance(node := arguments[0], ast.Call):
            return False
        callee = self._paths.resolve(node.func)
        own = type(callee) is classes.FunctionType and self._routine.is_scripts(callee)
        return own and node not in self._effects.repeated

    def _add_call(self, node: ast.Call, container: ast.AST, key: str, record: str) -> None:
        if node in self._effects.repeated:
            key, record = "UNKNOWN", f"touched({{0}}); {record}"
        self._writes.append(PlannedWrite(self._paths.code(container), key, record, "[]"))

    def _first_argument(self, node: ast.Call) -> str:
        if not node.args:
            return "UNKNOWN" if node.keywords else "None"
        return self._paths.optional(node.args[0]) or "UNKNOWN"

    def _is_harmless_method(self, method: ast.Attribute, arguments: int) -> bool:
        """True if no object met so far has an attribute of this name that writes unannounced."""
        name = self._paths.mangle(method.attr)
        if name in self._conditions.suspect_names:
            return False
        return callables.method_is_harmless(name, arguments) or (
            name in self._routine.source.method_names
            and not callables.method_may_write(name)
            and not self._may_be_made_by_a_library(method.value)
            and self._conditions.trust_method_name(name)
        )

    def _may_be_made_by_a_library(self, receiver: ast.expr) -> bool:
        """As in `BytesIO(data).readinto1(block)`: no variable holds it, so it is never met."""
        if not isinstance(receiver, ast.Call):
            return False
        maker = self._paths.resolve(receiver.func)
        if maker is UNKNOWN:
            return getattr(receiver.func, "attr", "") not in self._routine.source.method_names
        return maker is not super and not self._routine.is_scripts(maker)

    def _plan_callbacks(self, node: ast.Call) -> None:
        callee = self._paths.resolve(node.func)
        if callee is not UNKNOWN and self._routine.is_scripts(callee):
            return
        name = callables.library_name(callee) or getattr(node.func, "attr", "")
        position = callables.CALLBACK_POSITIONS.get(name)
        if callee is UNKNOWN and name in callables.SUBSTITUTIONS:
            position = 0
        is_kept = name in callables.KEPT_CALLBACKS
        arguments = {"map": len(node.args) - 1, "starmap": callables.ANY_NUMBER}.get(name, 2)
        unknown = f"callback(UNKNOWN, {is_kept})"
        if position is not None and not (name == "iter" and len(node.args) == 1):
            if any(isinstance(each, ast.Starred) for each in node.args[: position + 1]):
                self._callbacks.append(unknown)
            elif any(isinstance(each, ast.Starred) for each in node.args):
                arguments = callables.ANY_NUMBER
            # A property keeps up to three functions.
            for argument in node.args[position : position + (3 if name == "property" else 1)]:
                self._plan_callback(
                    argument, is_kept, callables.ANY_NUMBER if name == "partial" else arguments
                )
        for keyword in node.keywords:
            if keyword.arg in callables.CALLBACK_KEYWORDS:
                self._plan_callback(keyword.value, is_kept or keyword.arg == "default_factory", 1)
            elif keyword.arg is None and name in callables.CALLBACK_USERS:
                self._callbacks.append(unknown)

    def _plan_callback(self, node: ast.AST, lazy: bool, arguments: int) -> None:
        paths = self._paths
        if isinstance(node, (ast.Lambda, ast.Constant, ast.BinOp, ast.JoinedStr)):
            return
        known = paths.resolve(node.func if isinstance(node, ast.Call) else node)
        if known is not UNKNOWN:
            if isinstance(node, ast.Call):  # Such as `itemgetter(0)`, whose own call is checked.
                harmless = callables.library_name(known) in callables.FUNCTION_MAKERS
            else:
                harmless = callables.is_harmless_anywhere(known, arguments)
        else:
            harmless = isinstance(node, ast.Attribute) and self._is_harmless_method(node, arguments)
        name = callables.library_name(known) or getattr(node, "attr", "")
        reads_keys = name in callables.KEY_READERS
        self._reads_any_key |= reads_keys
        if harmless and not (lazy and reads_keys and self._conditions.has_defaultdict):
            return
        hops, paths.hops = paths.hops, None
        self._callbacks += [
            f"try: callee = {paths.optional(node) or 'UNKNOWN'}",
            "except SHORTCUT_ERRORS: callee = UNKNOWN",
            f"callback(callee, {lazy})",
        ]
        paths.hops = hops

    def _body(self) -> list[str]:
        writes, hops = self._writes, self._paths.hops or []
        self._paths.constants["alone"] = len(writes) == 1
        lines = [f"{hop} = None" for hop, _ in hops]
        places = []
        for index, write in enumerate(writes):
            container, key = f"place{index}", f"key{index}"
            lines += [
                f"try: {container} = {write.container}",
                f"except NotThere: {container} = None",
            ]
            if write.key in ("None", "UNKNOWN"):
                key = write.key
            else:
                lines += [f"try: {key} = {write.key}", f"except SHORTCUT_ERRORS: {key} = UNKNOWN"]
            places.append((container, key))
        if self._paths.movable and writes and not self._only_stores_at_end():
            listed = "".join(f"{container}, {key}, " for container, key in places)
            check = f"confirm_unmoved(call, ({listed}), finished)"
            lines.append(f"if not finished or call.earlier_places: {check}")
        for index, (write, (container, key)) in enumerate(zip(writes, places, strict=True)):
            for hop, through in hops:
                if through == write.through or (write.through == "*" and through != "[]"):
                    lines.append(f"if {hop} is {container} is not None: raise NoShortcut")
            for earlier, (other, other_key) in zip(writes[:index], places, strict=False):
                if not (write.is_plain_store and earlier.is_plain_store):
                    lines.append(f"if {other} is {container}: touched({container})")
                elif write.through == "[]":
                    is_dict = f"type({container}) is not list and {other} is {container}"
                    lines.append(f"if {is_dict}: stored_twice({container}, {other_key}, {key})")
        for write, (container, key) in zip(writes, places, strict=True):
            lines += [f"if {container} is not None:", f"    {write.record.format(container, key)}"]
        if self._only_stores_at_end() and self._growth:
            lines = ["if finished:", *(f"    {line}" for line in lines)]
        return self._growth + lines

    def _only_stores_at_end(self) -> bool:
        return (
            len(self._writes) == 1 and self._writes[0].is_plain_store and not self._calls_in_target
        )
