"""Checking a lesson: its scripts run and agree, and its links work."""

from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from tracer.course.documents import document_of
from tracer.course.folders import SCRIPT, TEXT, did_you_mean
from tracer.course.lessons import Listing
from tracer.course.stored import Rendered, render_replays, stale_replays
from tracer.course.targets import lesson_target
from tracer.errors import TracerError
from tracer.recorder.run import RunOptions
from tracer.render.prose import addresses_in, is_relative, lesson_named_by
from tracer.replay.comparison.verdict import ended_well, failure_text
from tracer.replay.replay import Replay
from tracer.replay.values.scopes import known_names


class Report(NamedTuple):
    """What checking one lesson found."""

    name: str
    faults: list[str]
    replays: Rendered
    """Empty if the lesson failed, or if there is no use for them."""


def page_names(listings: list[Listing]) -> list[str]:
    """A file name for each lesson: its own, unless that is taken."""
    names = [each.lesson.name.lower() for each in listings] + ["index"]
    return [
        each.lesson.name
        if names.count(each.lesson.name.lower()) == 1
        else f"{each.folder.chapter or 'lesson'}-{each.lesson.name}"
        for each in listings
    ]


def replay_lesson(listing: Listing, options: RunOptions) -> Replay:
    """Its scripts run in its own folder, where their data files are."""
    if listing.fault:
        raise TracerError(listing.fault)
    options = options._replace(stdin=b"", folder=listing.folder.path)
    return Replay(document_of(lesson_target(listing.folder), options), listing.lesson.name)


def faults_of(listing: Listing, replay: Replay) -> list[str]:
    faults, end, settings = [], replay.document.end, replay.settings
    if not ended_well(end):
        faults.append(f"{SCRIPT} failed: {failure_text(end)}")
    if (
        replay.library
        and not replay.library.match
        and (not faults or not ended_well(replay.library.end))
    ):
        faults.append(replay.library.verdict)
    plotted = [
        name
        for plot in settings.plots
        for name in (plot.variable, plot.y, plot.labels, plot.centres, *plot.marks)
    ]
    named = {
        "hide": settings.hide,
        "columns": settings.columns,
        "links": settings.links,
        "plots": plotted,
    }
    for key, names in named.items() if ended_well(end) else ():
        for name in names:
            if name and name not in (variables := known_names(replay.history, name)):
                hint = did_you_mean(name, sorted(variables))
                faults.append(
                    f"{listing.folder.file(TEXT)}: key `{key}`: no variable is named {name}{hint}"
                )
    return faults


def broken_links(listing: Listing, names: list[str]) -> list[str]:
    faults = []
    for address in filter(is_relative, addresses_in(listing.lesson.text)):
        name = lesson_named_by(address)
        if (
            name not in names
            and not (listing.folder.path / unquote(address.partition("#")[0])).exists()
        ):
            faults.append(
                f"broken cross-reference: {unquote(address)}{did_you_mean(name or address, names)}"
            )
    return faults


def check_lesson(
    listing: Listing, names: list[str], stem: Path, options: RunOptions, update: bool
) -> Report:
    """`stem` is the path of its stored replays, less the extension. Nothing is written."""
    report = Report(listing.lesson.name, broken_links(listing, names), {})
    try:
        replay = replay_lesson(listing, options)
        report.faults.extend(faults := faults_of(listing, replay))
        if not faults:
            report.replays.update(render_replays(replay, stem, update))
        if not update:
            report.faults.extend(stale_replays(report.replays))
    except (TracerError, OSError) as error:
        report.faults.append(str(error))
    return report
