"""Which steps lie between two statements that were seen to start."""

from __future__ import annotations

from tracer.recorder.child.source import syntax
from tracer.recorder.child.source.statements import TESTS, constant_truth
from tracer.recorder.child.source.syntax import ast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from tracer.recorder.child.source.statements import Block, ParsedStatement


class Route:
    """The inferred statements passed on the way, and the one arrived at: None for the exit."""

    def __init__(self, inferred: list[ParsedStatement], arrival: ParsedStatement | None) -> None:
        self.inferred, self.arrival = inferred, arrival


def between(
    block: Block,
    done: ParsedStatement,
    following: ParsedStatement | None,
    known: bool | None = None,
) -> tuple[str, list[ParsedStatement]]:
    """Return how `done` went, given what came next, and the inferred statements after it."""
    if done.kind not in TESTS:
        route = _route(block, _onward(block, done))
        return "run", route.inferred if route.arrival is following else []
    known = constant_truth(done.node) if known is None else known
    if_true, if_false = _ways(block, done)
    if if_true.arrival is following and known is not False:
        if if_false.arrival is following and not known:  # As after `if ready: pass`.
            return "run", [each for each in if_true.inferred if each in if_false.inferred]
        return "true", if_true.inferred
    if following and done.holds(following):
        return "true", []
    return "false", if_false.inferred if if_false.arrival is following else []


def _ways(block: Block, test: ParsedStatement) -> tuple[Route, Route]:
    node: Any = test.node
    return _route(block, node.body[0]), _route(block, _otherwise(block, node))


def hides_its_way(block: Block, test: ParsedStatement) -> bool:
    """Whether the same statement is seen next either way, as after `for first in items: break`."""
    if_true, if_false = _ways(block, test)
    return if_true.arrival is if_false.arrival


def opening(block: Block) -> list[ParsedStatement]:
    """The inferred statements that a call runs before any that is seen."""
    body = block.node.body
    return _route(block, body[0]).inferred if isinstance(body, list) and body else []


def first_seen(block: Block) -> ParsedStatement | None:
    body = block.node.body
    if not isinstance(body, list):
        return block.statements[block.node]
    return _route(block, body[0]).arrival if body else None


def repeats(block: Block, statement: ParsedStatement) -> bool:
    """Whether a statement can follow itself with no other seen in between."""
    node: Any = statement.node
    if spins(block, statement):
        return True
    onward = node.body[0] if isinstance(node, syntax.LOOPS) else _onward(block, statement)
    return _route(block, onward).arrival is statement


def spins(block: Block, statement: ParsedStatement) -> bool:
    """Whether this is `while True: pass`, in which nothing else would ever be seen."""
    if statement.kind != "while" or not constant_truth(statement.node):
        return False
    route = _route(block, statement.node.body[0])  # type: ignore[attr-defined]
    return route.arrival is statement or (statement in route.inferred and route.arrival is None)


def _route(block: Block, node: Any) -> Route:
    inferred: list[ParsedStatement] = []
    visited = set()
    while node is not None:
        if isinstance(node, tuple):
            return Route(inferred, block.statements[node[0]].closing)
        statement = block.statements.get(node)
        if statement and not statement.inferred:
            return Route(inferred, statement)
        if statement:
            inferred.append(statement)
        if node in visited:
            break
        visited.add(node)
        truth = constant_truth(node)
        if truth or isinstance(node, (*syntax.TRIES, ast.match_case)):
            node = node.body[0]
        elif truth is False:
            node = _otherwise(block, node)
        else:
            node = _onward(block, statement) if statement else _after(block, node)
    return Route(inferred, None)


def _onward(block: Block, statement: ParsedStatement) -> Any:
    node: Any = statement.node
    if statement.kind in ("break", "continue", "return"):
        return _jump(block, node)
    if statement.kind == "with":
        return node.body[0]
    if statement.kind == "match":
        return node.cases[0]
    return None if statement.kind in ("raise", "lambda") else _after(block, node)


def _otherwise(block: Block, node: Any) -> Any:
    if isinstance(node, ast.ExceptHandler):
        place = block.places[node]
        assert isinstance(place.parent, syntax.TRIES)
        return next(iter(place.siblings[place.index + 1 :] or place.parent.finalbody), None)
    return node.orelse[0] if getattr(node, "orelse", None) else _after(block, node)


def _after(block: Block, node: Any) -> Any:
    """The node that runs when this one ends; the exit of a `with` is a 1-tuple of its node."""
    while node in block.places:
        place = block.places[node]
        if place.index + 1 < len(place.siblings):
            return place.siblings[place.index + 1]
        if isinstance(place.parent, (ast.ExceptHandler, ast.match_case)):
            place = block.places[place.parent]
        parent, siblings = place.parent, place.siblings
        if isinstance(parent, syntax.LOOPS) and siblings is parent.body:
            return parent
        if isinstance(parent, syntax.WITHS):
            return (parent,)
        if isinstance(parent, syntax.TRIES):
            if siblings is parent.body and parent.orelse:
                return parent.orelse[0]
            if siblings is not parent.finalbody and parent.finalbody:
                return parent.finalbody[0]
        node = parent
    return None


def _jump(block: Block, keyword: ast.AST) -> Any:
    node = keyword
    while node in block.places:
        parent, siblings = block.places[node].parent, block.places[node].siblings
        leaves_loop = isinstance(parent, syntax.LOOPS) and siblings is parent.body
        if leaves_loop and not isinstance(keyword, ast.Return):
            return _after(block, parent) if isinstance(keyword, ast.Break) else parent
        if isinstance(parent, syntax.WITHS):
            return (parent,)
        if isinstance(parent, syntax.TRIES) and parent.finalbody not in ([], siblings):
            return parent.finalbody[0]
        node = parent
    return None
