"""What the source says about indexes: which variables point into which list, or along a grid."""

import ast
from functools import lru_cache
from typing import NamedTuple

from tracer.replay.flow.source import Source


class Offset(NamedTuple):
    """An index such as `i - 1`."""

    name: str
    by: int


class IndexUse(NamedTuple):
    """A subscript, such as `table[i][j - 1]`. An index of any other form is None."""

    holder: str
    indexes: tuple[Offset | None, ...]


class Indexing(NamedTuple):
    """The subscripts of one function, or of a file's top level."""

    uses: list[IndexUse]
    sources: dict[str, set[str]]
    """For each variable, the names from which it is ever computed."""
    neighbours: list[tuple[str, str]]
    """Each assignment such as `low = mid + 1`, as its two names."""

    def pointers_into(self, holder: str) -> list[str]:
        """Its indexes; and their bounds, which are set beside an index that comes from them."""
        direct = [at[0].name for name, at in self.uses if name == holder and at[0]]
        bounds = [
            bound
            for bound, index in self.neighbours
            if index in direct and bound in self.sources.get(index, ())
        ]
        return list(dict.fromkeys(direct + bounds))

    def along(self, grid: str, axis: int) -> set[Offset]:
        """The flat sequences that share an axis's index: each one's name, and its offset."""
        at_axis = (at[axis] for name, at in self.uses if name == grid and len(at) == 2)
        names = {index.name for index in at_axis if index}
        flat = ((name, at[0]) for name, at in self.uses if len(at) == 1)
        return {Offset(name, index.by) for name, index in flat if index and index.name in names}


@lru_cache(maxsize=64)
def indexing_at(source: Source, line: int) -> Indexing:
    around = [each for each in source.definitions if each.lineno <= line <= (each.end_lineno or 0)]
    scope = max(around, key=lambda each: each.lineno, default=source.tree)
    found, inner = Indexing([], {}, []), set[ast.AST]()
    for node in ast.walk(scope):
        if isinstance(node, ast.Subscript) and node not in inner:
            indexes: list[ast.expr] = []
            holder: ast.expr = node
            while isinstance(holder, ast.Subscript):
                parts = holder.slice.elts if isinstance(holder.slice, ast.Tuple) else [holder.slice]
                indexes, holder = [*parts, *indexes], holder.value
                inner.add(holder)
            if indexes:
                found.uses.append(IndexUse(ast.unparse(holder), tuple(map(_offset, indexes))))
        elif isinstance(node, ast.Assign) and isinstance(target := node.targets[0], ast.Name):
            read = {each.id for each in ast.walk(node.value) if isinstance(each, ast.Name)}
            found.sources.setdefault(target.id, set()).update(read)
            if beside := _offset(node.value):
                found.neighbours.append((target.id, beside.name))
    return found


def _offset(node: ast.expr) -> Offset | None:
    match node:
        case ast.Name(name):
            return Offset(name, 0)
        case ast.BinOp(ast.Name(name), ast.Add(), ast.Constant(int(by))):
            return Offset(name, by)
        case ast.BinOp(ast.Name(name), ast.Sub(), ast.Constant(int(by))):
            return Offset(name, -by)
    return None
