"""Two different values, shortened so that they still read differently."""

from tracer.replay.changes.intervals import Interval
from tracer.replay.changes.likeness import likeness
from tracer.replay.text.phrases import CUT, Phrase, phrase
from tracer.replay.text.words import common_length
from tracer.replay.values.containers import Container
from tracer.replay.values.notation import Notation
from tracer.replay.values.value import Value
from tracer.replay.values.writing import text_of, write

_SEARCHED_TEXT = 5000
_DEEPEST_FOCUS = 4


def contrast(
    interval: Interval, old: Value, new: Value, limit: int, digits: int | None
) -> tuple[Phrase, Phrase]:
    """Each within the limit. If no part that differs can be shown, the two are equal."""
    for places in (digits, 8, 12, None) if digits else (None,):
        texts = text_of(old, limit, places), text_of(new, limit, places)
        if texts[0] != texts[1]:
            return texts
        if texts[0].is_cut:
            break
    if not texts[0].is_cut:
        return texts
    if isinstance(old, Container) and isinstance(new, Container):
        skipped = _leading_items(interval, old, new)
        focused = [write(each, Notation(limit, skipped=skipped)) for each in (old, new)]
        return (focused[0], focused[1]) if focused[0] != focused[1] else texts
    return _windows(old, new, limit)


def _leading_items(interval: Interval, old: Container, new: Container) -> dict[int, int]:
    """For each object on the way to the first difference, how many items come before it."""
    skipped: dict[int, int] = {}
    for _ in range(_DEEPEST_FOCUS):
        if old.is_individual or old.type != new.type:
            break
        differing = (
            each
            for each in old.counterparts(new) or ()
            if likeness(interval, each.one, each.other) == "different"
        )
        first = next(differing, None)
        position = first.position if first else max(min(old.size, new.size) - 1, 0)
        skipped[old.identity] = skipped[new.identity] = position
        if not (first and isinstance(first.one, Container) and isinstance(first.other, Container)):
            break
        old, new = first.one, first.other
    return skipped


def _windows(old: Value, new: Value, limit: int) -> tuple[Phrase, Phrase]:
    """The stretch of each text where the two part."""
    are_strings = old.kind == new.kind == "text"
    one, other = (
        str(each.data) if are_strings else text_of(each, _SEARCHED_TEXT) for each in (old, new)
    )
    start = max(common_length(one, other) - limit // 3, 0)
    stop = start + max(limit - 4, 4)

    def window(text: str) -> Phrase:
        shown, quote = text[start:stop], ""
        if are_strings:
            quoted = repr(shown)
            shown, quote = quoted[1:-1], quoted[0]
        return phrase(quote, CUT if start else "", shown, CUT if len(text) > stop else "", quote)

    return window(one), window(other)
