"""The quiz in the viewer. The replay stands just before each step that is asked about."""

from rich.text import Text

from tracer.render.drawing.styles import STRONG
from tracer.render.terminal.lines import Page
from tracer.replay.replay import Replay
from tracer.teach.quiz.lines import question_lines, response_lines, score_text
from tracer.teach.quiz.questions import Question
from tracer.viewer.app import Viewer
from tracer.viewer.panes import Content


class QuizViewer(Viewer):
    """The viewer, with a question in place of the card until all are answered."""

    def __init__(self, replay: Replay, questions: list[Question]) -> None:
        super().__init__(replay)
        self._questions = questions
        self._marks: list[bool] = []
        self._revealing = False
        # One has the answers; the other marks a step behind.
        self.panes.withheld = {"NumPy", "source"}
        self.chosen = "variables"

    @property
    def score(self) -> str:
        return score_text(sum(self._marks), len(self._marks), len(self._questions))

    @property
    def _is_over(self) -> bool:
        return len(self._marks) == len(self._questions) and not self._revealing

    def on_mount(self) -> None:
        self.call_after_refresh(self._ask_next)

    def _ask_next(self) -> None:
        self._revealing = False
        if self._is_over:
            self.panes.withheld = set()
            self.message = f"{self.score}. Look around, or press q."
            self.redraw()
            return
        self.cursor.go_to(max(self._questions[len(self._marks)].step - 1, 1))
        self.ask("your answer (Esc ends the quiz):")

    def content(self, name: str, page: Page, height: int) -> Content:
        if name != "card" or self._is_over:
            return super().content(name, page, height)
        index = len(self._marks) - self._revealing
        question = self._questions[index]
        lines = question_lines(page, self.replay, question)
        lines += [Text(), *page.wrap(question.prompt, STRONG)]
        if self._revealing:
            lines += response_lines(page, self.replay, question, self._marks[-1])
        title = f"question {index + 1} of {len(self._questions)}"
        return Content(title, lines, len(lines) - 1, hint=f"{sum(self._marks)} right")

    def answer(self, text: str) -> None:
        if self._is_over:
            super().answer(text)
        elif self._revealing:
            self._ask_next()
        else:
            question = self._questions[len(self._marks)]
            self._marks.append(question.accepts(text))
            self._revealing = True
            self.cursor.go_to(question.step)
            self.ask("Enter goes on")

    def action_cancel(self) -> None:
        if self._is_over:
            super().action_cancel()
        else:
            self.exit()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """No looking ahead."""
        return self._is_over or action in ("quit", "cancel", "choose", "choose_next", "scroll")
