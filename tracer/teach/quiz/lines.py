"""A question, the response to an answer, and the score, as text."""

from rich.text import Text

from tracer.printable import printable
from tracer.render.drawing.styles import BAD, GOOD, QUIET, STRONG
from tracer.render.terminal.cards import code_lines
from tracer.render.terminal.lines import Page
from tracer.replay.cards.kinds import StepCard
from tracer.replay.flow.loops import enclosing_loops
from tracer.replay.flow.operands import Operands
from tracer.replay.replay import Replay
from tracer.replay.values.notation import SUMMARY_DIGITS
from tracer.replay.values.writing import text_of
from tracer.teach.quiz.questions import Question


def question_lines(page: Page, replay: Replay, question: Question) -> list[Text]:
    """Where the step is, its code, and the values that it starts from."""
    run, history, step = replay.run, replay.history, question.step
    card = StepCard(run, step)
    loops = reversed(list(enclosing_loops(history, step)))
    where = [card.place, *(f"pass {loop.pass_at(step) + 1}" for loop in loops)]
    lines = page.wrap(" › ".join(filter(None, where)), QUIET) if any(where) else []
    lines += code_lines(page, replay.show(card, page.width))
    before = run.data_at(step - 1, card.stint.call)
    bound = set(history.action(step).binds) - set(Operands(run, step).values)
    known = [name for name in card.statement.names if name in before and name not in bound]
    if known:
        lines.append(Text("before it", QUIET))
    for name in known:
        text = text_of(before[name], 2 * page.width, SUMMARY_DIGITS)
        lines += page.hang(Text(f"  {printable(name)} = "), Text(text))
    return lines


def response_lines(page: Page, replay: Replay, question: Question, is_right: bool) -> list[Text]:
    if is_right:
        return page.wrap(f"✓ Right: {question.subject} is {question.shown}.", GOOD)
    operands = Operands(replay.run, question.step)
    listed = ", ".join(f"{written} = {value}" for written, value in operands.values.items())
    lines = page.wrap(f"✗ Not quite: {question.subject} is {question.shown}.", BAD)
    lines += page.hang(Text("  "), Text(printable(operands.line), STRONG), extra=4)
    return lines + (page.hang(Text("  as "), Text(printable(listed))) if listed else [])


def score_text(right: int, asked: int, total: int) -> str:
    score = f"Score: {right} of {total}"
    return f"{score} ({total - asked} not answered)" if asked < total else score
