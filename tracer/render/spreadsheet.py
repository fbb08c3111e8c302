"""CSV: the loop tables, or all the changes."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

from tracer.replay.folding import all_loops
from tracer.replay.replay import Replay
from tracer.replay.steps import Steps
from tracer.replay.tables import UNCHANGED, Table
from tracer.replay.text import visible
from tracer.trace.loading import collector_paused

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_NUMBER = re.compile(r"-\d+(\.\d+)?(e[-+]\d+)?")


def write_rows(rows: Iterable[Iterable[object]]) -> str:
    """A cell that a spreadsheet would take for a formula gets a leading apostrophe."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(value: object) -> object:
    if not isinstance(value, str):
        return value
    text = visible(value)
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def to_csv(replay: Replay, all_changes: bool) -> str:
    """A run with no loop has no table, so it gives its changes."""
    with collector_paused():
        loops = () if all_changes else all_loops(replay.run)
        tables = [Table(replay.run, loop) for loop in loops]
        return write_rows(_passes(tables) if tables else _changes(replay))


def _passes(tables: list[Table]) -> Iterator[list[object]]:
    """One sheet for all loops: a row a pass, and a column for each variable that any changes."""
    names = list(dict.fromkeys(name for table in tables for name in table.variables))
    yield ["loop #", "file name", "line #", "pass", *names, "what happened"]
    for number, table in enumerate(tables, 1):
        statement = table.loop.statement
        place = [number, table.run.source(statement).name, statement.line]
        for row in table:
            index, *texts = table.cells(row)
            cells = dict(zip(table.variables, texts, strict=True))
            notes = "; ".join(map(str, row.notes()))
            yield [*place, index, *(cells.get(name, UNCHANGED) for name in names), notes]


def _changes(replay: Replay) -> Iterator[list[object]]:
    yield ["step", "file", "line", "function", "target", "old", "new"]
    hidden = replay.settings.hide
    for number, step in enumerate(Steps(replay.history), 1):
        place = [number, step.file, step.line, step.function]
        for change in step.changes:
            if not hidden or re.split(r"[.\[]", change.target)[0] not in hidden:
                yield [*place, change.target, change.old, change.new]
        if step.output:
            yield [*place, "stdout", None, step.output]
