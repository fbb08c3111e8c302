"""What a script defines and mentions, read from its syntax. Nothing is run."""

import ast
from collections.abc import Iterator

from tracer.replay.flow.syntax import Definition

_BINDS_UNSEEN = {"globals", "vars", "locals", "exec", "setattr"}


def defined_names(tree: ast.AST) -> Iterator[str]:
    """Every function and class, with the names of those around it: `Stack.push`."""
    pending = [(tree, "")]
    for node, prefix in pending:
        if isinstance(node, Definition):
            yield prefix + node.name
            prefix += f"{node.name}."
        pending += [(child, prefix) for child in ast.iter_child_nodes(node)]


def global_names(tree: ast.Module) -> set[str]:
    """Those that the top level may bind by name, or a function with `global`."""
    found = {name for node in ast.walk(tree) if isinstance(node, ast.Global) for name in node.names}
    pending: list[ast.AST] = [tree]
    for node in pending:
        found.update(_bound_by(node))
        if not isinstance(node, Definition):
            pending += ast.iter_child_nodes(node)
    return found


def _bound_by(node: ast.AST) -> list[str]:
    if isinstance(node, ast.Name):
        return [node.id] if isinstance(node.ctx, ast.Store) else []
    if isinstance(node, ast.alias):
        return [node.asname or node.name.partition(".")[0]]
    if isinstance(node, ast.arg):
        return [node.arg]
    # Definitions, `except ... as` and patterns.
    names = (getattr(node, field, None) for field in ("name", "rest"))
    return [name for name in names if isinstance(name, str)]


def may_bind_other_names(tree: ast.Module) -> bool:
    return any(
        (isinstance(node, ast.alias) and node.name == "*")
        or (isinstance(node, ast.Name) and node.id in _BINDS_UNSEEN)
        for node in ast.walk(tree)
    )


def free_names(tree: ast.Module) -> list[str]:
    """Those that it reads and nowhere binds."""
    bound = {name for node in ast.walk(tree) for name in _bound_by(node)}
    read = (node.id for node in ast.walk(tree) if isinstance(node, ast.Name))
    return [name for name in dict.fromkeys(read) if name not in bound]


def imported_packages(tree: ast.Module) -> set[str]:
    """The first name of each import; that of a relative one is empty."""
    found: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            found.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            found.add("" if node.level else node.module or "")
    return {name.partition(".")[0] for name in found}
