"""An oracle for cards. It reads each line as a learner would, and holds it to the states around it.

The states are whole texts, which the recorder's own oracle vouches for. It uses none of the code
that finds changes.
"""

import re
from collections import Counter, deque
from functools import cache
from itertools import groupby

from tracer.replay.cards.folding import children
from tracer.replay.values.notation import Notation
from tracer.replay.values.scopes import value_named
from tracer.replay.values.writing import write

WIDTHS = (36, 76, 200)
MISSING = object()
_PATH = r"(?:\[\d+\]|\[-\d+\]|\.\w+|(?<=[\w\]])…(?=[.\[]))*"
_ELEMENT = re.compile(rf"({_PATH}) ?(?:([+−←]) (.*)|(moves to the end))|({_PATH}) (.*) → (.*)")
_LEFT_OUT = re.compile(r"and (\d+|hundreds) more( changes?)?")


class Node:
    def __init__(self, **fields):
        vars(self).update(fields)

    def __repr__(self):
        return f"Node({', '.join(f'{name}={value!r}' for name, value in vars(self).items())})"


class SortedSet(frozenset):
    def __repr__(self):
        return f"{{{', '.join(map(repr, sorted(self)))}}}"


@cache
def parse(text):
    data = eval(text, {"Node": Node, "deque": deque})
    return SortedSet(data) if isinstance(data, set) else data


def follow(text, path):
    try:
        return eval(f"value{path}", {"value": parse(text)})
    except (LookupError, AttributeError, TypeError):
        return MISSING


def reads_as(shown, whole):
    """Whether a shown text is the whole one, but for marks, fields' names and parts left out."""
    if whole is None:
        return shown == "(deleted)"
    shown = re.sub(r"[‹›]|^another |\w+=", "", shown)
    whole = re.sub(r"\w+=", "", whole)
    first, *pieces = re.split("…|<cycle>", shown)
    if not pieces:
        return shown == whole
    position = len(first) if whole.startswith(first) else -1
    for piece in pieces[:-1]:
        position = position if position < 0 else whole.find(piece, position)
    return position >= 0 and whole.endswith(pieces[-1][-1:])


class Subject:
    """One variable over some steps."""

    def __init__(self, oracle, call, name, first, last):
        self.states = [oracle.state(call, name, step) for step in range(first - 1, last + 1)]
        self.before, self.after = self.states[0], self.states[-1]
        start, end = (value_named(oracle.history, call, name, at) for at in (first - 1, last))
        self.is_one_object = start and end and start.identity == end.identity is not None
        self.values = [text for text, _ in groupby(self.states)][self.before is None :]
        # `...` does not say where a cycle leads, so these texts cannot show every change.
        self.has_cycle = any("..." in each for each in self.states if each)

    def check(self, lines, claims):
        if (lines[0].endswith(" and back") and lines[0].startswith("→ ")) or lines[0].count(
            "→ … →"
        ) > 1:
            claims["there and back"] += 1
            deepest = (
                lines[0].removesuffix(" and back").split("→ ")[-3 if "→ … →" in lines[0] else 1]
            )
            assert self.before == self.after
            assert any(reads_as(deepest.strip(), state) for state in self.states)
        elif lines == ["—"]:
            claims["unchanged"] += 1
            assert len(set(self.states)) == 1
        elif lines == ["changes, and back"]:
            assert self.before == self.after
            assert len(self.values) > 2 or self.has_cycle
        elif any(_is_element(line) for line in lines):
            claims["elements"] += 1
            self._check_elements(lines)
        else:
            claims["values"] += 1
            self._check_values(lines[0])

    def _check_values(self, line):
        shown = line.removeprefix("→ ").split(" → ")
        assert reads_as(shown[-1], self.after)
        if self.has_cycle:
            return
        assert len(set(self.states)) > 1
        if len(shown) > 1 and shown[0] != "…":
            assert reads_as(shown[0], self.values[0])
        if "…" in shown:
            assert len(self.values) > 2 or (self.before is None and len(self.values) > 1)
        elif len(shown) > 1:
            assert len(shown) == len(self.values)
            assert all(map(reads_as, shown, self.values))
        if "‹" in line:
            assert self.is_one_object
            self._check_marks(shown[-1])

    def _check_marks(self, line):
        """In a flat list, what is not marked was there before, in the same order."""
        items = line[1:-1].split(", ")
        if line[0] == "[" and not re.search(r"[\[({]", line[1:] + self.before[1:]):
            earlier = iter(self.before[1:-1].split(", "))
            assert all(item in earlier for item in items if "‹" not in item)

    def _check_elements(self, lines):
        assert self.is_one_object, "the name was bound to another object: nothing was edited"
        assert self.before != self.after or self.has_cycle
        claims = [_ELEMENT.fullmatch(line) for line in lines if not _LEFT_OUT.fullmatch(line)]
        for line, claim in zip(lines, claims, strict=False):
            if "…" not in line.partition(" ")[0] and not self.has_cycle:
                self._check_element(*claim.groups())
        if len(claims) == len(lines) and all(claims):
            self._check_nothing_is_missing([claim.groups() for claim in claims])

    def _check_element(self, path, sign, value, moves, replaced, old, new):
        had, has = (follow(each, replaced or path) for each in (self.before, self.after))
        if replaced:
            assert MISSING not in (had, has)
            assert reads_as(old, repr(had))
            assert reads_as(new, repr(has))
            assert repr(had) != repr(has)
        elif moves:
            assert repr(had) == repr(has)
        elif isinstance(has, SortedSet):
            assert (int(value) in had, int(value) in has) == (sign == "−", sign == "+")
        else:
            assert reads_as(value, repr(had if sign == "−" else has))
            if self.before[0] == "{" and path.count("[") == 1 and "." not in path:
                assert (has if sign == "−" else had) is MISSING

    def _check_nothing_is_missing(self, claims):
        """Of a flat list: doing what the lines say turns the one state into the other."""
        flat = r"(deque\()?\[[^\[({]*\]\)?"
        if not all(re.fullmatch(flat, each) for each in (self.before, self.after)):
            return
        items, after = list(parse(self.before)), parse(self.after)
        signs = [(int((claim[0] or claim[4])[1:-1]), claim[1]) for claim in claims]
        for index in sorted((index for index, sign in signs if sign == "−"), reverse=True):
            del items[index]
        for index, sign in sorted(each for each in signs if each[1] != "−"):
            items[index : index + (sign != "+")] = [after[index]]
        assert items == list(after)


