"""Which changes a quiz asks about."""

import ast
import random
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from tracer.errors import TracerError
from tracer.printable import printable
from tracer.replay.cards.kinds import StepCard
from tracer.replay.changes.steps import step_changes
from tracer.replay.changes.wording import label_of
from tracer.replay.comparison.results import parse_value
from tracer.replay.flow.operands import parse_statement
from tracer.replay.flow.run import Run
from tracer.replay.text.phrases import Phrase
from tracer.replay.values.notation import BRIEF_DIGITS
from tracer.replay.values.value import Member
from tracer.replay.values.writing import text_of
from tracer.teach.quiz.answers import is_right

_ANSWER_WIDTH = 40
_TRIES_PER_STATEMENT = 24


@dataclass(frozen=True)
class Question:
    """The value that a step gives to a variable or an element, which is the `subject`."""

    step: int
    subject: str
    value: object
    shown: Phrase

    @property
    def prompt(self) -> str:
        rounded = f" (to {BRIEF_DIGITS} digits)" if self.shown.has("rounded") else ""
        return f"What is {self.subject} after this line{rounded}?"

    def accepts(self, answer: str) -> bool:
        return is_right(answer, self.value)


def _question_at(run: Run, step: int) -> Question | None:
    """None unless the step gives something a short new value that must be worked out."""
    history, tree = run.history, parse_statement(run, step)
    expression = getattr(tree, "value", None)
    reads = expression is not None and any(
        isinstance(node, ast.Name) for node in ast.walk(expression)
    )
    if not (reads or isinstance(tree, ast.AugAssign)):
        return None
    changes = [each for each in StepCard(run, step).values if not each.stays]
    options = [(printable(change.name), change.last) for change in changes[:1]]
    if changes and changes[0].how == "edited":
        made = list(islice(step_changes(history, step), 2))
        path = made[0].change.path if len(made) == 1 else ()
        if path and not isinstance(path[-1], Member):
            # After `append`, ask for the whole list; after `xs[i] = ...`, for the element.
            place = 1 if isinstance(tree, ast.Expr) else 0
            options.insert(place, (printable(made[0].name) + label_of(path), made[0].change.new))
    for subject, value in options:
        if value and not (shown := text_of(value, _ANSWER_WIDTH, BRIEF_DIGITS)).is_cut:
            with suppress(ValueError):  # It is no literal.
                return Question(step, subject, parse_value(text_of(value)), shown)
    return None


def _candidates(run: Run, steps: list[int], chooser: random.Random) -> Iterator[Question]:
    tried = chooser.sample(steps, min(len(steps), _TRIES_PER_STATEMENT))
    seen = set()
    for question in filter(None, (_question_at(run, step) for step in tried)):
        if question.shown not in seen:
            seen.add(question.shown)
            yield question


def choose_questions(run: Run, count: int, seed: int) -> list[Question]:
    """Each computing statement in turn, until there are enough. Setting up is not asked about."""
    recording, chooser = run.history.recording, random.Random(seed)
    computing = [
        (recording.statements[action.statement].loop is not None, steps)
        for action, steps in zip(recording.actions, run.history.steps_by_action, strict=True)
        if steps
        and action.event == "run"
        and recording.statements[action.statement].kind in ("assign", "expression")
    ]
    start = min((steps[0] for in_loop, steps in computing if in_loop), default=0)
    computing.sort(key=lambda each: not each[0])
    queue = [_candidates(run, steps, chooser) for _, steps in computing if steps[-1] >= start]
    chosen: list[Question] = []
    for source in queue:
        if len(chosen) < count and (question := next(source, None)):
            chosen.append(question)
            queue.append(source)
    if not chosen:
        raise TracerError(
            f"{run.sources[0].name} computes no short value that a quiz could ask for"
        )
    return sorted(chosen, key=lambda question: question.step)
