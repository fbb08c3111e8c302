"""The verdict on a submission, and an account of where it first goes wrong."""

from copy import copy
from functools import cached_property
from typing import Literal

from msgspec import Struct

from tracer.errors import TracerError
from tracer.printable import printable
from tracer.replay.changes.intervals import Interval
from tracer.replay.changes.readable import LONG_RUN
from tracer.replay.changes.steps import step_changes
from tracer.replay.changes.wording import element_text, value_text
from tracer.replay.comparison.results import first_mismatch, marked_result, mismatches
from tracer.replay.comparison.returned import Returned, gave_a_value, returned_values
from tracer.replay.comparison.transcript import transcript
from tracer.replay.comparison.verdict import ended_well, failure_text
from tracer.replay.flow.exceptions import fatal_step, path_of_exception
from tracer.replay.flow.loops import enclosing_loops, loop_of_test
from tracer.replay.flow.run import Run
from tracer.replay.replay import Replay
from tracer.replay.text.phrases import clip
from tracer.replay.text.words import counted
from tracer.replay.values import scopes
from tracer.replay.values.data import as_data
from tracer.replay.values.sharing import sharing
from tracer.teach.departures import Departure, Departures
from tracer.teach.pairing import Pairing
from tracer.teach.printing import WrongLine, first_wrong_line
from tracer.teach.profiles import RESULT, Assignment, Profile, Variable
from tracer.trace.history import STDOUT

Verdict = Literal["same", "drifts", "differs", "error", "limit"]
_VALUE_WIDTH = 100


class Feedback(Struct):
    """The fields after `message` are null where no step can be blamed."""

    submission: str
    verdict: Verdict
    summary: str = ""
    message: str = ""
    line: int | None = None
    variable: str | None = None
    file: str | None = None
    step: int | None = None
    passes: str | None = None
    code: str | None = None
    expected: str | None = None
    found: str | None = None
    reference_line: int | None = None
    reference_code: str | None = None
    reference_variable: str | None = None
    sharing: str | None = None


