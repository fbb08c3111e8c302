"""The quiz over plain standard input and output."""

from typing import TextIO

from rich.console import Console
from rich.text import Text

from tracer.render.drawing.styles import STRONG
from tracer.render.terminal.printout import page_of, print_lines
from tracer.replay.replay import Replay
from tracer.teach.quiz.lines import question_lines, response_lines, score_text
from tracer.teach.quiz.questions import Question


def run_quiz(replay: Replay, questions: list[Question], console: Console, answers: TextIO) -> None:
    page, marks = page_of(console), list[bool]()
    for number, question in enumerate(questions, 1):
        heading = Text(f"Question {number} of {len(questions)}", STRONG)
        asked = question_lines(page, replay, question)
        print_lines(console, [heading, *asked, *page.wrap(question.prompt, STRONG)])
        console.file.flush()
        if not (answer := answers.readline()):
            break
        marks.append(question.accepts(answer.strip()))
        print_lines(console, [*response_lines(page, replay, question, marks[-1]), Text()])
    print_lines(console, [Text(score_text(sum(marks), len(marks), len(questions)), STRONG)])
