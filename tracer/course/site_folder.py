"""A site's folder: which of the pages in it are this course's, and replacing only those.

A course has no name that lasts, as it may be moved or retitled. So each page's seal says where the
course was and what its lesson held, and a course that has moved is known by its lessons.
"""

import os
import re
from collections import defaultdict
from hashlib import sha256
from html import unescape
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from tracer import seals
from tracer.course.folders import LIBRARY, SCRIPT, TEXT, bundled_course
from tracer.course.lessons import Listing
from tracer.errors import TracerError
from tracer.files import write_files
from tracer.replay.flow.source import Source
from tracer.trace.format import File

INDEX = "index.html"
_KIND = "site"
_WHOLE_SCRIPT = re.compile(
    r'<div class="code" id="file-0"[^>]*>(.*?)</code></div></div>', re.DOTALL
)
_ADVICE = "move it away, or choose another folder"


class Origin(NamedTuple):
    """Digests of where a course is, as seen from its site, and of its folder's name."""

    place: str
    name: str


class SiteFolder:
    """Making one refuses a folder in which this course's pages would replace anything else."""

    def __init__(self, folder: Path, course: Path, title: str, lessons: dict[str, Listing]) -> None:
        if folder.exists() and not folder.is_dir():
            raise TracerError(f"{folder}: this is a file; give a folder")
        self._folder, self._title, self._lessons = folder, title, lessons
        self._origin = Origin(_digest(_place(course, folder)), _digest(course.resolve().name))
        self._contents = {file: _lesson_digest(listing) for file, listing in lessons.items()}
        self._check()

    def publish(self, pages: dict[str, str]) -> None:
        """A lesson that has no page this time keeps its last one. One that has gone loses it."""
        own = self._check()  # The lessons' scripts have run since the first check.
        contents = {file: page.content for file, page in own.items() if file in self._lessons}
        contents |= {file: page.encode() for file, page in pages.items()}
        paths = {self._folder / file: self._seal(file, page) for file, page in contents.items()}
        write_files(paths)
        for gone in (self._folder / file for file in own if file not in contents):
            # Where letter case does not count, the old name may be that of a new page.
            if not any(map(gone.samefile, paths)):
                gone.unlink()

    def _seal(self, file: str, page: bytes) -> bytes:
        words = _KIND, *self._origin, _digest(file.casefold()), self._contents.get(file, "index")
        return seals.seal(page, " ".join(words))

    def _check(self) -> dict[str, seals.Sealed]:
        """Return this course's earlier pages."""
        own = self._own_pages()
        for path in (self._folder / file for file in (INDEX, *self._lessons)):
            seals.check_replaceable(path, _KIND, _ADVICE)
            if path.exists() and not any(path.samefile(self._folder / file) for file in own):
                raise TracerError(
                    f"{path}: this page seems to be another course's;"
                    " choose another folder, or delete that site's pages first"
                )
        return own

    def _own_pages(self) -> dict[str, seals.Sealed]:
        sites: dict[tuple[str, ...], dict[str, seals.Sealed]] = defaultdict(dict)
        for path in self._folder.glob("*.html"):
            if os.access(path, os.R_OK) and (page := seals.read_intact(path)):
                kind, *words = page.label.split()
                is_a_copy = words and words[2:3] != [_digest(path.name.casefold())]
                if kind == _KIND and not is_a_copy:
                    sites[tuple(words[:2])][path.name] = page
        own = self._own_unlabelled_pages(sites.pop((), {}))
        for (place, name), pages in sites.items():
            contents = {file: page.label.split()[-1] for file, page in pages.items()}
            unchanged = contents.items() & self._contents.items()
            if place == self._origin.place or self._has_moved(
                set(pages) - {INDEX}, len(unchanged), name == self._origin.name
            ):
                own |= pages
        return own

    def _has_moved(self, earlier: set[str], unchanged: int, has_same_name: bool) -> bool:
        """Whether the course with those pages is this one, of whose lessons some are unchanged."""
        files = self._lessons.keys()
        if has_same_name:
            return 2 * unchanged >= len(earlier) > 0 and (earlier <= files or earlier >= files)
        return 2 * unchanged > len(earlier) and earlier <= files

    def _own_unlabelled_pages(self, pages: dict[str, seals.Sealed]) -> dict[str, seals.Sealed]:
        """The seals of tracer 0.1.0 do not say whose a page is, so its title and code must."""
        index = pages[INDEX].content.decode(errors="replace") if INDEX in pages else ""
        linked = {unquote(address) for address in re.findall(r'<a href="([^"]+)"', index)}
        earlier = pages.keys() & (linked | self._lessons.keys())
        title = re.search("<title>(.*)</title>", index)
        has_same_title = title is not None and unescape(title[1]) == self._title
        unchanged = sum(
            _shows(pages[file].content, self._lessons[file])
            for file in earlier & self._lessons.keys()
        )
        has_same_lessons = has_same_title and earlier == self._lessons.keys()
        if has_same_lessons or self._has_moved(earlier, unchanged, has_same_title):
            return {file: page for file, page in pages.items() if file in earlier or file == INDEX}
        return {}


def _digest(text: str) -> str:
    return sha256(text.encode(errors="backslashreplace")).hexdigest()[:12]


def _place(course: Path, folder: Path) -> str:
    if course.resolve() == bundled_course():
        return "the bundled course"
    try:
        return Path(os.path.relpath(course.resolve(), folder.resolve())).as_posix()
    except ValueError:  # They are on two of Windows's drives.
        return course.resolve().as_posix()


def _text_of(listing: Listing, name: str) -> str:
    path = listing.folder.file(name)
    try:
        return path.read_text("utf-8-sig", errors="replace") if path else ""
    except OSError:
        return ""  # Building the lesson reports it.


def _lesson_digest(listing: Listing) -> str:
    return _digest(repr([_text_of(listing, name) for name in (SCRIPT, LIBRARY, TEXT)]))


def _shows(page: bytes, listing: Listing) -> bool:
    """Whether the page lists the lesson's script, whatever the markup and spacing."""
    lines = Source(File(SCRIPT, _text_of(listing, SCRIPT))).lines
    script = "".join("".join(lines).split())
    codes = _WHOLE_SCRIPT.findall(page.decode(errors="replace"))
    return any("".join(unescape(re.sub("<[^>]*>", "", code)).split()) == script for code in codes)