class Marker:
    """Compares submissions with one reference."""

    def __init__(self, reference: Replay, name: str) -> None:
        if not ended_well(reference.document.end):
            raise TracerError(
                f"{name}: the reference failed: {failure_text(reference.document.end)}"
            )
        values = returned_values(reference.history)
        self._values = values if gave_a_value(values) else []
        if not self._values and not reference.history.printed().strip():
            cause = "gives None and prints nothing" if values else "prints nothing"
            raise TracerError(f"{name}: nothing to judge: the reference {cause}")
        if unknown := [each for each in self._values if not each.is_known]:
            raise TracerError(
                f"{name}: nothing to judge: the trace does not hold all of"
                f" {clip(unknown[0].text, 60)}; wrap the call in list(), or call for a part of it"
            )
        self._run = reference.run
        self._most_items = 400 if len(reference.history) <= LONG_RUN else 16
        self._result = None if self._values else marked_result(transcript(reference.history))

    @cached_property
    def _reference(self) -> Profile:
        return Profile(self._run, self._most_items)

    def compare(self, name: str, submission: Replay) -> Feedback:
        run, end = submission.run, submission.document.end
        if end.reason == "limit":
            return _stopped(Feedback(name, "limit", end.message), run)
        if not ended_well(end):
            feedback = Feedback(name, "error", failure_text(end))
        elif self._values:
            feedback = _judge_values(name, returned_values(run.history), self._values)
        elif self._result is not None:
            feedback = _judge_result(name, marked_result(transcript(run.history)), self._result)
        elif wrong := first_wrong_line(run.history, self._run.history):
            return self._explain_output(Feedback(name, "differs", wrong.summary), run, wrong)
        else:
            feedback = Feedback(name, "same", "the same output")
        return self._find_cause(feedback, run)

    def _find_cause(self, feedback: Feedback, run: Run) -> Feedback:
        if feedback.verdict == "same" and run.history.log == self._run.history.log:
            return feedback
        pairing = Pairing(self._reference, Profile(run, self._most_items))
        if not pairing.is_close:
            feedback.message = (
                "The programs have too little in common to pair, so only the results count."
            )
            return _stopped(feedback, run) if feedback.verdict == "error" else feedback
        departures = Departures(pairing)
        if feedback.verdict == "same":
            strays = [
                each for each in departures.strays() if not (each.is_passing and _is_partial(each))
            ]
            if not strays:
                return feedback
            feedback.verdict, feedback.summary = (
                "drifts",
                "the right result, by way of other values",
            )
            departure = departures.first() or min(strays, key=lambda each: each.step)
        else:
            departure = departures.first()  # type: ignore[assignment]
        if departure and not (departure.is_passing and feedback.verdict != "drifts"):
            self._explain(feedback, pairing, departure)
        elif feedback.verdict == "error":
            _stopped(feedback, run)
        elif (
            self._result is not None
            and pairing.same_outline
            and len(pairing.variables) == len(self._reference.assignments)
        ):
            self._blame_printing(feedback, run)
        else:
            feedback.message = "No variable that could be paired takes a wrong value."
        return feedback

    def _explain_output(self, feedback: Feedback, run: Run, wrong: WrongLine) -> Feedback:
        """Blame a value that went wrong before the line was printed, or else the printing."""
        cause = self._find_cause(copy(feedback), run)
        found, expected = wrong.found, wrong.expected
        if cause.step and not (found and found.step and found.step < cause.step):
            return cause
        feedback.message = f"The output first differs at its line {wrong.number:,}."
        if found and found.step and expected and expected.step:
            _locate(feedback, run, found.step)
            self._locate_reference(feedback, expected.step)
            feedback.found, feedback.expected = printable(found.text), printable(expected.text)
        elif found and found.step:
            feedback.line = run.history.statement(found.step).line
        return feedback

    def _blame_printing(self, feedback: Feedback, run: Run) -> None:
        result = marked_result(transcript(run.history))
        steps = [
            min(
                max(
                    (each.step for each in side.history.outputs if each.stream == STDOUT), default=0
                ),
                len(side.history),
            )
            for side in (run, self._run)
        ]
        if all(steps):
            _locate(feedback, run, steps[0])
            self._locate_reference(feedback, steps[1])
            feedback.expected, feedback.found = (
                clip(printable(each or ""), _VALUE_WIDTH) for each in (self._result, result)
            )
            feedback.message = "Every variable is right, but this line prints something else."

    def _locate_reference(self, feedback: Feedback, step: int) -> None:
        statement = self._run.history.statement(step)
        feedback.reference_line, feedback.reference_code = (
            statement.line,
            self._run.summary(statement),
        )

    def _explain(self, feedback: Feedback, pairing: Pairing, departure: Departure) -> None:
        run = pairing.submission.run
        _locate(feedback, run, departure.step)
        self._locate_reference(feedback, departure.reference_step)
        if not (departure.variable and departure.found and departure.expected):
            _explain_test(feedback, run, departure.step)
            return
        ours = _Disputed(run, departure.variable, departure.found)
        theirs = _Disputed(self._run, pairing.variables[departure.variable], departure.expected)
        feedback.variable, feedback.reference_variable = ours.name, theirs.name
        feedback.found, feedback.expected = found, expected = ours.text, theirs.text
        place, *elements = next(mismatches(ours.data, theirs.data), ("",))
        if place:
            found, expected = (clip(repr(element), 40) for element in elements)
        elif found == expected:  # Too large to compare whole.
            feedback.found, feedback.expected = found, expected = ours.written, theirs.written
        feedback.message = (
            f"{ours.name}{printable(place)} becomes {found}, where the reference has {expected}."
        )
        in_place = run.history.has_edits_between(departure.step - 1, departure.step)
        if in_place and len(ours.sharing) > len(theirs.sharing):
            feedback.sharing = next(
                (each for each in ours.sharing if each not in theirs.sharing), None
            )
            feedback.message += f" The cause is sharing: {feedback.sharing}."


