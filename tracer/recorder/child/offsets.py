"""The instructions at which a code object's statements start.

Line events are not statements: a call over three lines fires four, `with` revisits its header,
and the compiler hands one statement's position to another's jumps. So a step starts only at a
statement's first instruction, or at a copy of it (`finally` blocks and `while` tests have copies).
"""

from __future__ import annotations

from opcode import opmap, opname

from tracer.recorder.child import flow
from tracer.recorder.child.statements import constant_truth

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import CodeType

    from tracer.recorder.child.statements import Block, Position, Statement

    Span = tuple[Position, Position]
    Instruction = tuple[list[int], str, Span]
    """Its offsets (with those of its EXTENDED_ARG prefixes), its name and its source span."""

_CACHE, _EXTENDED_ARG = opmap["CACHE"], opmap["EXTENDED_ARG"]


def instructions(code: CodeType) -> Iterator[Instruction]:
    """Yield the instructions after the prologue that have a place in the source."""
    offsets: list[int] = []
    started = False
    for index, (opcode, place) in enumerate(
        zip(code.co_code[::2], code.co_positions(), strict=True)
    ):
        if opcode == _CACHE:
            continue
        offsets.append(2 * index)
        if opcode == _EXTENDED_ARG:
            continue
        line, end_line, column, end_column = place
        if started and line and end_line and column is not None and end_column:
            yield offsets, opname[opcode], ((line, column), (end_line, end_column))
        started = started or opname[opcode] == "RESUME"
        offsets = []


def find_starts(code: CodeType, block: Block) -> dict[int, tuple[Statement, bool]]:
    """Map offsets to the statement that starts there, and whether it is a `for` coming round."""
    owners: dict[Span, Statement | None] = {}
    owned: dict[Statement, list[Instruction]] = {}
    for instruction in instructions(code):
        span = instruction[2]
        if span not in owners:
            owners[span] = block.statement_at(*span)
        if owner := owners[span]:
            owned.setdefault(owner, []).append(instruction)

    starts: dict[int, tuple[Statement, bool]] = {}

    def mark(found: list[Instruction], statement: Statement, again: bool = False) -> None:
        for offsets, _, _ in found:
            starts.update(dict.fromkeys(offsets, (statement, again)))

    for statement in block.statements.values():
        own = owned.get(statement, [])
        if flow.spins(block, statement):
            statement.inferred = False
            inside = [each for inner in owned if statement.holds(inner) for each in owned[inner]]
            mark([each for each in own + inside if each[1] == "JUMP_BACKWARD"], statement)
        elif statement.inferred or not own:
            continue
        elif constant_truth(statement.node) and statement.kind == "while":
            mark(own, statement)
        else:
            if statement.closing:
                mark(own, statement.closing)
            mark(_copies(own[0], own), statement)
            # The last one is the loop's own: any before it belong to comprehensions.
            turns = [each for each in own if each[1] in ("FOR_ITER", "GET_ANEXT")]
            if statement.kind == "for" and turns:
                mark(_copies(turns[-1], own), statement, again=True)
    return starts


def _copies(original: Instruction, candidates: list[Instruction]) -> list[Instruction]:
    family = original[1][: len("LOAD_FAST")]  # LOAD_FAST_CHECK and its kin vary between copies.
    return [each for each in candidates if each[2] == original[2] and each[1].startswith(family)]
