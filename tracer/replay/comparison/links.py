"""NumPy in step: the array whose elements a naive variable takes, pass by pass."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from math import prod

from tracer.replay.comparison.arrays import LibraryArray, arrays_of
from tracer.replay.comparison.made import Made, made_by_lines
from tracer.replay.comparison.results import mismatches
from tracer.replay.flow.loops import Loop, enclosing_loops, loop_starting_at
from tracer.replay.flow.run import Run
from tracer.replay.text.phrases import CUT, MORE, Phrase, joined, phrase, width_of
from tracer.replay.values.data import as_data
from tracer.replay.values.leaves import float_text
from tracer.replay.values.scopes import named_variables
from tracer.trace.contents import ABSENT
from tracer.trace.history import History

MAX_PASSES = 2000


@dataclass(frozen=True)
class Link:
    """A variable's value in one pass, as an element of an array of the NumPy version."""

    variable: str
    array: str
    line: int
    """The line of the NumPy version that made the array."""
    is_computed: bool
    shape: tuple[int, ...]
    """The axes that the passes run over."""
    elements: tuple[str, ...]
    index: int

    @property
    def element(self) -> str:
        """Such as `d0[3]`."""
        position = divmod(self.index, self.shape[1]) if len(self.shape) == 2 else (self.index,)
        return f"{self.array}[{', '.join(map(str, position))}]"

    @property
    def claim(self) -> str:
        """What can be said of its line."""
        return "computes every pass at once" if self.is_computed else "has the values in one array"

    def text(self, width: int, brackets: tuple[str, str] = ("‹", "›")) -> Phrase:
        """The array, with the current element picked out."""
        window = self.window(width)
        current = phrase(brackets[0], self.elements[self.index], brackets[1], role="changed")
        shown = [current if at == self.index else self.elements[at] for at in window]
        if window.start > 0:
            shown.insert(0, CUT)
        if window.stop < len(self.elements):
            shown.append(CUT)
        return phrase("[", joined(", ", shown), "]")

    def window(self, width: int) -> range:
        """The elements around the current one that fit in a width."""
        start, stop = self.index, self.index + 1
        width -= width_of(self.elements[start])
        for distance in range(1, len(self.elements)):
            for index in (self.index - distance, self.index + distance):
                if 0 <= index < len(self.elements):
                    width -= width_of(self.elements[index]) + 2
                    if width < 0:
                        return range(start, stop)
                    start, stop = min(start, index), max(stop, index + 1)
        return range(start, stop)


class Links:
    """Finds each loop's links once, when one of its steps is first shown."""

    def __init__(self, run: Run, library: History | None) -> None:
        self._run, self._library = run, library
        self._found: dict[tuple[int, int], list[tuple[Link, list[int]]]] = {}

    @cached_property
    def made(self) -> list[Made]:
        return made_by_lines(self._library) if self._library else []

    def built_up(self, loop: Loop) -> list[Made]:
        """What one line of the NumPy version makes, and this loop builds up pass by pass."""
        if not self.made or len(loop) < 2:
            return []
        declared, found = self._run.settings.links, []
        for change in self._run.changes(loop.stint.call, loop.first, loop.last):
            if change.is_certain and not change.is_new:
                name, ours = declared.get(change.name, change.name), _squeezed(as_data(change.last))
                alike = (each for each in self.made if each.name == name and each.is_computed)
                once = (each for each in alike if each.times == 1 and ours is not ABSENT)
                found += [each for each in once if _agree(ours, _squeezed(as_data(each.value)))][
                    -1:
                ]
        return found

    @cached_property
    def _arrays(self) -> dict[str, list[LibraryArray]]:
        return arrays_of(self._library) if self._library else {}

    def at(self, test: int, step: int) -> list[Link]:
        """For the pass that `test` is in: the links of the variables that are final by `step`."""
        history = self._run.history
        if not self._arrays:
            return []
        loops = list(enclosing_loops(history, test))
        links: dict[str, Link] = {}
        for depth, loop in enumerate(loops):
            key = loop.header, loop.first
            if key not in self._found:
                self._found[key] = list(self._search(loop, next(iter(loops[depth + 1 :]), None)))
            first, last = loop.bounds(loop.pass_at(test))
            for link, ends in self._found[key]:
                assigned = self._run.changes(loop.stint.call, first, min(step, last))
                later = self._run.changes(loop.stint.call, step + 1, last) if step < last else []
                is_ready = any(each.name == link.variable for each in assigned) or step >= last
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
        tests = outer.inside[history.action_index(loop.test(0))]
        place = bisect_left(tests, outer.first)
        while place < len(tests) and tests[place] <= outer.last and len(runs) < MAX_PASSES:
            runs.append(loop_starting_at(history, loop.stint, tests[place]) or loop)
            place = bisect_right(tests, max(runs[-1].last, tests[place]))
        return runs

    def _pass_ends(self, loops: list[Loop]) -> list[int]:
        if sum(map(len, loops)) > MAX_PASSES:
            return []
        return [loop.bounds(index)[1] for loop in loops for index in range(len(loop))]

    def _match(self, loop: Loop, name: str, ends: list[int], array: LibraryArray) -> Link | None:
        shape = next((array.shape[:n] for n in (1, 2) if prod(array.shape[:n]) == len(ends)), None)
        elements = as_data(array.value) if shape and len(ends) > 1 else None
        if not shape or not isinstance(elements, list):
            return None
        whole = elements
        if len(shape) == 2:
            elements = [each for row in elements if isinstance(row, list) for each in row]
        history = self._run.history

        def value_after(step: int) -> object:
            return as_data(named_variables(history, loop.stint.call, [name], step).get(name))

        def ends_with(step: int, index: int) -> bool:
            """For a list that the loop fills in: element `index` is done, and is the array's."""
            value = value_after(step)
            for position in divmod(index, shape[1]) if len(shape) == 2 else (index,):
                value = (
                    value[position] if isinstance(value, list) and position < len(value) else ABSENT
                )
            return _agree(value, elements[index])

        takes_each = all(
            _agree(value_after(end), each) for end, each in zip(ends, elements, strict=True)
        )
        if takes_each or (
            _agree(value_after(ends[-1]), whole) and all(map(ends_with, ends[:50], range(50)))
        ):
            texts = tuple(map(_brief, elements))
            return Link(name, array.name, array.line, array.is_computed, shape, texts, 0)
        return None


def _agree(one: object, other: object) -> bool:
    return next(mismatches(one, other), None) is None


def _squeezed(data: object) -> object:
    """Without axes of length 1, which NumPy keeps for broadcasting."""
    if not isinstance(data, list):
        return data
    return _squeezed(data[0]) if len(data) == 1 else list(map(_squeezed, data))


def _brief(element: object) -> str:
    if isinstance(element, list):
        shown = list(map(_brief, element[:6]))
        return f"[{', '.join([*shown, MORE] if len(element) > 6 else shown)}]"
    return float_text(element, 4) if isinstance(element, float) else repr(element)
