"""Building a course's static site.

Each page ends with a digest of itself. Only a file whose digest is right is ever replaced or
removed, so a page that someone has written or edited is safe.
"""

from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from urllib.parse import quote

from tracer.course.checking import broken_links, faults_of, page_names, replay_lesson
from tracer.course.lessons import Listing
from tracer.errors import TracerError
from tracer.files import write_file
from tracer.parallel import for_each
from tracer.recorder.run import RunOptions
from tracer.render.html import Neighbours, PageLink, index_page, to_html
from tracer.replay.replay import Replay, summary_of

INDEX = "index.html"
_SEAL = b"<!-- tracer site %s -->\n"
_SEAL_LENGTH = len(_SEAL % (b"0" * 64))


def _sealed(page: bytes) -> bytes:
    return page + _SEAL % sha256(page).hexdigest().encode()


def _is_ours(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    data = path.read_bytes().replace(b"\r\n", b"\n")
    return data == _sealed(data[:-_SEAL_LENGTH])


def build_site(
    title: str,
    listings: list[Listing],
    folder: Path,
    options: RunOptions,
    template: Path | None,
    advance: Callable[[], None],
) -> tuple[int, list[str]]:
    """Return the number of lessons built, and what is wrong with any lesson."""
    files = [f"{name}.html" for name in page_names(listings)]
    if folder.exists() and not folder.is_dir():
        raise TracerError(f"{folder}: this is a file; give a folder")
    for path in (folder / name for name in (INDEX, *files)):
        if (path.exists() or path.is_symlink()) and not _is_ours(path):
            raise TracerError(
                f"{path}: tracer did not write this file as it is, so will not replace it"
            )

    def run(listing: Listing) -> Replay | str:
        try:
            return replay_lesson(listing, options)
        except TracerError as error:
            return str(error)

    faults, built = [], []
    names = [each.lesson.name for each in listings]
    for listing, file, replay in zip(
        listings, files, for_each(run, listings, advance), strict=True
    ):
        found = [replay] if isinstance(replay, str) else faults_of(listing, replay)
        faults += [
            f"{listing.lesson.name}: {fault}" for fault in found + broken_links(listing, names)
        ]
        if not isinstance(replay, str):
            link = PageLink(quote(file), listing.lesson.title, summary_of(listing.lesson))
            built.append((listing.lesson, link, file, replay))

    addresses = {lesson.name: link.address for lesson, link, _, _ in built}
    links = [None, *(link for _, link, _, _ in built), None]
    pages = {INDEX: index_page(title, [(lesson, link) for lesson, link, _, _ in built])}
    for at, (_, _, file, replay) in enumerate(built):
        neighbours = Neighbours(PageLink(INDEX, title), links[at], links[at + 2])
        pages[file] = to_html(replay, template, addresses.get, neighbours)
    for file, page in pages.items():
        write_file(folder / file, _sealed(page.encode()))
    for path in folder.glob("*.html"):
        if path.name not in (INDEX, *files) and _is_ours(path):
            path.unlink()
    return len(built), faults
