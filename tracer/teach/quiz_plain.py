"""The quiz over plain standard input and output."""

from typing import TextIO

from rich.console import Console
from rich.text import Text

from tracer.render.terminal.lines import STRONG
from tracer.render.terminal.printout import page_of, print_lines
from tracer.teach.quiz import Question, score_text


def run_quiz(questions: list[Question], console: Console, answers: TextIO) -> None:
    page, marks = page_of(console), list[bool]()
    for number, question in enumerate(questions, 1):
        heading = Text(f"Question {number} of {len(questions)}", STRONG)
        print_lines(console, [heading, *question.lines(page), *page.wrap(question.prompt, STRONG)])
        console.file.flush()
        if not (answer := answers.readline()):
            break
        marks.append(question.accepts(answer.strip()))
        print_lines(console, [*question.response(page, marks[-1]), Text()])
    print_lines(console, [Text(score_text(sum(marks), len(marks), len(questions)), STRONG)])
