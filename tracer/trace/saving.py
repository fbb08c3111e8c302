"""Writing a trace."""

from collections.abc import Iterable

import msgspec

from tracer.trace.compose import compose, join_rows
from tracer.trace.format import Document, ReadableCard, Step


def encode(
    document: Document,
    steps: Iterable[Step] | None = None,
    cards: Iterable[ReadableCard] | None = None,
) -> bytes:
    """The compact trace; with `steps` and `cards`, the readable one."""
    to_json = msgspec.json.Encoder(enc_hook=str).encode  # The hook is for subclasses of `str`.
    return compose(
        end=to_json(document.end),
        lesson=document.lesson and to_json(document.lesson),
        library=document.library and to_json(document.library),
        only=document.only or None,
        random_seed=document.random_seed,
        cards=None if cards is None else join_rows(list(map(to_json, cards))),
        steps=None if steps is None else join_rows(list(map(to_json, steps))),
        recording=to_json(document.recording),
    )
