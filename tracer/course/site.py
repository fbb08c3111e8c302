"""Building a course's static site."""

from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote

from tracer.course.checking import broken_links, faults_of, page_names, replay_lesson
from tracer.course.lessons import Listing
from tracer.course.site_folder import INDEX, SiteFolder
from tracer.errors import TracerError
from tracer.parallel import for_each
from tracer.recorder.run import RunOptions
from tracer.render.html import Neighbours, PageLink, index_page, to_html
from tracer.replay.replay import Replay, summary_of


def build_site(
    course: Path,
    title: str,
    listings: list[Listing],
    folder: Path,
    options: RunOptions,
    template: Path | None,
    advance: Callable[[], None],
) -> tuple[int, list[str]]:
    """Return the number of lessons built, and what is wrong with any lesson."""
    files = [f"{name}.html" for name in page_names(listings)]
    site = SiteFolder(folder, course, title, dict(zip(files, listings, strict=True)))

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
    site.publish(pages)
    return len(built), faults
