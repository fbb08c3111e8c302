"""Which lines of a file are worth listing before the cards."""

import ast

from tracer.replay.flow.run import Run

_WHOLE_FILE, _WHOLE_DOCSTRING, _SHORTEST_GAP = 30, 4, 3


def left_out(run: Run, file: int) -> list[range]:
    """Definitions and blocks that never ran, and long docstrings after their first words.

    A short file is listed whole.
    """
    source, recording = run.sources[file], run.history.recording
    ran = zip(recording.actions, run.history.steps_by_action, strict=True)
    steps = [(recording.statements[each.statement], each.event) for each, steps in ran if steps]
    # A `def` that only defines does not count: its call does.
    lines = {
        statement.line
        for statement, event in steps
        if statement.file == file and (statement.kind not in ("def", "class") or event == "call")
    }
    if len(source.lines) <= _WHOLE_FILE:
        return []
    gaps = [_unused(node, lines) for node in (*source.tree.body, *source.definitions)]
    for docstring in source.docstrings:
        if len(docstring) > _WHOLE_DOCSTRING:
            has_words = source.lines[docstring.start - 1].strip(" \"'rRuU")
            gaps.append(docstring[1 if has_words else 2 : -1])
    return _merged([gap for gap in gaps if gap], source.lines)


def _unused(node: ast.stmt, ran: set[int]) -> range:
    """All of a function that was never called; the body of an `if` that was never true."""
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
        first = min(each.lineno for each in (node, *node.decorator_list))
    elif isinstance(node, ast.If) and not node.orelse:
        first = node.body[0].lineno
    else:
        return range(0)
    lines = range(first, (node.end_lineno or first) + 1)
    return lines if ran.isdisjoint(lines) else range(0)


def _merged(gaps: list[range], lines: list[str]) -> list[range]:
    """Gaps with only empty lines between them are one."""
    merged: list[range] = []
    for gap in sorted(gaps, key=lambda each: each.start):
        if merged and not "".join(lines[merged[-1].stop - 1 : gap.start - 1]).strip():
            merged[-1] = range(merged[-1].start, max(merged[-1].stop, gap.stop))
        else:
            merged.append(gap)
    return [gap for gap in merged if len(gap) >= _SHORTEST_GAP]
