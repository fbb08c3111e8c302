"""What the source says about indexes: which variables point into which list, or along a grid."""

import ast
from functools import lru_cache
from typing import NamedTuple

from tracer.replay.flow.source import Source


class Offset(NamedTuple):
    """An index such as `i - 1`."""

    name: str
    by: int
    loop: int = 0
    """The line of the `for` around it that binds the name, if one does."""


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

    def along(self, grid: str, axis: int) -> set[tuple[str, int]]:
        """The flat sequences that share an axis's index: each one's name, and its offset."""
        at_axis = (at[axis] for name, at in self.uses if name == grid and len(at) == 2)
        counters = {(index.name, index.loop) for index in at_axis if index}
        flat = ((name, at[0]) for name, at in self.uses if len(at) == 1)
        return {(name, at.by) for name, at in flat if at and (at.name, at.loop) in counters}


@lru_cache(maxsize=64)
def indexing_at(source: Source, line: int) -> Indexing:
    scope = next(iter(source.around(line)), source.tree)
    loops = [node for node in ast.walk(scope) if isinstance(node, ast.For)]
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
                found.uses.append(
                    IndexUse(ast.unparse(holder), tuple(_index(each, loops) for each in indexes))
                )
        elif isinstance(node, ast.Assign) and isinstance(target := node.targets[0], ast.Name):
            read = {each.id for each in ast.walk(node.value) if isinstance(each, ast.Name)}
            found.sources.setdefault(target.id, set()).update(read)
            if beside := _offset(node.value):
                found.neighbours.append((target.id, beside.name))
    return found


def _index(node: ast.expr, loops: list[ast.For]) -> Offset | None:
    if not (offset := _offset(node)):
        return None
    around = (each for each in loops if each.lineno <= node.lineno <= (each.end_lineno or 0))
    binding = (
        loop.lineno
        for loop in around
        if any(getattr(each, "id", "") == offset.name for each in ast.walk(loop.target))
    )
    return offset._replace(loop=max(binding, default=0))


def _offset(node: ast.expr) -> Offset | None:
    match node:
        case ast.Name(name):
            return Offset(name, 0)
        case ast.BinOp(ast.Name(name), ast.Add(), ast.Constant(int(by))):
            return Offset(name, by)
        case ast.BinOp(ast.Name(name), ast.Sub(), ast.Constant(int(by))):
            return Offset(name, -by)
    return None
