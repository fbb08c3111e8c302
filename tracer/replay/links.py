"""NumPy in step: the array whose elements a naive variable takes, pass by pass."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from math import prod
from typing import Any

from tracer.replay.cards import Card, PassCard
from tracer.replay.data import as_data
from tracer.replay.loops import Loop, enclosing_loops, loop_starting_at
from tracer.replay.results import mismatches
from tracer.replay.run import Run
from tracer.replay.text import float_text
from tracer.trace.history import History
from tracer.trace.objects import ABSENT, Value, number_of

MAX_PASSES = 2000
_VALUES_PER_ARRAY = 60


@dataclass(frozen=True)
class Array:
    """One value of a variable of the NumPy version."""

    name: str
    step: int
    line: int
    value: Value
    shape: tuple[int, ...]


@dataclass(frozen=True)
class Link:
    variable: str
    array: str
    line: int
    """The line of the NumPy version that computed every element at once."""
    shape: tuple[int, ...]
    """The axes that the passes run over."""
    elements: tuple[str, ...]
    index: int

    @property
    def element(self) -> str:
        """Such as `d0[3]`."""
        position = divmod(self.index, self.shape[1]) if len(self.shape) == 2 else (self.index,)
        return f"{self.array}[{', '.join(map(str, position))}]"

    def text(self, width: int) -> str:
        """The array, with the current element between `‹` and `›`."""
        window = self.window(width)
        shown = [
            f"‹{self.elements[at]}›" if at == self.index else self.elements[at] for at in window
        ]
        more = window.start > 0, window.stop < len(self.elements)
        return f"[{', '.join(['…'] * more[0] + shown + ['…'] * more[1])}]"

    def window(self, width: int) -> range:
        """The elements around the current one that fit in a width."""
        start, stop = self.index, self.index + 1
        width -= len(self.elements[start])
        for distance in range(1, len(self.elements)):
            for index in (self.index - distance, self.index + distance):
                if 0 <= index < len(self.elements):
                    width -= len(self.elements[index]) + 2
                    if width < 0:
                        return range(start, stop)
                    start, stop = min(start, index), max(stop, index + 1)
        return range(start, stop)


class Links:
    def __init__(self, run: Run, library: History) -> None:
        self._run, self._library = run, library
        self._found: dict[tuple[int, int], list[tuple[Link, list[int]]]] = {}

    @cached_property
    def _arrays(self) -> dict[str, list[Array]]:
        library, arrays = self._library, dict[str, list[Array]]()
        for call in library.calls[:200]:
            for name, steps in library.bindings(call).items():
                for step in steps[:_VALUES_PER_ARRAY]:
                    value = library.value(call, name, step)
                    if (number := number_of(value)) is None or step > len(library):
                        continue
                    edits = library.objects[number].edits
                    for moment in (step, *(edit[0] for edit in edits[-1:] if edit[0] > step)):
                        contents = library.contents(number, moment)
                        statement = library.statement(min(moment, len(library)))
                        # A list that is filled in piece by piece was not computed at once.
                        whole = contents.type.base == "array" or (
                            contents.type.base == "list" and not edits
                        )
                        if whole and not statement.file:
                            shape = contents.type.shape or (len(contents.items),)
                            found = Array(name, moment, statement.line, value, shape)
                            arrays.setdefault(name, []).append(found)
        return arrays

    def at(self, card: Card) -> list[Link]:
        """The links of the variables that have had their value for the card's pass."""
        history = self._run.history
        if card.kind in ("end", "calls") or not self._arrays:
            return []
        test = card.loop.test(card.row.index) if isinstance(card, PassCard) else card.step
        loops = list(enclosing_loops(history, test))
        links: dict[str, Link] = {}
        for depth, loop in enumerate(loops):
            key = loop.header, loop.first
            if key not in self._found:
                self._found[key] = list(self._search(loop, next(iter(loops[depth + 1 :]), None)))
            first, last = loop.bounds(loop.pass_at(test))
            for link, ends in self._found[key]:
                assigned = self._run.changes(loop.stint.call, first, min(card.step, last))
                later = (
                    self._run.changes(loop.stint.call, card.step + 1, last)
                    if card.step < last
                    else []
                )
                is_ready = any(each.name == link.variable for each in assigned) or card.step >= last
                if is_ready and all(each.name != link.variable or each.stays for each in later):
                    index = bisect_left(ends, last)
                    links.setdefault(link.array, replace(link, index=index))
        return list(links.values())

    def _search(self, loop: Loop, outer: Loop | None) -> Iterator[tuple[Link, list[int]]]:
        if len(loop) > MAX_PASSES:
            return
        declared = self._run.settings.links
        groups = [self._pass_ends([loop])]
        if outer and len(outer) * len(loop) <= MAX_PASSES:
            groups.insert(0, self._pass_ends(self._siblings(loop, outer)))
        for change in self._run.changes(loop.stint.call, loop.first, loop.last):
            arrays = self._arrays.get(declared.get(change.name, change.name), [])
            matches = (
                (link, ends)
                for ends in groups
                for array in arrays
                if (link := self._match(loop, change.name, ends, array))
            )
            if found := next(matches, None):
                yield found

    def _siblings(self, loop: Loop, outer: Loop) -> list[Loop]:
        """Every run of an inner loop within one run of the loop around it."""
        history, runs = self._run.history, list[Loop]()
        tests = outer.inside[history.log[history.positions[loop.test(0)]]]
        place = bisect_left(tests, outer.first)
        while place < len(tests) and tests[place] <= outer.last and len(runs) < MAX_PASSES:
            runs.append(loop_starting_at(history, loop.stint, tests[place]) or loop)
            place = bisect_right(tests, max(runs[-1].last, tests[place]))
        return runs

    def _pass_ends(self, loops: list[Loop]) -> list[int]:
        if sum(map(len, loops)) > MAX_PASSES:
            return []
        return [loop.bounds(index)[1] for loop in loops for index in range(len(loop))]

    def _match(self, loop: Loop, name: str, ends: list[int], array: Array) -> Link | None:
        shape = next((array.shape[:n] for n in (1, 2) if prod(array.shape[:n]) == len(ends)), None)
        elements = (
            as_data(self._library, array.value, array.step) if shape and len(ends) > 1 else None
        )
        if not shape or not isinstance(elements, list):
            return None
        whole = elements
        if len(shape) == 2:
            elements = [element for row in elements for element in row]
        history = self._run.history

        def value_after(step: int) -> Any:
            value = history.variables_named(loop.stint.call, [name], step).get(name, ABSENT)
            return as_data(history, value, step)

        def agree(one: Any, other: Any) -> bool:
            return next(mismatches(one, other), None) is None

        def ends_with(step: int, index: int) -> bool:
            """For a list that the loop fills in: element `index` is done, and is the array's."""
            value = value_after(step)
            for position in divmod(index, shape[1]) if len(shape) == 2 else (index,):
                value = (
                    value[position] if isinstance(value, list) and position < len(value) else ABSENT
                )
            return agree(value, elements[index])

        takes_each = all(
            agree(value_after(end), each) for end, each in zip(ends, elements, strict=True)
        )
        if takes_each or (
            agree(value_after(ends[-1]), whole) and all(map(ends_with, ends[:50], range(50)))
        ):
            return Link(name, array.name, array.line, shape, tuple(map(_brief, elements)), 0)
        return None


def _brief(element: Any) -> str:
    if isinstance(element, list):
        return f"[{', '.join(map(_brief, element[:6]))}{', …' * (len(element) > 6)}]"
    return float_text(element, 4) if isinstance(element, float) else repr(element)
