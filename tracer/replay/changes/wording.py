"""Changes as text, in forms from the fullest to the briefest."""

from collections.abc import Iterable
from itertools import islice, pairwise

from tracer.printable import printable
from tracer.replay.changes.contrast import contrast
from tracer.replay.changes.elements import ElementChange, compare, element_changes
from tracer.replay.changes.intervals import Interval
from tracer.replay.changes.likeness import likeness
from tracer.replay.changes.variables import MOST_ELEMENTS, VariableChange
from tracer.replay.text.phrases import CUT, Phrase, Span, joined, phrase, width_of, with_spans
from tracer.replay.text.words import counted
from tracer.replay.values.containers import Container
from tracer.replay.values.notation import BRIEF_DIGITS, SUMMARY_DIGITS, Notation
from tracer.replay.values.value import Index, Member, Value, ValuePath, path_text
from tracer.replay.values.writing import text_of, write
from tracer.trace.contents import Place

ARROW = " → "
GONE = Phrase("(deleted)")
CHANGES_BACK = Phrase("changes, and back")
WHOLE_WIDTH = 200
"""A value longer than this is never shown whole on a card."""

_LONGEST_PATH = 6


def digits_for(change: VariableChange) -> int | None:
    """One step shows floats in full, and a summary of many rounds them."""
    return None if change.interval.last - change.interval.before == 1 else SUMMARY_DIGITS


def value_text(value: Value | None, limit: int | None, digits: int | None = None) -> Phrase:
    return GONE if value is None else text_of(value, limit, digits)


def label_of(path: ValuePath) -> str:
    """Such as `[3][4]`. A set's member goes under the set's own path."""
    if path and isinstance(path[-1], Member):
        path = path[:-1]
    if len(path) > _LONGEST_PATH:
        return phrase(path_text(path[:2]), CUT, path_text(path[-2:]))
    return path_text(path)


def heading(change: VariableChange, width: int) -> str:
    """`name ← value`; for a long value changed in place, `name[3] ← value`."""
    name, digits = printable(change.name), SUMMARY_DIGITS if width < WHOLE_WIDTH else None
    if change.how == "unknown":
        return f"{name} may change"
    text = value_text(change.last, width, digits)
    if not text.is_cut or change.how != "edited":
        return f"{name} ← {text}"
    if len(change.elements) == 1 and (element := change.elements[0]).path:
        selector = element.path[-1]
        is_pulled_out = element.new is None and isinstance(selector, Index)
        if not (is_pulled_out or isinstance(selector, Member)):
            return f"{name}{label_of(element.path)} ← {value_text(element.new, width, digits)}"
    return f"{name} changes"


def sentence(change: VariableChange, limit: int = WHOLE_WIDTH) -> str:
    name = printable(change.name)
    if change.stays:
        stays = f"{name} stays {value_text(change.last, limit)}"
        return f"{stays}, but is another object" if change.is_replaced else stays
    return f"{name}: {one_line(change, picks_out=False)}"


