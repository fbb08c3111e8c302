"""Finding one run of a loop, and its passes, without visiting their steps."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property

from tracer.trace.history import History, Stint

_RARE_SHARE = 20
_RARE_PER_BRANCH = 2


def loops_around(history: History, statement: int) -> Iterator[int]:
    """The loops that a statement is part of, innermost first. A header is part of its own."""
    statements = history.recording.statements
    current: int | None = statement
    if statements[statement].kind not in ("for", "while"):
        current = statements[statement].loop
    while current is not None:
        yield current
        current = statements[current].loop


class Loop:
    """A loop from its first pass to its last. The test that ends it is not part of it."""

    def __init__(self, history: History, stint: Stint, first_test: int) -> None:
        self.history, self.stint = history, stint
        self.header = history.action(first_test).statement
        self.statement = history.recording.statements[self.header]
        self.inside: dict[int, list[int]] = {}
        """The steps of each action within the loop, over the whole call."""
        stop = stint.last + 1
        for index, steps in history.own_steps_by_action(stint.call).items():
            action = history.recording.actions[index]
            ends = action.statement == self.header and action.event not in ("true", "pause")
            if not ends and self.header in loops_around(history, action.statement):
                self.inside[index] = steps
            elif (place := bisect_right(steps, first_test)) < len(steps):
                stop = min(stop, steps[place])
        self._tests = self.inside[history.action_index(first_test)]
        self._span = range(bisect_left(self._tests, first_test), bisect_left(self._tests, stop))
        self.first = self._start_of(first_test)
        self.last = stint.last if stop > stint.last else self._start_of(stop) - 1

    def __len__(self) -> int:
        return len(self._span)

    def _start_of(self, step: int) -> int:
        """A step's first moment: that of the calls which it makes."""
        previous = self.history.previous_own_step(self.stint.call, step) or 0
        return max(previous + 1, self.stint.first)

    def test(self, index: int) -> int:
        return self._tests[self._span[index]]

    def bounds(self, index: int) -> tuple[int, int]:
        """The first and last steps of a pass, counted from 0."""
        last = self.last if index + 1 == len(self) else self._start_of(self.test(index + 1)) - 1
        return self._start_of(self.test(index)), last

    def pass_at(self, step: int) -> int:
        own = self.history.next_own_step(self.stint.call, step - 1) or step
        place = bisect_right(self._tests, own, self._span.start, self._span.stop)
        return max(place - self._span.start - 1, 0)

    def occurrences(self, first: int, last: int) -> Iterator[tuple[int, list[int], range]]:
        """Each action that ran between two steps, with its steps and their indexes there."""
        for action, steps in self.inside.items():
            if span := range(bisect_left(steps, first), bisect_right(steps, last)):
                yield action, steps, span

    @cached_property
    def inner_names(self) -> set[str]:
        """Variables that belong to loops inside this one, which first bind them."""
        history, names = self.history, set()
        for name, steps in history.bindings(history.scopes(self.stint.call)[0]).items():
            first = history.action(min(steps[0], len(history))).statement
            if self.header in list(loops_around(history, first))[1:]:
                names.add(name)
        return names

    @cached_property
    def rare_passes(self) -> list[int]:
        """Passes that went a way which few others did, rarest way first."""
        actions, found = self.history.recording.actions, []
        for action, steps, span in self.occurrences(self.first, self.last):
            branches = actions[action].event in ("true", "false", "raise")
            if branches and len(span) <= max(len(self) // _RARE_SHARE, 2):
                found += [(len(span), self.pass_at(steps[at])) for at in span[:_RARE_PER_BRANCH]]
        return list(dict.fromkeys(index for _, index in sorted(found)))


def loop_starting_at(history: History, stint: Stint, step: int) -> Loop | None:
    is_test = history.statement(step).kind in ("for", "while")
    return Loop(history, stint, step) if is_test and history.action(step).event == "true" else None


def enclosing_loops(history: History, step: int) -> Iterator[Loop]:
    """The runs of the loops that a step is in, within its own call, innermost first."""
    stint, actions = history.stint(step), history.recording.actions
    by_action = history.own_steps_by_action(stint.call)
    for header in loops_around(history, history.action(step).statement):
        start, tests = stint.first - 1, list[int]()
        for index, steps in by_action.items():
            action = actions[index]
            if action.statement == header and action.event == "true":
                tests = steps
            elif header not in loops_around(history, action.statement) or (
                action.statement == header and action.event != "pause"
            ):
                place = bisect_right(steps, step)
                start = max(start, steps[place - 1] if place else 0)
        place = bisect_right(tests, start)
        if place < len(tests) and tests[place] <= step:
            yield Loop(history, stint, tests[place])


def loop_of_test(history: History, test: int) -> Loop | None:
    """The run of a loop that a test of its header goes on with or ends, if it had a pass."""
    action, call = history.action(test), history.stint(test).call
    inside = test if action.event == "true" else history.previous_own_step(call, test)
    loops = enclosing_loops(history, inside) if inside else ()
    return next((loop for loop in loops if loop.header == action.statement), None)


def all_loops(history: History) -> Iterator[Loop]:
    """Every run of every loop, in order."""
    recording, ends = history.recording, dict[tuple[int, int], int]()
    tests = (
        step
        for action, steps in zip(recording.actions, history.steps_by_action, strict=True)
        if action.event == "true"
        and recording.statements[action.statement].kind in ("for", "while")
        for step in steps
    )
    for step in sorted(tests):
        stint = history.stint(step)
        key = id(stint), history.action(step).statement
        if step > ends.get(key, 0):
            loop = Loop(history, stint, step)
            ends[key] = loop.last
            yield loop
