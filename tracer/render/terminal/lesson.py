"""A lesson's text as lines."""

from rich.text import Text

from tracer.printable import printable
from tracer.render.drawing.styles import QUIET
from tracer.render.terminal.lines import Page
from tracer.trace.format import Lesson


def lesson_lines(page: Page, lesson: Lesson | None) -> list[Text]:
    if lesson is None or not lesson.text:
        return [Text("This script has no lesson.md.", QUIET)]
    from rich.markdown import Markdown  # Slow to import, and seldom wanted.

    markdown = Markdown(printable(lesson.text), code_theme="ansi_light")
    rendered = page.console.render_lines(markdown, page.console.options.update_width(page.width))
    # Without colours, which Rich chooses for a dark terminal, or links, which lead to files.
    return [
        Text.assemble(
            *((text, style.without_color.update_link() if style else "") for text, style, _ in line)
        )
        for line in rendered
    ]
