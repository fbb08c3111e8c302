"""A lesson's Markdown: its sections, its links to other lessons, and its HTML."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePosixPath
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from tracer.printable import printable

Addresses = Callable[[str], str | None]
"""From a lesson's name to the address of its page, if it has one."""

_ELSEWHERE = re.compile(r"[a-zA-Z][\w+.-]*:|[#/]")
_LINK_TARGET = re.compile(r"(`+).+?\1|(\]\(|^ {0,3}\[[^]\n]+\]: *)([^()\s]+)", re.MULTILINE)


@dataclass(frozen=True)
class Section:
    """A part of a lesson's text, in both forms."""

    heading: str
    markdown: str
    html: Markup


def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])


def is_relative(address: str) -> bool:
    return bool(address) and not _ELSEWHERE.match(address)


def lesson_named_by(address: str) -> str | None:
    """`../median/lesson.md`, `../median/` and `median` all name the lesson `median`."""
    path = PurePosixPath(unquote(address.partition("#")[0]))
    if path.name.lower() == "lesson.md":
        path = path.parent
    names_page = path.suffix in ("", ".md", ".html") and path.name not in ("", "..")
    return path.stem if is_relative(address) and names_page else None


def addresses_in(text: str) -> list[str]:
    inline = (child for token in _parser().parse(text) for child in token.children or ())
    return [str(token.attrs["href"]) for token in inline if token.type == "link_open"]


def sections_of(text: str, addresses: Addresses) -> list[Section]:
    """The summary, which has no heading, and then each `##` section."""
    text, parser = printable(text), _parser()
    tokens, lines = parser.parse(text), text.split("\n")
    for token in tokens:
        token.children = token.children and _relinked(token.children, addresses)
    starts = [
        at
        for at, each in enumerate(tokens)
        if each.type == "heading_open" and each.tag == "h2" and not each.level
    ]
    sections = []
    for start, stop in zip([-3, *starts], [*starts, len(tokens)], strict=True):
        first = (tokens[start].map or [0, 0])[1] if start >= 0 else 0
        last = (tokens[stop].map or [0])[0] if stop < len(tokens) else len(lines)
        markdown = _LINK_TARGET.sub(
            lambda found: _retargeted(found, addresses), "\n".join(lines[first:last])
        )
        html = parser.renderer.render(tokens[start + 3 : stop], parser.options, {})
        heading = tokens[start + 1].content if start >= 0 else ""
        sections.append(Section(heading, markdown.strip(), Markup(html)))
    return sections


def _retargeted(found: re.Match[str], addresses: Addresses) -> str:
    name = found[3] and lesson_named_by(found[3])
    address = name and addresses(name)
    return found[2] + address if address else found[0]


def _relinked(tokens: list[Token], addresses: Addresses) -> list[Token]:
    """A link with nowhere to go becomes its text, and a picture, which is not embedded, too."""
    kept, unlinked = [], False
    for token in tokens:
        if token.type == "image":
            token = Token("text", "", 0, content=token.content)
        elif token.type == "link_open" and is_relative(written := str(token.attrs["href"])):
            name = lesson_named_by(written)
            address = name and addresses(name)
            token.attrs["href"], unlinked = address or "", not address
            if unlinked:
                continue
        elif token.type == "link_close" and unlinked:
            unlinked = False
            continue
        kept.append(token)
    return kept
