"""How the visible variables changed over one step or many."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from heapq import merge
from itertools import groupby, islice
from operator import eq

from tracer.replay.differences import (
    Element,
    Moment,
    compare,
    contrast,
    differ,
    elements_of,
    moment_text,
)
from tracer.replay.places import names_by_object, paths_to
from tracer.replay.text import BRIEF_DIGITS, MORE, SUMMARY_DIGITS, counted, is_cut, visible
from tracer.replay.unseen import holds_large_value
from tracer.trace.history import Call, History
from tracer.trace.objects import ABSENT, Edit, Value, number_of, step_of
from tracer.trace.records import KEYS, SET

ARROW = " → "
GONE = "(deleted)"
WHOLE_WIDTH = 200
"""A value longer than this is never shown whole on a card."""

_FEW_EDITS = 100
_MERGED_EDITS = 500


@dataclass
class VariableChange:
    """The values that one variable had, from the start of a span of steps to its end."""

    history: History
    name: str
    moments: list[Moment]
    """All of them if there are at most three, else the first and the last."""
    skips: bool
    first_step: int
    last_step: int
    before: int
    edited: dict[int, str] = field(default_factory=dict)
    """If it was changed in place and never rebound: the objects edited, with their paths."""

    @property
    def stays(self) -> bool:
        """It was assigned the value that it had."""
        return len(self.moments) == 1

    def texts(self, limit: int = WHOLE_WIDTH, digits: int | None = None) -> list[str]:
        """The values in turn. A variable that is new has no first one."""
        moments = self.moments[self.moments[0].value is ABSENT :]
        texts = [moment_text(self.history, moment, limit, digits) or GONE for moment in moments]
        return [*texts[:-1], MORE, texts[-1]] if self.skips else texts

    def heading(self, width: int) -> str:
        """`name ← value`; for a long value changed in place, `name[3] ← value`."""
        history, name = self.history, visible(self.name)
        digits = SUMMARY_DIGITS if width < WHOLE_WIDTH else None
        text = moment_text(history, self.moments[-1], width, digits) or GONE
        if not is_cut(text) or not self.edited:
            return f"{name} ← {text}"
        elements, more = self.elements
        if len(elements) + more != 1 or not elements[0].label:
            return f"{name} changes"
        label, _, new = elements[0]
        return f"{name}{label} ← {moment_text(history, new, width, digits) or GONE}"

    def whole(self, limit: int = WHOLE_WIDTH, digits: int | None = None) -> list[str] | None:
        """The values in turn, if none is longer than the limit. Rounding hides no change."""
        if self._is_longer_than(limit):
            return None
        texts = self.texts(limit, digits)
        if any(len(text) > limit or is_cut(text) for text in texts):
            return None
        return self.whole(limit) if digits and any(map(eq, texts, texts[1:])) else texts

    def _is_longer_than(self, limit: int) -> bool:
        """A quick test that is sure when it says yes. An item takes three characters."""
        value, step = self.moments[-1]
        per_item = 1 if number_of(value) in self.history.text_lengths else 3
        return per_item * self.history.size(value, step) > limit

    def line(self, digits: int | None = None) -> str:
        """One line of text: whole values if they are short, else the elements that changed."""
        whole = self.whole(digits=digits)
        return ARROW.join(whole) if whole else ", ".join(self.brief(WHOLE_WIDTH // 2, digits))

    @property
    def digits(self) -> int | None:
        """One step shows floats in full, and a summary of many rounds them."""
        return None if self.last_step - self.before == 1 else SUMMARY_DIGITS

    def sentence(self, limit: int = WHOLE_WIDTH) -> str:
        name = visible(self.name)
        return f"{name} stays {self.texts(limit)[0]}" if self.stays else f"{name}: {self.line()}"

    def readable(self, width: int) -> list[str]:
        """Lines for a card: the whole values if each fits a line, else the brief form."""
        if whole := self.whole(width, self.digits):
            return [ARROW.join(whole)]
        if self.moments[0].value is ABSENT and len(self.moments) == 2:  # It may take a few lines.
            return self.whole(digits=self.digits) or self.texts(2 * width, BRIEF_DIGITS)
        return self.brief(width, SUMMARY_DIGITS, most=6)

    def brief(self, width: int, digits: int | None = BRIEF_DIGITS, most: int = 4) -> list[str]:
        """Short lines that never hide the change."""
        first, last = self.moments[0], self.moments[-1]
        if self.edited and self._is_longer_than(width) and self.elements[0]:
            return self._element_lines(width, digits, most)
        texts = self.texts(width, digits)
        if len(texts) == 3 and len(ARROW.join(texts)) > width and texts[0] != texts[2]:
            texts[1] = MORE
        fits = len(ARROW.join(texts)) <= width and not any(map(is_cut, texts))
        if first.value is ABSENT or last.value is ABSENT or self.stays:
            return [ARROW.join(texts)] if fits else [texts[-1]]
        if fits and not any(map(eq, texts, texts[1:])):
            return [ARROW.join(texts)]
        if not self.edited and texts[-1] != texts[0]:
            return [f"{MORE}{ARROW}{texts[-1]}" if len(texts) > 2 else ARROW.lstrip() + texts[-1]]
        # With no element changed, it came back to where it began.
        return self._element_lines(width, digits, most) or [f"{MORE}{ARROW}{texts[-1]}"]

    def _element_lines(self, width: int, digits: int | None, most: int) -> list[str]:
        elements, more = self.elements
        shown = elements[: most if len(elements) + more <= most else most - 1]
        lines = [element_text(self.history, element, width, digits) for element in shown]
        more += len(elements) - len(shown)
        if more:
            lines.append(f"and {counted(more, 'more change')}" if self.edited else "and more")
        return lines

    @cached_property
    def elements(self) -> tuple[list[Element], int]:
        """The places that changed, and how many further changes there are."""
        history = self.history
        if not self.edited:
            found = list(islice(compare(history, self.moments[0], self.moments[-1]), 6))
            return found, 0
        spans = {
            n: history.objects[n].edits_between(self.before, self.last_step) for n in self.edited
        }
        total = sum(map(len, spans.values()))
        streams = (map(history.objects[n].edits.__getitem__, span) for n, span in spans.items())
        taken = _MERGED_EDITS if total <= _MERGED_EDITS else 6
        merged: dict[object, Element] = {}
        for index, edit in enumerate(islice(merge(*streams, key=step_of), taken)):
            for element in islice(elements_of(history, edit, self.edited[edit[1]]), _MERGED_EDITS):
                # Items that come and go shift the rest, so only replacements are joined up.
                replaces = ABSENT not in (element.old.value, element.new.value)
                earlier = merged.get(element.label) if replaces else None
                if earlier and earlier.new.value is not ABSENT:
                    merged[element.label] = earlier._replace(new=element.new)
                else:
                    is_taken = element.label in merged
                    merged[(index, element.label) if is_taken else element.label] = element
        changed = [
            element
            for element in merged.values()
            if type(element.new.value) is list or differ(history, element.old, element.new)
        ]
        return changed, max(total - taken, 0)


class PossibleChange(VariableChange):
    """Of a variable that holds a value too large to keep, and shows no other change."""

    def texts(self, limit: int = WHOLE_WIDTH, digits: int | None = None) -> list[str]:
        return ["(too large to compare)"]


def possible_change(
    history: History, name: str, value: Value, before: int, last: int
) -> VariableChange:
    moments = [Moment(value, before), Moment(value, last)]
    return PossibleChange(history, name, moments, False, last, last, before)


def element_text(history: History, element: Element, width: int, digits: int | None) -> str:
    label, old, new = element
    room = max(width - len(label) - 3, 12)
    if old.value is ABSENT:
        return f"{label} + {moment_text(history, new, room, digits)}".lstrip()
    if new.value is ABSENT:
        return f"{label} − {moment_text(history, old, room, digits)}".lstrip()
    shorter = min(len(moment_text(history, each, room, digits) or "") for each in (old, new))
    limit = max(room - len(ARROW) - shorter, room // 2, 16)
    return f"{label} {ARROW.join(contrast(history, old, new, limit, digits))}".lstrip()


def changes_between(history: History, call: Call, before: int, last: int) -> list[VariableChange]:
    """What changed, or was assigned, after step `before` and up to step `last`, as `call` sees it.

    They come in order of first change. At one step, the names in the statement come first.
    """
    edits = _edits_by_variable(history, call, before, last)
    found: dict[str, VariableChange] = {}
    hidden: set[str] = set()
    for scope in history.scopes(call):
        for name, steps in history.bindings(scope).items():
            if steps[0] > last:
                break
            if name in hidden:
                continue
            hidden.add(name)
            bound = range(bisect_right(steps, before), bisect_right(steps, last))
            if bound or name in edits:
                binds = map(steps.__getitem__, bound)
                change = _follow(history, scope, name, (before, last), binds, edits.get(name, {}))
                if change:
                    found[name] = change

    def order(change: VariableChange) -> tuple[int, int]:
        action = history.action(change.first_step)
        names = (*action.binds, *history.statement(change.first_step).names, change.name)
        return change.first_step, names.index(change.name)

    return sorted(found.values(), key=order)


def _edits_by_variable(
    history: History, call: Call, before: int, last: int
) -> dict[str, dict[int, str]]:
    """For each variable, the edited objects that it reaches, with their paths."""
    span = history.edits_between(before, last)
    edits = history.edits[span.start : span.stop]
    # Many edits are traced from the last step only; a few, each from its own.
    groups: Iterator[tuple[int, Iterator[Edit]]] = (
        groupby(edits, step_of) if len(edits) <= _FEW_EDITS else iter([(last, iter(edits))])
    )
    reached: dict[str, dict[int, str]] = {}
    for step, group in groups:
        names = names_by_object(history.visible(step, call))
        for number in dict.fromkeys([edit[1] for edit in group]):
            for name, path in paths_to(history, number, step, names):
                reached.setdefault(name, {}).setdefault(number, path)
    return reached


def _follow(
    history: History,
    scope: Call,
    name: str,
    span: tuple[int, int],
    binds: Iterator[int],
    edited: dict[int, str],
) -> VariableChange | None:
    before, last = span
    streams = [
        map(step_of, map(each.edits.__getitem__, each.edits_between(before, last)))
        for each in map(history.objects.__getitem__, edited)
    ]
    moments = [Moment(history.value(scope, name, before), before)]
    first_step, assigned_at = 0, 0
    for step, _ in groupby(merge(binds, *streams) if streams else binds):
        moment, assigned_at = Moment(history.value(scope, name, step), step), assigned_at or step
        if _has_changed(history, moments[-1], moment, edited):
            moments.append(moment)
            first_step = first_step or step
            if len(moments) > 3 + (moments[0].value is ABSENT):
                break
    final = Moment(history.value(scope, name, last), last)
    skips = len(moments) > 3 + (moments[0].value is ABSENT)
    if skips:
        moments = [*moments[: 1 + (moments[0].value is ABSENT)], final]
    if moments[-1].value is ABSENT and len(moments) == 1:
        return None
    if len(moments) == 1 and holds_large_value(history, final.value, last):
        return possible_change(history, name, final.value, before, last)
    same_object = number_of(final.value) is not None and moments[0].value == final.value
    return VariableChange(
        history, name, moments, skips, first_step or assigned_at, last, before,
        edited if same_object else {},
    )  # fmt: skip


def _has_changed(history: History, old: Moment, new: Moment, edited: dict[int, str]) -> bool:
    if number_of(old.value) is None or old.value != new.value:
        return differ(history, old, new)
    kind = history.objects[new.value[0]].first.type
    if (kind.base, kind.detail) == ("scalar", KEYS):  # It does not see a dict's values change.
        dict_edits = (history.objects[number] for number in edited if edited[number] == ".mapping")
        return any(
            each.edits[index][2] != SET
            for each in dict_edits
            for index in each.edits_between(old.step, new.step)
        )
    if len(edited) > _FEW_EDITS:
        return True
    # The same object. An edit may have put in an equal object, or been undone by another.
    edits = [
        history.objects[number].edits[index]
        for number in edited
        for index in history.objects[number].edits_between(max(old.step, new.step - 1), new.step)
    ]
    elements = (element for edit in edits for element in elements_of(history, edit))
    if not any(differ(history, element.old, element.new) for element in elements):
        return False
    if len(edits) == 1 and (list(edited) == new.value or new.step - old.step == 1):
        return True
    if 3 * history.size(*new) > WHOLE_WIDTH:
        return True
    texts = [moment_text(history, moment, WHOLE_WIDTH) or "" for moment in (old, new)]
    return texts[0] != texts[1] or is_cut(texts[0])
