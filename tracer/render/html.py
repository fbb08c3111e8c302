"""A walkthrough as one HTML file. It is whole without JavaScript, which only navigates."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment
from markupsafe import Markup

from tracer.render import templating
from tracer.render.highlight import Tokens
from tracer.render.prose import Addresses
from tracer.render.svg import SHAPE_NAMES, svg
from tracer.render.walkthrough import Walkthrough
from tracer.replay.replay import Replay
from tracer.replay.text.phrases import Phrase, Role
from tracer.trace.format import Lesson


class PageLink(NamedTuple):
    address: str
    title: str
    summary: str = ""


class Neighbours(NamedTuple):
    """A page's place in a site."""

    home: PageLink
    previous: PageLink | None
    next: PageLink | None


def highlighted(tokens: Tokens) -> Markup:
    tagged = Markup('<i class="{}">{}</i>')
    return Markup().join(tagged.format(kind[0], text) if kind else text for kind, text in tokens)


def progression(line: str) -> Markup:
    """`old → new`, with what changed in each later value emphasised."""
    return _tagged(line, {"old": "s", "changed": "b"})


def marked(line: str) -> Markup:
    return _tagged(line, {"changed": "mark"})


def _tagged(line: str, tags: dict[Role, str]) -> Markup:
    parts = []
    for text, roles in line.pieces() if isinstance(line, Phrase) else [(line, set())]:
        tag = next((tag for role, tag in tags.items() if role in roles), None)
        parts.append(Markup("<{0}>{1}</{0}>").format(tag, text) if tag else text)
    return Markup().join(parts)


@cache
def jinja() -> Environment:
    filters = {each.__name__: each for each in (highlighted, marked, progression, svg)}
    found = templating.environment(filters, escape_html=True)
    found.globals["shapes"] = SHAPE_NAMES
    return found


def to_html(
    replay: Replay,
    template: Path | None = None,
    addresses: Addresses = lambda name: None,
    neighbours: Neighbours | None = None,
) -> str:
    page = Walkthrough(replay, addresses)
    page.open_cards()
    return templating.fill(jinja(), "walkthrough.html", template, **vars(page), site=neighbours)


def index_page(title: str, lessons: list[tuple[Lesson, PageLink]]) -> str:
    chapters: dict[str, list[PageLink]] = {}
    for lesson, link in lessons:
        chapters.setdefault(lesson.chapter, []).append(link)
    return templating.fill(jinja(), "index.html", None, title=title, chapters=chapters)


def embedded(replay: Replay) -> str:
    """For a notebook: in a frame, so that neither page's styles nor keys reach the other."""
    frame = Markup(
        '<iframe title="{}" srcdoc="{}" sandbox="allow-scripts"'
        ' style="width:100%;height:42rem;border:0;resize:vertical"></iframe>'
    )
    return str(frame.format(f"Replay of {replay.title}", to_html(replay)))
