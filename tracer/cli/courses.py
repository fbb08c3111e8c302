"""The commands for a course: list, new, check and site."""

from pathlib import Path
from typing import Any

import click

from tracer.cli import options
from tracer.cli.options import PATH
from tracer.cli.output import complain, progress_bar, say

_course_argument = click.argument("course", type=PATH, required=False)
_WHICH_COURSE = (
    "With no COURSE: the working directory if it holds lessons, else the bundled course."
)


@click.command("list", epilog=f"{_WHICH_COURSE}\n\nExample: tracer list")
@_course_argument
def list_lessons(course: Path | None) -> None:
    """Show a course's chapters and lessons."""
    from tracer.course.folders import choose_course
    from tracer.course.lessons import read_course

    listings = read_course(choose_course(course)[1])
    margin = max(len(each.lesson.name) for each in listings)
    chapter = ""
    for each in listings:
        if each.lesson.chapter != chapter:
            chapter = each.lesson.chapter
            say(chapter if each is listings[0] else f"\n{chapter}")
        say(f"  {each.lesson.name:<{margin}}  {each.lesson.title}")
        if each.fault:
            complain(each.fault)


@click.command(epilog="Example: tracer new my-course/basics/sum-of-squares")
@click.argument("name", type=PATH)
def new(name: Path) -> None:
    """Start a lesson in the folder NAME."""
    from shlex import quote

    from tracer.course.starting import start_lesson

    start_lesson(name)
    say(f"Wrote naive.py, library.py and lesson.md in {name}.")
    say(f"Try it: tracer replay {quote(str(name))}")


@click.command(epilog=f"{_WHICH_COURSE}\n\nExample: tracer check my-course --update")
@_course_argument
@click.option("--update", is_flag=True, help="Write each lesson's replays afresh.")
@click.option(
    "--replays", type=PATH, metavar="DIR", help="Where they are (default COURSE/replays)."
)
@options.limit_options
def check(course: Path | None, update: bool, replays: Path | None, **given: Any) -> int:
    """Run every lesson and report what is wrong."""
    from tracer.course.checking import check_lesson, page_names
    from tracer.course.folders import choose_course
    from tracer.course.lessons import read_course
    from tracer.course.stored import replays_folder, update_replays
    from tracer.parallel import for_each
    from tracer.replay.text.words import counted

    course, folders = choose_course(course)
    listings = read_course(folders)
    names = [each.lesson.name for each in listings]
    stems = [(replays or replays_folder(course)) / name for name in page_names(listings)]
    run_options = options.run_options(given)._replace(on_progress=None)
    with progress_bar("checking", len(listings)) as advance:
        reports = for_each(
            lambda pair: check_lesson(pair[0], names, pair[1], run_options, update),
            list(zip(listings, stems, strict=True)),
            advance,
        )
    written = update_replays([report.replays for report in reports]) if update else []
    for report in reports:
        for fault in report.faults:
            say(f"FAIL {report.name}: {fault}")
    if written:
        say(f"Wrote {counted(len(written), 'file')} in {written[0].parent}.")
    failed = sum(bool(report.faults) for report in reports)
    say(f"{counted(len(reports), 'lesson')}: {len(reports) - failed} passed, {failed} failed")
    return int(failed > 0)


@click.command(epilog=f"{_WHICH_COURSE}\n\nExample: tracer site my-course -o public")
@_course_argument
@click.option("-o", "--output", type=PATH, required=True, metavar="DIR", help="The site's folder.")
@click.option("--title", help="The course's title (default: from its folder's name).")
@click.option("--template", type=PATH, metavar="FILE", help="Your Jinja template for a lesson.")
@options.limit_options
def site(
    course: Path | None, output: Path, title: str | None, template: Path | None, **given: Any
) -> int:
    """Build a page for every lesson, and an index."""
    from tracer.course.folders import choose_course
    from tracer.course.lessons import read_course, title_from
    from tracer.course.site import build_site
    from tracer.course.site_folder import INDEX
    from tracer.replay.text.words import counted

    course, folders = choose_course(course)
    title = title or title_from(course.resolve().name)
    run_options = options.run_options(given)._replace(on_progress=None)
    with progress_bar("building", len(folders)) as advance:
        built, faults = build_site(
            course, title, read_course(folders), output, run_options, template, advance
        )
    for fault in faults:
        say(f"FAIL {fault}")
    say(f"Built {counted(built, 'lesson')}. Open {output / INDEX}")
    return int(bool(faults))


COMMANDS = (list_lessons, new, check, site)
