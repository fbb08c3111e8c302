"""Whether code may leave a C function with a callback that writes, judged from its syntax alone.

For code that is stepped, a shortcut looks at the real callback. Code that is passed over has none.
"""

from __future__ import annotations

from tracer.recorder.child.objects import callables
from tracer.recorder.child.source import syntax
from tracer.recorder.child.source.effects import Effects
from tracer.recorder.child.source.syntax import ast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tracer.recorder.child.source.routines import Routine

_KEEPERS = frozenset(callables.KEPT_CALLBACKS) - {"defaultdict"}
"""A defaultdict's factory is judged when the defaultdict is met."""
_HARMLESS_BUILTINS = callables.words("abs bool chr dict float int len list ord set str tuple")


def may_make_unseen_writers(routine: Routine) -> bool:
    """As `map(log.append, xs)` does. `map(int, words)` and `field(default_factory=list)` do not."""
    statements = routine.block.statements.values()
    # `@property` is given a function of the script's, which raises its own events.
    cleared = {node for each in statements for node in getattr(each.node, "decorator_list", ())}
    for node in syntax.walk(*(part for each in statements for part in each.parts)):
        if isinstance(node, ast.keyword) and node.arg == "default_factory":
            if not _is_harmless(node.value, routine):
                return True
        elif isinstance(node, ast.Call) and _keeps_no_writer(node, routine):
            cleared.add(node.func)
        elif node not in cleared and _name(node, routine) in _KEEPERS | callables.UNSEEN_RUNNERS:
            return True
    return False


def _name(node: ast.AST, routine: Routine) -> str:
    """The library's own name for it, if it has been imported under another."""
    if isinstance(node, ast.Name):
        return callables.library_name(dict.get(routine.module.variables, node.id)) or node.id
    if isinstance(node, ast.alias):
        return node.name if node.asname else ""
    return getattr(node, "attr", "")


def _keeps_no_writer(call: ast.Call, routine: Routine) -> bool:
    name, arguments = _name(call.func, routine), call.args
    if name not in _KEEPERS or name == "property":  # A property keeps several.
        return False
    if any(isinstance(each, ast.Starred) for each in arguments):
        return False
    position = callables.KEPT_CALLBACKS[name]
    kept = [] if name == "iter" and len(arguments) == 1 else arguments[position : position + 1]
    keywords = [each.value for each in call.keywords]
    return all(_is_harmless(each, routine) for each in (*kept, *keywords))


def _is_harmless(callback: ast.AST, routine: Routine) -> bool:
    if isinstance(callback, ast.Name):
        return callback.id in _HARMLESS_BUILTINS and not _may_be_shadowed(callback.id, routine)
    return isinstance(callback, (ast.Lambda, ast.Constant))


def _may_be_shadowed(name: str, routine: Routine) -> bool:
    if name in (routine.places or ()) or name in routine.module.variables:
        return True
    block = routine.block
    return any(name in Effects(each, block.class_name).binds for each in block.statements.values())
