"""Which of a submission's statements and variables stand for which of the reference's."""

from collections import Counter
from collections.abc import Hashable, Iterator
from difflib import SequenceMatcher
from itertools import takewhile
from operator import eq

from tracer.teach.profiles import RESULT, Profile, Variable

_ALIKE = 0.5
_SAMPLED_VALUES = 500


class Pairing:
    """Both maps go from the submission to the reference."""

    def __init__(self, reference: Profile, submission: Profile) -> None:
        self.reference, self.submission = reference, submission
        self.statements = dict(self._align())
        # Only statements that ran are known, and a fault may keep most of them from running.
        aligned, ours, theirs = map(
            len, (self.statements, submission.statements, reference.statements)
        )
        self.same_outline = aligned == ours >= 4 or aligned >= max(0.7 * theirs, 0.5 * ours) > 0
        self._theirs = {each: reference.values(each) for each in list(reference.assignments)}
        self._ours = {each: submission.values(each) for each in list(submission.assignments)}
        self.variables: dict[Variable, Variable] = {}
        self.by_values_alone: set[Variable] = set()
        """Such a pair may show where a wrong result began, but not that a right one drifts."""
        self._pair_variables()

    def _align(self) -> Iterator[tuple[int, int]]:
        """By their shapes; one that was edited pairs with one like it in the same place."""
        ours, theirs = self.submission, self.reference
        matcher = SequenceMatcher(None, ours.shapes, theirs.shapes, autojunk=False)
        for tag, start, stop, their_start, their_stop in matcher.get_opcodes():
            free = list(range(their_start, their_stop))
            for at in range(start, stop) if tag in ("equal", "replace") else ():
                in_step = stop - start == their_stop - their_start
                match = next((each for each in free if self._alike(at, each, in_step)), None)
                if match is not None:
                    free = [each for each in free if each > match]
                    yield ours.statements[at], theirs.statements[match]

    def _alike(self, ours: int, theirs: int, in_step: bool) -> bool:
        one, other = self.submission.shapes[ours].split(), self.reference.shapes[theirs].split()
        if one == other:
            return True
        kinds = {
            profile.run.history.recording.statements[profile.statements[at]].kind
            for profile, at in ((self.submission, ours), (self.reference, theirs))
        }
        likeness = SequenceMatcher(None, one[:200], other[:200]).ratio()
        return len(kinds) == 1 and likeness >= (_ALIKE if in_step else 0.75)

    def _pair_variables(self) -> None:
        votes: Counter[tuple[Variable, Variable]] = Counter()
        for statement, its_pair in self.statements.items():
            written = (
                self.submission.targets.get(statement, {}),
                self.reference.targets.get(its_pair, {}),
            )
            votes.update(zip(*written, strict=False))
        # A name is trusted unless the values say that names were swapped.
        twins = {
            (ours, theirs)
            for ours, values in self._ours.items()
            for theirs, others in self._theirs.items()
            if values == others
        }
        taken_by_twins = {theirs for ours, theirs in twins if (ours, ours) not in twins}
        scored = []
        for ours, values in self._ours.items():
            for theirs, others in self._theirs.items():
                if (ours[1] == RESULT) != (theirs[1] == RESULT):
                    continue
                twin, vote = (ours, theirs) in twins, votes[ours, theirs] * self.same_outline
                named = ours[1] == theirs[1] and (ours == theirs or ours[1] != RESULT)
                trusted = named and (twin or vote or theirs not in taken_by_twins)
                likeness = 1.0 if twin and _telling(values) else _likeness(values, others)
                # In programs of different outlines, two counters named `i` may be chance.
                counts = ours in self.submission.counters or theirs in self.reference.counters
                if counts and not self.same_outline and values[0] != others[0]:
                    continue
                if named or vote or likeness:
                    # Any two of values, place and name agreeing beat any one of them.
                    signs = twin + bool(vote) + trusted
                    rank = (
                        signs,
                        twin and bool(vote),
                        bool(vote),
                        trusted,
                        likeness,
                        ours == theirs,
                        vote,
                    )
                    scored.append((rank, ours, theirs, named or vote))
        for _, ours, theirs, is_sure in sorted(scored, key=lambda each: each[0], reverse=True):
            if ours not in self.variables and theirs not in self.variables.values():
                self.variables[ours] = theirs
                if not is_sure:
                    self.by_values_alone.add(ours)

    @property
    def is_close(self) -> bool:
        """Whether the two have enough in common for a line to be blamed."""
        agreeing = {
            ours
            for ours, theirs in self.variables.items()
            if not set(self._ours[ours]).isdisjoint(self._theirs[theirs])
        }
        if self.same_outline:
            return bool(agreeing) or any(ours == theirs for ours, theirs in self.variables.items())
        own = self._ours.keys() - self.submission.counters
        wanted = self._theirs.keys() - self.reference.counters
        wanted = {each for each in wanted if len(self._theirs[each]) > 1} or wanted
        paired = wanted.intersection(self.variables.values())
        return 2 * len(agreeing & own) >= len(own) > 0 and 2 * len(paired) >= len(wanted)


def _telling(values: list[Hashable]) -> bool:
    """Any two variables may both be 0, or both an empty list."""
    return len(values) > 1 or len(repr(values[0])) > 8


def _likeness(ours: list[Hashable], theirs: list[Hashable]) -> float:
    """From 0 to 1; 0 unless the values that two variables share could hardly be chance."""
    beginning = len(list(takewhile(bool, map(eq, ours, theirs))))
    one, other = set(ours[:_SAMPLED_VALUES]), set(theirs[:_SAMPLED_VALUES])
    shared = one & other
    overlap = len(shared) / len(one | other)
    distinctive = any(len(repr(value)) > 8 for value in shared)
    if ((beginning or ours[-1] == theirs[-1]) and distinctive) or (
        len(shared) >= 3 and overlap >= _ALIKE
    ):
        return (overlap + beginning / max(len(ours), len(theirs))) / 2
    return 0.0
