"""The JSON that programs read: the recording, with every step and every card spelled out."""

from tracer.replay.cards.kinds import Card
from tracer.replay.cards.tables import Table
from tracer.replay.changes.readable import readable_steps
from tracer.replay.changes.wording import sentence
from tracer.replay.replay import Replay
from tracer.trace.format import ReadableCard, ReadableTable
from tracer.trace.saving import encode

_TREE_WIDTH = 120


def to_json(replay: Replay) -> bytes:
    cards = (
        _card(entry.card, [_card(loop, [], where) for where, loop in entry.inner])
        for entry in replay.entries()
    )
    return encode(replay.document, readable_steps(replay.history), cards)


def _card(card: Card, inner: list[ReadableCard], where: str = "") -> ReadableCard:
    values = [sentence(change) for change in card.values] + card.remarks
    table = _table(card.table) if card.table is not None else None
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