def one_line(change: VariableChange, digits: int | None = None, picks_out: bool = True) -> Phrase:
    """Whole values if they are short, else the elements that changed."""
    whole = progression(change, WHOLE_WIDTH, digits, picks_out)
    return whole or joined(", ", brief(change, WHOLE_WIDTH // 2, digits))


def card_lines(change: VariableChange, width: int) -> list[Phrase]:
    """The whole values if each fits a line, else the brief form."""
    if whole := progression(change, width, digits_for(change)):
        return [whole]
    if change.is_new and len(change.values) == 2:  # It may take a few lines.
        whole = progression(change, WHOLE_WIDTH, digits_for(change))
        return [whole or value_text(change.last, 2 * width, BRIEF_DIGITS)]
    return brief(change, width, SUMMARY_DIGITS, most=6)


def progression(
    change: VariableChange, limit: int, digits: int | None, picks_out: bool = True
) -> Phrase | None:
    """`a → b → c`, if no value is longer than the limit. Rounding hides no change."""
    if change.how == "unknown":
        is_opaque = change.last is not None and change.last.kind == "opaque"
        return Phrase("(not looked into)" if is_opaque else "(too large to compare)")
    values = change.values[change.is_new :]
    if picks_out and change.at_deepest:
        return _there_and_back(change, limit, digits)
    if any(value and _is_surely_longer(value, limit) for value in values):
        return None
    texts: list[Phrase] = []
    for old, new in pairwise([None, *values]):
        changed = _changed_places(change.interval, old, new) if picks_out else {}
        text = write(new, Notation(limit, digits, changed=changed)) if new else GONE
        if text.is_cut or width_of(text) > limit:
            return None
        texts.append(text)
    are_alike = [one == other for one, other in pairwise(texts)]
    if digits and any(are_alike) and texts[0].has("rounded"):
        return progression(change, limit, None, picks_out)
    if len(texts) == 1:
        return texts[0]
    if not (picks_out or change.skips or any(are_alike)):
        return joined(ARROW, texts)
    later = [
        _as_new(text, new, is_another=is_alike and _are_two_things(old, new))
        for text, is_alike, (old, new) in zip(texts[1:], are_alike, pairwise(values), strict=True)
    ]
    return joined(ARROW, [phrase(texts[0], role="old"), *([CUT] if change.skips else []), *later])


def _there_and_back(change: VariableChange, limit: int, digits: int | None) -> Phrase | None:
    ends, deepest = (value_text(each, limit, digits) for each in (change.last, change.at_deepest))
    if ends.is_cut or deepest.is_cut:
        return None
    later = (phrase(CUT, ARROW, text, role="new") for text in (deepest, ends))
    return joined(ARROW, [phrase(ends, role="old"), *later])


def latest(change: VariableChange, limit: int, digits: int | None) -> Phrase | None:
    """The last value alone, if it fits, with its changed items between `‹` and `›`."""
    first, last = change.values[0], change.last
    if change.how == "unknown" or last is None:
        return progression(change, limit, digits) if last else GONE
    if _is_surely_longer(last, limit):
        return None
    if change.at_deepest:
        return _by_way_of_deepest(change, limit, digits, may_cut=False)
    changed = _places_of(change.elements)
    text = write(last, Notation(limit, digits, changed=changed, brackets_changed=True))
    if text.is_cut or width_of(text) > limit:
        return None
    if change.how == "bound" and first and text == text_of(first, limit, digits):
        text = _after(change, first, last, limit, digits)
    passes_through = len(change.values) - change.is_new > 2 or change.skips
    return phrase(CUT, ARROW, text) if passes_through and not change.elements else text


def _by_way_of_deepest(
    change: VariableChange, width: int, digits: int | None, may_cut: bool
) -> Phrase | None:
    """`→ [‹1›, ‹2›] and back`. None if that would not show how it differs there."""
    first, deepest = change.values[0], change.at_deepest
    assert first and deepest
    changed, room = _changed_places(change.interval, first, deepest), width - len("→  and back")
    text = write(deepest, Notation(room, digits, changed=changed, brackets_changed=True))
    if (text.is_cut and not may_cut) or text == text_of(first, room, digits):
        return None
    return phrase(ARROW.lstrip(), text, " and back")


def brief(
    change: VariableChange, width: int, digits: int | None = BRIEF_DIGITS, most: int = 4
) -> list[Phrase]:
    """Short lines that never hide the change."""
    whole = progression(change, width, digits)
    if whole and (width_of(whole) <= width or change.how == "unknown"):
        return [whole]
    first, last = change.values[0], change.last
    if first is None or last is None or change.stays:
        return [value_text(last, width, digits)]
    if change.elements and change.elements[0].path:
        return _element_lines(change, width, digits, most)
    passes_through = len(change.values) > 2 or change.skips
    if change.at_deepest and (by_way := _by_way_of_deepest(change, width, digits, may_cut=True)):
        return [by_way]
    is_back = change.how == "edited" and compare(change.interval, first, last) == "same"
    if is_back and text_of(last, width - 4, digits).is_cut:
        return [CHANGES_BACK]
    new = _as_new(_after(change, first, last, width - 2, digits), last)
    if not passes_through:
        return [phrase(ARROW.lstrip(), new)]
    old = text_of(first, width, digits)
    ends = joined(ARROW, [phrase(old, role="old"), CUT, new])
    return [ends if width_of(ends) <= width and not old.is_cut else phrase(CUT, ARROW, new)]


def element_text(
    interval: Interval, element: ElementChange, width: int, digits: int | None
) -> Phrase:
    label, old, new = label_of(element.path), element.old, element.new
    lead, room = phrase(label, " " if label else ""), max(width - width_of(label) - 3, 12)
    if element.is_put_back:
        return phrase(lead, "moves to the end")
    if new is None:
        return phrase(lead, "− ", value_text(old, room, digits))
    if old is None or element.is_shifted:
        return phrase(lead, "← " if old else "+ ", text_of(new, room, digits))
    before, after = text_of(old, room, digits), text_of(new, room, digits)
    widths = width_of(before), width_of(after)
    if before == after or sum(widths) + len(ARROW) > room:
        limit = max(room - len(ARROW) - min(widths), room // 2, 16)
        before, after = contrast(interval, old, new, limit, digits)
    is_another = before == after and _are_two_things(old, new)
    return phrase(lead, phrase(before, role="old"), ARROW, _as_new(after, new, is_another))


def _element_lines(
    change: VariableChange, width: int, digits: int | None, most: int
) -> list[Phrase]:
    elements = change.elements
    shown = elements if len(elements) <= most else elements[: most - 1]
    lines = [element_text(change.interval, element, width, digits) for element in shown]
    if len(elements) == MOST_ELEMENTS:
        lines.append(Phrase("and hundreds more"))
    elif len(elements) > len(shown):
        lines.append(Phrase(f"and {counted(len(elements) - len(shown), 'more change')}"))
    return lines


def _after(
    change: VariableChange, first: Value, last: Value, limit: int, digits: int | None
) -> Phrase:
    """The last value, written so that it is not taken for the first, unless it is that again."""
    before, after = text_of(first, limit, digits), text_of(last, limit, digits)
    if before != after or likeness(change.interval, first, last) != "different":
        return after
    before, after = contrast(change.interval, first, last, limit, digits)
    if before == after and first.identity != last.identity:
        return phrase("another ", text_of(last, limit - len("another "), digits))
    return after


def _is_surely_longer(value: Value, limit: int) -> bool:
    """A quick test: an item takes three columns."""
    return value.size * (3 if isinstance(value, Container) else 1) > limit + 2


def _are_two_things(old: Value | None, new: Value | None) -> bool:
    return isinstance(old, Container) and new is not None and old.identity != new.identity


def _as_new(text: Phrase, value: Value | None, is_another: bool = False) -> Phrase:
    """A plain value is picked out whole. An object's changed items are picked out already."""
    if not isinstance(value, Container):
        return with_spans(
            text, [Span(0, len(text), "new"), Span(0, len(text), "changed"), *text.spans]
        )
    return phrase("another ", text, role="new") if is_another else phrase(text, role="new")


def _changed_places(
    interval: Interval, old: Value | None, new: Value | None
) -> dict[int, set[Place]]:
    if isinstance(old, Container) and isinstance(new, Container) and old.identity == new.identity:
        elements = element_changes(interval.part(old.step, new.step), new)
        return _places_of(islice(elements, MOST_ELEMENTS))
    return {}


def _places_of(elements: Iterable[ElementChange]) -> dict[int, set[Place]]:
    places: dict[int, set[Place]] = {}
    for element in elements:
        if element.owner is not None and element.place is not None:
            places.setdefault(element.owner, set()).add(element.place)
    return places