class _Disputed:
    """One program's variable, at the assignment where the two part."""

    def __init__(self, run: Run, variable: Variable, assignment: Assignment) -> None:
        history, step, (function, name) = run.history, assignment.step, variable
        self.name = printable(f"{RESULT} of {function}" if name == RESULT else name)
        value = (
            scopes.returned(history, history.stint(step))
            if name == RESULT
            else scopes.variable(history, assignment.call, name, step)
        )
        self.text: str = value_text(value, _VALUE_WIDTH)
        self.data = as_data(value)
        self.written = "no change"
        if first := next(step_changes(history, step), None):
            text = element_text(Interval(history, step - 1, step), first.change, _VALUE_WIDTH, None)
            self.written = f"{first.name}{'' if first.change.path else ' '}{text}"
        self.sharing = [str(each) for each in sharing(run.data_at(step)) if name in each.names]


def _judge_result(name: str, result: str | None, expected: str) -> Feedback:
    if result is None:
        return Feedback(name, "differs", "it prints no RESULT line")
    if mismatch := first_mismatch(result, expected):
        summary = f"RESULT{mismatch.place} is {mismatch.first}, not {mismatch.second}"
        return Feedback(name, "differs", summary)
    return Feedback(name, "same", "the same result")


def _judge_values(name: str, values: list[Returned], expected: list[Returned]) -> Feedback:
    for found, wanted in zip(values, expected, strict=False):
        call = clip(wanted.call, 60)
        if mismatch := first_mismatch(found.text, wanted.text):
            summary = f"{call}{mismatch.place} is {mismatch.first}, not {mismatch.second}"
            return Feedback(name, "differs", summary)
        if found.type_name != wanted.type_name:
            summary = f"{call} is of type {found.type_name}, not {wanted.type_name}"
            return Feedback(name, "differs", summary)
    if len(values) < len(expected):
        return Feedback(name, "differs", f"it gives no value for {expected[len(values)].call}")
    return Feedback(name, "same", "the same result")


def _is_partial(departure: Departure) -> bool:
    """A container half-way through being updated, in another order than the reference's."""
    return departure.found is not None and isinstance(departure.found.value, tuple | frozenset)


def _locate(feedback: Feedback, run: Run, step: int) -> None:
    statement = run.history.statement(step)
    feedback.step, feedback.line, feedback.code = step, statement.line, run.summary(statement)
    feedback.file = run.source(statement).name
    loops = reversed(list(enclosing_loops(run.history, step)))
    passes = [
        f"pass {loop.pass_at(step) + 1:,} of the loop at line {loop.statement.line}"
        for loop in loops
    ]
    feedback.passes = ", ".join(passes) or None


def _explain_test(feedback: Feedback, run: Run, step: int) -> None:
    history = run.history
    went = history.action(step).event == "true"
    if history.statement(step).kind not in ("for", "while"):
        feedback.found, feedback.expected = str(went), str(not went)
        feedback.message = (
            f"The test is {str(went).lower()}, where the reference's is {str(not went).lower()}."
        )
        return
    loop = loop_of_test(history, step)
    done = counted((loop.pass_at(step) if went else len(loop)) if loop else 0, "pass")
    ways = ("the end of the loop", "another pass")
    feedback.found, feedback.expected = ways[went], ways[not went]
    feedback.variable = next(iter(history.action(loop.test(0)).binds), None) if loop else None
    feedback.message = (
        f"The loop ends late: the reference's stops after {done}."
        if went
        else f"The loop ends early, after {done}: the reference's goes on."
    )


def _stopped(feedback: Feedback, run: Run) -> Feedback:
    """Point at where the run was when it stopped: the statement that raised, or the loop."""
    history = run.history
    fatal = fatal_step(run)
    step = path_of_exception(run, fatal)[-1] if fatal else len(history)
    loop = (
        next(enclosing_loops(history, step), None) if step and feedback.verdict == "limit" else None
    )
    if loop:
        _locate(feedback, run, loop.test(len(loop) - 1))
        feedback.message = "This loop was still running."
    elif step and run.end.reason == "exception":
        _locate(feedback, run, step)
        feedback.message = "This line raises the exception."
    return feedback
