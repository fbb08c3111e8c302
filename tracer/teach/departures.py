"""The first step at which a submission leaves the reference.

Where the two write a variable from corresponding statements, its values are compared one for one.
Elsewhere a value is wrong only if the counterpart never takes it, so a shortcut is no fault.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from tracer.replay.flow.loops import loop_of_test, loops_around
from tracer.teach.pairing import Pairing
from tracer.teach.profiles import Assignment, Profile, Variable


@dataclass(frozen=True)
class Departure:
    """A step of the submission that goes otherwise than the reference's."""

    step: int
    reference_step: int
    variable: Variable | None = None
    """None if a test went the other way."""
    found: Assignment | None = None
    expected: Assignment | None = None
    is_passing: bool = False
    """The variable is right again before the pass ends."""


class Departures:
    """Searches two paired programs for the steps at which they part."""

    def __init__(self, pairing: Pairing) -> None:
        self._pairing = pairing
        self._ours, self._theirs = pairing.submission, pairing.reference
        self._loops = self._pair_loops()
        self._harmless_loops: set[int] = set()

    def _pair_loops(self) -> dict[int, int]:
        """A `for` may have become a `while`, so loops also pair by their order."""
        ours, theirs = (
            [each for each in side.statements if _kind(side, each) in ("for", "while")]
            for side in (self._ours, self._theirs)
        )
        return (
            dict(zip(ours, theirs, strict=True))
            if len(ours) == len(theirs) and self._pairing.same_outline
            else {}
        )

    def strays(self) -> list[Departure]:
        """For each variable, the first value that its counterpart never takes."""
        pairs = self._pairing.variables.items()
        found = (
            self._stray(*pair) for pair in pairs if pair[0] not in self._pairing.by_values_alone
        )
        return [departure for departure in found if departure]

    def first(self) -> Departure | None:
        while True:
            candidates = [*self._tests(), *self._variables()]
            first = min(
                candidates,
                key=lambda each: (each.is_passing, each.step, each.variable is not None),
                default=None,
            )
            if first is None:
                return None
            header = self._ours.run.history.action(first.step).statement
            if not self._ends_right(first, header):
                return first
            self._harmless_loops.add(header)

    def _is_excused(self, statement: int) -> bool:
        return not self._harmless_loops.isdisjoint(loops_around(self._ours.run.history, statement))

    def _tests(self) -> Iterator[Departure]:
        for ours, theirs in {**self._loops, **self._pairing.statements}.items():
            ways = zip(
                self._ours.tests.get(ours, ()), self._theirs.tests.get(theirs, ()), strict=False
            )
            differing = next(
                ((one[0], other[0]) for one, other in ways if one[1] != other[1]), None
            )
            if differing and not self._is_excused(ours) and not self._is_mirrored(ours, theirs):
                yield Departure(*differing)

    def _is_mirrored(self, ours: int, theirs: int) -> bool:
        """An `if` written the other way round, with its branches swapped to match."""
        ways = zip(self._ours.tests[ours], self._theirs.tests[theirs], strict=False)
        if _kind(self._ours, ours) != "if" or any(one[1] == other[1] for one, other in ways):
            return False
        following = [
            side.run.history.action(
                min(side.tests[test][0][0] + 1, len(side.run.history))
            ).statement
            for side, test in ((self._ours, ours), (self._theirs, theirs))
        ]
        shapes = [
            side.shapes[side.statements.index(statement)]
            for side, statement in zip((self._ours, self._theirs), following, strict=True)
        ]
        return shapes[0] == shapes[1] and self._pairing.statements.get(following[0]) != following[1]

    def _variables(self) -> Iterator[Departure]:
        aligned = self._pairing.statements
        for ours, theirs in self._pairing.variables.items():
            found, expected = self._ours.assignments[ours], self._theirs.assignments[theirs]
            writers = {each.statement for each in found}
            one_for_one = {aligned.get(each) for each in writers} == {
                each.statement for each in expected
            }
            if one_for_one and not any(map(self._is_excused, writers)):
                pairs = enumerate(zip(found, expected, strict=False))
                at = next((at for at, (one, other) in pairs if one.value != other.value), None)
                if at is not None:
                    following = zip(found[at + 1 : at + 2], expected[at + 1 : at + 2], strict=False)
                    heals = any(one.value == other.value for one, other in following)
                    passing = heals and self._is_one_pass(found[at], found[at + 1])
                    yield Departure(
                        found[at].step, expected[at].step, ours, found[at], expected[at], passing
                    )
                    if not passing:
                        continue
            stray = self._stray(ours, theirs)
            if stray and stray.found and stray.found.statement not in self._harmless_loops:
                yield stray

    def _stray(self, ours: Variable, theirs: Variable) -> Departure | None:
        found, expected = self._ours.assignments[ours], self._theirs.assignments[theirs]
        places: dict[object, int] = {}
        for at, each in enumerate(expected):
            places.setdefault(each.value, at)
        passing, reached = None, -1
        for at, each in enumerate(found):
            if each.value in places:
                keeps_step = (
                    reached + 1 < len(expected) and expected[reached + 1].value == each.value
                )
                reached = reached + 1 if keeps_step else max(reached, places[each.value])
                continue
            if theirs in self._theirs.counters and self._ends_a_while(each):
                continue  # The counter of a `while` goes one past the last value of a `for`'s.
            later = (other for other in found[at + 1 : at + 5] if other.value in places)
            heals = any(self._is_one_pass(each, other) for other in later)
            due = expected[min(reached + 1, len(expected) - 1)]
            departure = Departure(each.step, due.step, ours, each, due, heals)
            if not heals:
                return departure
            passing = passing or departure
        return passing

    def _ends_a_while(self, assignment: Assignment) -> bool:
        history = self._ours.run.history
        test = history.next_own_step(history.stint(assignment.step).call, assignment.step)
        return test is not None and (history.statement(test).kind, history.action(test).event) == (
            "while",
            "false",
        )

    def _is_one_pass(self, one: Assignment, other: Assignment) -> bool:
        history = self._ours.run.history
        between = range(one.step + 1, min(other.step, one.step + 30) + 1)
        turns = any(history.statement(step).kind in ("for", "while") for step in between)
        return one.call is other.call and other.step - one.step < 30 and not turns

    def _ends_right(self, departure: Departure, header: int) -> bool:
        """Whether a loop that took other passes still left the variables from before it right."""
        if _kind(self._ours, header) not in ("for", "while") or header in self._harmless_loops:
            return False
        our_loop = loop_of_test(self._ours.run.history, departure.step)
        their_loop = loop_of_test(self._theirs.run.history, departure.reference_step)
        if our_loop is None or their_loop is None:
            return False
        compared = 0
        for ours, theirs in self._pairing.variables.items():
            sides = self._ours.assignments[ours], self._theirs.assignments[theirs]
            if sides[0][0].step >= our_loop.first or ours in self._ours.targets.get(header, ()):
                continue
            ends = [
                [each.value for each in side if each.step <= loop.last][-1:]
                for side, loop in zip(sides, (our_loop, their_loop), strict=True)
            ]
            if ends[0] != ends[1]:
                return False
            compared += 1
        return compared > 0 and self._ours.run.end.reason == "finished"


def _kind(profile: Profile, statement: int) -> str:
    return profile.run.history.recording.statements[statement].kind
