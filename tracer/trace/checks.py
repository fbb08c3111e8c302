"""That a recording's tables agree with each other."""

from typing import Any

from tracer.trace.format import Recording


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise ValueError(complaint)


def as_text(operand: object) -> str:
    if not isinstance(operand, str):
        raise ValueError("a name or an output is not text")
    return operand


def check_tables(recording: Recording) -> None:
    def refers(index: int, table: list[Any], name: str) -> None:
        require(0 <= index < len(table), f"it refers to {name} {index}, which is not there")

    require(recording.files, "it has no source")
    lengths = [file.source.count("\n") + 1 for file in recording.files]
    for number, statement in enumerate(recording.statements):
        refers(statement.file, lengths, "file")
        last = statement.body_end or statement.end_line
        in_order = 1 <= statement.line <= statement.end_line <= last <= lengths[statement.file]
        require(in_order, f"statement {number} is not within its file")
        require(statement.loop is None or 0 <= statement.loop < number, "a loop holds itself")
    for function in recording.functions:
        refers(function.statement, recording.statements, "statement")
        require(function.module >= 0, "a function belongs to no module")
    require(
        (recording.functions[0].kind, recording.functions[0].module) == ("module", 0),
        "its first function is not the script",
    )
    for action in recording.actions:
        refers(action.statement, recording.statements, "statement")
        require((action.function is not None) == (action.event == "call"), "a call has no function")
        refers(action.function or 0, recording.functions, "function")
    for kind in recording.types:
        require(len(kind.shape) <= 64 and min(kind.shape, default=0) >= 0, "an impossible shape")
