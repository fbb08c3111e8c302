"""Worksheets: a script's trace tables with cells left blank, and their answer key."""

import random
import re
from bisect import bisect_left
from dataclasses import dataclass
from typing import Literal

from tracer.errors import TracerError
from tracer.render import html, markdown, templating
from tracer.render.walkthrough import script_of
from tracer.replay.cards import folding
from tracer.replay.cards.kinds import PassCard, StepCard
from tracer.replay.cards.tables import UNCHANGED, Table
from tracer.replay.changes.variables import VariableChange
from tracer.replay.changes.wording import label_of, value_text
from tracer.replay.replay import Replay
from tracer.replay.text.phrases import MORE
from tracer.replay.text.words import counted
from tracer.replay.values.notation import BRIEF_DIGITS

_MAX_ROWS, _MAX_TABLES, _MAX_ELEMENTS, _CELL_WIDTH = 12, 8, 6, 32
_VARIANT = re.compile(r"Variant (-?\d{1,100})\b(?!.*Variant)", re.DOTALL)


@dataclass
class SheetCell:
    text: str
    is_blank: bool = False


@dataclass
class Exercise:
    """One table of a sheet. Each row has a label, and then its cells."""

    heading: str
    columns: list[str]
    rows: list[tuple[str, list[SheetCell]]]


def _answer(change: VariableChange | None) -> str:
    """Only the new value: the old one is the answer to the row above."""
    if change is None:
        return UNCHANGED
    whole = value_text(change.last, _CELL_WIDTH, BRIEF_DIGITS)
    answers = {
        label_of(each.path): value_text(each.new, _CELL_WIDTH, BRIEF_DIGITS)
        for each in change.elements[:_MAX_ELEMENTS]
    }
    count = len(change.elements)
    if not answers or "" in answers or (count > 2 and not whole.is_cut):
        return whole
    lines = [f"{label} = {text}" for label, text in answers.items()]
    return "\n".join([*lines, MORE] if count > _MAX_ELEMENTS else lines)


def _loop_exercise(table: Table, where: str, columns: tuple[str, ...]) -> Exercise | None:
    names = [
        name
        for name in table.variables
        if name in columns or not (columns or name in table.loop.inner_names)
    ]
    statement, shown = table.loop.statement, min(len(table), _MAX_ROWS)
    heading = f"Line {statement.line}, {table.run.summary(statement).removesuffix(':')}"
    if where:
        heading += f" (inside {where})"
    if shown < len(table):
        heading += f": the first {counted(shown, 'pass')}"
    passes = (table[index] for index in range(shown))
    rows = [
        (
            str(each.index + 1),
            [SheetCell(_answer(each.change_of(table.variables[name]))) for name in names],
        )
        for each in passes
    ]
    return Exercise(heading, ["pass", *names], rows) if names and shown > 1 else None


def _step_exercise(replay: Replay) -> Exercise:
    """For a script with no loop: a row for each change."""
    chosen, rows = replay.settings.columns, []
    for step in range(1, min(len(replay.history), 200) + 1):
        card = StepCard(replay.run, step)
        for change in card.values:
            is_data = change.subject.variable in replay.run.data_at(step)
            if is_data and change.is_certain and (not chosen or change.name in chosen):
                rows.append((f"line {card.line}: {change.name}", [SheetCell(_answer(change))]))
    return Exercise("Each change in turn", ["variable", "value"], rows[: 2 * _MAX_ROWS])


def _exercises(replay: Replay) -> list[Exercise]:
    shown: set[int] = set()
    found = []
    for card in replay.cards_with("always"):
        loops = [("", card)] if isinstance(card, PassCard) and card.loop.header not in shown else []
        for where, each in [*loops, *folding.inner_tables(card, shown, earliest=True)]:
            found.append(
                _loop_exercise(Table(replay.run, each.loop), where, replay.settings.columns)
            )
    return list(filter(None, found))[:_MAX_TABLES] or [_step_exercise(replay)]


def make_worksheet(
    replay: Replay, format: Literal["html", "md"], share: float, seed: int
) -> tuple[str, str]:
    """The student's sheet and the key. The sheet is made from cells whose answers are gone."""
    exercises, chooser = _exercises(replay), random.Random(seed)
    if len(exercises[0].rows) < 2:
        raise TracerError(f"{replay.run.sources[0].name} changes too little to make a worksheet of")
    for exercise in exercises:
        cells = [cell for _, row in exercise.rows[1:] for cell in row]
        for cell in chooser.sample(cells, max(round(share * len(cells)), share > 0)):
            cell.is_blank = True
    jinja = html.jinja() if format == "html" else markdown.jinja()
    scripts = [script_of(source) for source in replay.run.sources]

    def fill(is_key: bool) -> str:
        title = f"{replay.title}: {'answer key' if is_key else 'worksheet'}"
        values = {"title": title, "scripts": scripts, "exercises": exercises, "seed": seed}
        return templating.fill(jinja, f"worksheet.{format}", None, is_key=is_key, **values)

    key = fill(is_key=True)
    for cell in (cell for exercise in exercises for _, row in exercise.rows for cell in row):
        cell.text = "" if cell.is_blank else cell.text
    return fill(is_key=False), key


def is_key_of(replay: Replay, format: Literal["html", "md"], content: bytes) -> bool:
    """Whether this is, to the letter, a key to this run with some seed and some share of blanks."""
    text = content.decode(errors="replace")
    if not (variant := _VARIANT.search(text[-200:])):
        return False
    mark = '<td class="blank">' if format == "html" else "| **"

    def key(share: float) -> str:
        return make_worksheet(replay, format, share, int(variant[1]))[1]

    # A larger share never has fewer blanks, so the least with this many gives the same key.
    thousandths = bisect_left(
        range(1000), text.count(mark), key=lambda share: key(share / 1000).count(mark)
    )
    return key(thousandths / 1000) == text
