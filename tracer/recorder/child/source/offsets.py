"""The instructions at which a code object's statements start.

Line events are not statements: a call over three lines fires four, `with` revisits its header,
and the compiler hands one statement's position to another's jumps. So a step starts only at a
statement's first instruction, or at a copy of it (`finally` blocks and `while` tests have copies).
"""

from __future__ import annotations

import itertools
from opcode import opmap, opname

from tracer.recorder.child.source import flow
from tracer.recorder.child.source.statements import constant_truth

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import CodeType

    from tracer.recorder.child.source.statements import Block, ParsedStatement, Position

    Span = tuple[Position, Position]

STARTS, COMES_ROUND, HAS_ITEM = range(3)
"""The stages of a `for` header. The last is watched for only where nothing else would show it."""
_CACHE, _EXTENDED_ARG = opmap["CACHE"], opmap["EXTENDED_ARG"]


class Instruction:
    """`offsets` has those of its EXTENDED_ARG prefixes, then its own."""

    __slots__ = ("name", "offsets", "span")

    def __init__(self, offsets: list[int], name: str, span: Span) -> None:
        self.offsets, self.name, self.span = offsets, name, span


def first_span(code: CodeType) -> Span:
    """Where the first instruction is in the source; before all of it, if none has a place."""
    return next((each.span for each in instructions(code)), ((0, 0), (0, 0)))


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
            yield Instruction(offsets, opname[opcode], ((line, column), (end_line, end_column)))
        started = started or opname[opcode] == "RESUME"
        offsets = []


def find_starts(code: CodeType, block: Block) -> dict[int, tuple[ParsedStatement, int]]:
    """Map offsets to the statement that starts there, and its stage."""
    if (body := block.statements.get(block.node)) is not None:
        # A lambda starts right after its prologue. On 3.13.0 its code may have no position.
        opcodes = code.co_code[::2]
        following = range(opcodes.index(opmap["RESUME"]) + 1, len(opcodes))
        return {2 * next(index for index in following if opcodes[index] != _CACHE): (body, STARTS)}
    owners: dict[Span, ParsedStatement | None] = {}
    owned: dict[ParsedStatement, list[Instruction]] = {}
    after_others: set[int] = set()
    after_fusion: set[int] = set()
    previous, previous_name = None, ""
    for instruction in instructions(code):
        span = instruction.span
        if span not in owners:
            owners[span] = block.statement_at(*span)
        if owner := owners[span]:
            owned.setdefault(owner, []).append(instruction)
        if owner is not previous:
            after_others.add(instruction.offsets[0])
            if previous_name == "STORE_FAST_LOAD_FAST":
                after_fusion.add(instruction.offsets[0])
        previous, previous_name = owner, instruction.name

    starts: dict[int, tuple[ParsedStatement, int]] = {}

    def mark(found: list[Instruction], statement: ParsedStatement, stage: int = STARTS) -> None:
        for instruction in found:
            starts.update(dict.fromkeys(instruction.offsets, (statement, stage)))

    for statement in block.statements.values():
        own = owned.get(statement, [])
        if flow.spins(block, statement):
            statement.inferred = False
            inside = [each for inner in owned if statement.holds(inner) for each in owned[inner]]
            mark([each for each in own + inside if each.name == "JUMP_BACKWARD"], statement)
        elif statement.inferred or not own:
            continue
        elif statement.kind == "pass" or (
            statement.kind == "while" and constant_truth(statement.node)
        ):
            mark(own, statement)  # The compiler may have replaced its NOP by a jump.
        else:
            if statement.closing:
                mark(_exits(own, after_others), statement.closing)
            mark(_copies(own[0], _less_returns(own) if statement.kind == "for" else own), statement)
            # From 3.13 a copy's first instruction may be fused with the statement before it.
            mark([each for each in own if each.offsets[0] in after_fusion], statement)
            # The last one is the loop's own: any before it belong to comprehensions.
            turns = [each for each in own if each.name in ("FOR_ITER", "GET_ANEXT")]
            if statement.kind == "for" and turns:
                copies = _copies(turns[-1], own)
                mark(copies, statement, COMES_ROUND)
                if block.shares_lines and flow.hides_its_way(block, statement):
                    pairs = itertools.pairwise(own)
                    mark([after for each, after in pairs if each in copies], statement, HAS_ITEM)
    return starts


def _less_returns(own: list[Instruction]) -> list[Instruction]:
    """On 3.14 the `return None` after a loop has the iterable's place, and may look like it."""
    pairs = itertools.pairwise(own)
    return [each for each, after in pairs if after.name != "RETURN_VALUE"] + own[-1:]


def _exits(own: list[Instruction], after_others: set[int]) -> list[Instruction]:
    """The instructions of a `with` that are not of its header.

    The header ends where the body begins or, if that left no code, at `__exit__`'s three Nones.
    """
    starts, exits, in_header = _copies(own[0], own), [], True
    for index, instruction in enumerate(own):
        offsets, name, span = instruction.offsets, instruction.name, instruction.span
        nones = [(each.name, each.span) for each in own[index : index + 3]] == [
            ("LOAD_CONST", span)
        ] * 3
        in_header = instruction in starts or (in_header and not nones and name != "PUSH_EXC_INFO")
        if not in_header or (offsets[0] in after_others and instruction not in starts):
            in_header = False
            exits.append(instruction)
    return exits


def _copies(original: Instruction, candidates: list[Instruction]) -> list[Instruction]:
    family = original.name[: len("LOAD_FAST")]  # LOAD_FAST_CHECK and its kin vary between copies.
    return [
        each for each in candidates if each.span == original.span and each.name.startswith(family)
    ]