def _is_element(line):
    found = _ELEMENT.fullmatch(line)
    # `[3] → [4]` is a list of one item, where `[3] 0 → 4` is an element.
    return bool(found and (found[2] or found[4] or (found[5] and not found[6].startswith("→"))))


class Oracle:
    def __init__(self, trace):
        self.replay, self.history = trace._replay, trace._replay.history
        self.claims = Counter()
        self.state = cache(self._state)

    def _state(self, call, name, step):
        value = value_named(self.history, call, name, step)
        return value and str(write(value, Notation(as_repr=True)))

    def check(self, most_cards=80):
        """Outermost cards first. It returns how many claims of each kind it checked."""
        cards = list(self.replay.cards)
        for card in cards:
            self._check_card(card)
            if len(cards) < most_cards and card.kind != "step" and "Node" not in card.title[:5]:
                cards += children(card)[:8]
        return self.claims

    def _check_card(self, card):
        def subject(name, first=card.first, last=card.step):
            return Subject(self, card.stint.call, name, first, last)

        if card.statement.kind in ("def", "class", "import") and card.kind != "calls":
            return
        for width in WIDTHS:
            shown = self.replay.show(card, width)
            for name, lines in shown.values:
                if name != "serials":
                    self._check(subject(name), lines, card, name)
            for part in shown.table.fitted.parts if shown.table else ():
                for column in filter(lambda each: each.is_variable, part):
                    for row, cell in zip(shown.table.fitted.passes, column.cells, strict=True):
                        self._check(
                            subject(column.heading, row.first, row.last), cell, row, column.heading
                        )
        for remark in shown.remarks:
            if found := re.fullmatch(
                rf"(\w+)({_PATH}) stays (.*?)(, but is another object)?", remark
            ):
                self._check_stays(subject(found[1]), found[2], found[3])
        if card.kind in ("step", "pass", "loop") and not card.is_failure:
            self._check_listed(card, subject)
        if found := re.match(r"(\d+) calls of ", card.title):
            self._check_calls(card, int(found[1]))

    def _check(self, subject, lines, where, name):
        try:
            subject.check(list(lines), self.claims)
        except AssertionError as error:
            error.add_note(f"steps {where.first} to {where.last}, {name}: {lines}")
            error.add_note(f"before: {subject.before}\nafter:  {subject.after}")
            raise

    def _check_stays(self, subject, path, text):
        self.claims["stays"] += 1
        if not subject.has_cycle:
            texts = {repr(follow(state, path)) for state in subject.states}
            assert len(texts) == 1
            assert reads_as(text, texts.pop())

    def _check_listed(self, card, subject):
        """Every variable that changed is among its values."""
        changes = self.replay.run.changes(card.stint.call, card.first, card.step)
        listed = {change.name for change in changes if not change.stays}
        for name in self.replay.run.data_at(card.step, card.stint.call):
            if name not in listed and card.first > card.stint.first:
                assert len(set(subject(name).states)) == 1, (card.first, card.last, name)

    def _check_calls(self, card, count):
        self.claims["calls"] += 1
        history, depth = self.history, card.stint.depth + 1
        steps = range(card.first, card.last + 1)
        starts = [at for at in steps if history.action(at).event == "call"]
        assert count == sum(history.stint(at).depth == depth for at in starts)
