"""CSV: the loop tables, or all the changes."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

from tracer.printable import printable
from tracer.replay.cards.tables import UNCHANGED, Pass, Table
from tracer.replay.changes.readable import readable_changes
from tracer.replay.changes.steps import step_changes
from tracer.replay.flow.loops import Loop, all_loops
from tracer.replay.replay import Replay
from tracer.trace.history import STDOUT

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
    text = printable(value)
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def to_csv(replay: Replay, all_changes: bool) -> str:
    """A run with no loop has no table, so it gives its changes."""
    loops = () if all_changes else all_loops(replay.history)
    tables = [Table(replay.run, loop) for loop in loops if _overlaps(loop, replay.steps)]
    return write_rows(_passes(tables, replay.steps) if tables else _changes(replay))


def _overlaps(part: Loop | Pass, steps: range) -> bool:
    return part.first < steps.stop and part.last >= steps.start


def _passes(tables: list[Table], steps: range) -> Iterator[list[object]]:
    """One sheet for all loops: a row a pass, and a column for each variable that any changes."""
    names = list(dict.fromkeys(name for table in tables for name in table.variables))
    yield ["loop #", "file name", "line #", "pass", *names, "what happened"]
    for number, table in enumerate(tables, 1):
        statement = table.loop.statement
        place = [number, table.run.source(statement).name, statement.line]
        for row in (each for each in table if _overlaps(each, steps)):
            index, *texts = table.cells(row)
            cells = dict(zip(table.variables, texts, strict=True))
            notes = "; ".join(map(str, row.notes()))
            yield [*place, index, *(cells.get(name, UNCHANGED) for name in names), notes]


def _changes(replay: Replay) -> Iterator[list[object]]:
    yield ["step", "file", "line", "function", "target", "old", "new"]
    history = replay.history
    for step in replay.steps:
        statement, stint = history.statement(step), history.stint(step)
        function = stint.call.function.name if stint.depth or stint.thread else ""
        place = [step, history.recording.files[statement.file].name, statement.line, function]
        for named in step_changes(history, step):
            if named.name not in replay.settings.hide:
                for change in readable_changes(history, step, named):
                    yield [*place, change.target, change.old, change.new]
        if output := history.text_between(step - 1, step, STDOUT):
            yield [*place, "stdout", None, output]
