"""The JSON that programs read: the recording, with every step and every card spelled out."""

from tracer.replay.cards import Card
from tracer.replay.replay import Replay
from tracer.replay.steps import Steps
from tracer.replay.tables import Table
from tracer.trace.format import ReadableCard, ReadableTable
from tracer.trace.loading import collector_paused
from tracer.trace.saving import encode

_TREE_WIDTH = 120


def to_json(replay: Replay) -> bytes:
    cards = (
        _card(entry.card, [_card(loop, [], where) for where, loop in entry.inner])
        for entry in replay.entries()
    )
    with collector_paused():
        return encode(replay.document, Steps(replay.history), cards)


def _card(card: Card, inner: list[ReadableCard], where: str = "") -> ReadableCard:
    values = [change.sentence() for change in card.values] + card.remarks
    table = _table(card.table) if card.table else None
    caption = f"inside {where}" if where else card.caption
    return ReadableCard(
        card.title, card.file, card.line, card.first, card.last, caption, values, table,
        card.tree(_TREE_WIDTH), inner,
    )  # fmt: skip


def _table(table: Table) -> ReadableTable:
    readable = ReadableTable(table.columns, [], [])
    for row in table:
        readable.rows.append(table.cells(row))
        readable.notes.append(list(map(str, row.notes())))
    return readable
