"""Predict, then reveal: which changes to ask about, and whether an answer is right."""

import ast
import random
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from math import floor, isnan, log10
from typing import Any

from rich.text import Text

from tracer.errors import TracerError
from tracer.render.terminal.cards import code_lines
from tracer.render.terminal.lines import BAD, GOOD, QUIET, STRONG, Page
from tracer.replay.cards import StepCard
from tracer.replay.differences import moment_text
from tracer.replay.loops import enclosing_loops
from tracer.replay.results import parse_value
from tracer.replay.run import Run
from tracer.replay.steps import step_elements
from tracer.replay.text import (
    BRIEF_DIGITS,
    MORE,
    SUMMARY_DIGITS,
    Writer,
    float_text,
    is_cut,
    visible,
)
from tracer.teach.operands import Operands, parse_statement

_ANSWER_WIDTH = 40
_TRIES_PER_STATEMENT = 24


@dataclass(frozen=True)
class Question:
    run: Run
    step: int
    subject: str
    value: Any
    shown: str

    @property
    def prompt(self) -> str:
        rounded = f" (to {BRIEF_DIGITS} digits)" if MORE in self.shown else ""
        return f"What is {self.subject} after this line{rounded}?"

    def accepts(self, answer: str) -> bool:
        """The answer is read as a literal and never run. A string needs no quotes."""
        if isinstance(self.value, str) and answer == self.value:
            return True
        try:
            return _agree(parse_value(answer[:1000].replace(MORE, "")), self.value)
        except (ValueError, OverflowError):
            return False

    def lines(self, page: Page) -> list[Text]:
        history = self.run.history
        card = StepCard(self.run, self.step)
        loops = reversed(list(enclosing_loops(history, self.step)))
        where = [card.place, *(f"pass {loop.pass_at(self.step) + 1}" for loop in loops)]
        lines = page.wrap(" › ".join(filter(None, where)), QUIET) if any(where) else []
        lines += code_lines(page, card)
        before = self.run.data_at(self.step - 1, card.stint.call)
        writer = Writer(history, self.step - 1, SUMMARY_DIGITS)
        bound = set(history.action(self.step).binds) - set(Operands(self.run, self.step).values)
        known = [name for name in card.statement.names if name in before and name not in bound]
        lines += [Text("before it", QUIET)] * bool(known)
        for name in known:
            lines += page.hang(
                Text(f"  {visible(name)} = "), Text(writer.text(before[name], 2 * page.width))
            )
        return lines

    def response(self, page: Page, is_right: bool) -> list[Text]:
        if is_right:
            return page.wrap(f"✓ Right: {self.subject} is {self.shown}.", GOOD)
        operands = Operands(self.run, self.step)
        listed = ", ".join(f"{written} = {value}" for written, value in operands.values.items())
        lines = page.wrap(f"✗ Not quite: {self.subject} is {self.shown}.", BAD)
        lines += page.hang(Text("  "), Text(visible(operands.line), STRONG), extra=4)
        return lines + (page.hang(Text("  as "), Text(visible(listed))) if listed else [])


def _agree(given: Any, value: Any) -> bool:
    if isinstance(value, list | tuple):
        return (
            isinstance(given, list | tuple)
            and len(given) == len(value)
            and all(map(_agree, given, value))
        )
    if isinstance(value, dict):
        same_keys = isinstance(given, dict) and given.keys() == value.keys()
        return same_keys and all(_agree(given[key], each) for key, each in value.items())
    if isinstance(value, float) and isinstance(given, int | float) and given != value:
        if MORE not in float_text(value, BRIEF_DIGITS):
            return isnan(given) and isnan(value)
        last_digit = 10.0 ** (floor(log10(abs(value))) + 1 - BRIEF_DIGITS)
        return abs(given - value) <= last_digit * 0.5000001
    return bool(given == value)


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
    options = [(visible(change.name), change.moments[-1]) for change in changes[:1]]
    if changes and changes[0].edited:
        elements = list(islice(step_elements(history, step), 2))
        if len(elements) == 1 and not elements[0].label.isidentifier():
            # After `append`, ask for the whole list; after `xs[i] = ...`, for the element.
            place = 1 if isinstance(tree, ast.Expr) else 0
            options.insert(place, (elements[0].label, elements[0].new))
    for subject, moment in options:
        shown = moment_text(history, moment, _ANSWER_WIDTH, BRIEF_DIGITS)
        if shown and not is_cut(shown):
            with suppress(ValueError):  # It is no literal.
                value = parse_value(moment_text(history, moment, None) or "")
                return Question(run, step, subject, value, shown)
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


def score_text(right: int, asked: int, total: int) -> str:
    return f"Score: {right} of {total}" + f" ({total - asked} not answered)" * (asked < total)
