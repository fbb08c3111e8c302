"""Checking a lesson: its scripts run and agree, its links work, and its replays are fresh."""

import json
import re
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from tracer.course.documents import document_of
from tracer.course.folders import SCRIPT, TEXT, did_you_mean
from tracer.course.lessons import Listing
from tracer.course.targets import lesson_target
from tracer.errors import TracerError
from tracer.files import write_file
from tracer.recorder.run import RunOptions
from tracer.render.formats import Format, render
from tracer.render.prose import addresses_in, is_relative, lesson_named_by
from tracer.replay.library import ended_well, failure_text
from tracer.replay.replay import Replay
from tracer.replay.results import close

STORED_FORMATS: tuple[Format, ...] = ("json", "md")
_FLOAT = re.compile(r"(-?\d+\.\d+(?:e[-+]?\d+)?|-?\d+e[-+]\d+)")


class Report(NamedTuple):
    name: str
    faults: list[str]
    updated: list[Path]


def replays_folder(course: Path) -> Path:
    """Beside a course that is named `algorithms`, as the bundled one is; else inside it."""
    beside = course.resolve().name == "algorithms"
    return course.resolve().parent / "replays" if beside else course / "replays"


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
    variables = replay.history.variable_names()
    for key, names in named.items() if ended_well(end) else ():
        for name in names:
            if name and name not in variables:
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


def is_fresh(stored: bytes, fresh: bytes, format: Format) -> bool:
    """The same but for line endings, layout, and floats within the tolerance."""
    try:
        texts = [each.decode("utf-8-sig") for each in (stored, fresh)]
        if format == "json":
            texts = [_readable_part(json.loads(text)) for text in texts]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return False
    old, new = (_FLOAT.split(text.replace("\r\n", "\n").strip()) for text in texts)
    return len(old) == len(new) and all(
        close(float(one), float(other)) if index % 2 else one == other
        for index, (one, other) in enumerate(zip_longest(old, new))
    )


def _readable_part(trace: dict[str, dict[str, object]]) -> str:
    """The logs are left out: how they are written may vary with Python and NumPy."""
    for holder in (trace, trace.get("library")):
        if holder:
            holder["recording"] = holder["recording"]["files"]  # type: ignore[index]
    return json.dumps(trace, sort_keys=True)


def check_lesson(
    listing: Listing, names: list[str], stem: Path, options: RunOptions, update: bool
) -> Report:
    """`stem` is the path of its stored replays, less the extension."""
    report = Report(listing.lesson.name, broken_links(listing, names), [])
    try:
        replay = replay_lesson(listing, options)
        report.faults.extend(faults := faults_of(listing, replay))
        for format in () if faults else STORED_FORMATS:
            path = stem.with_name(f"{stem.name}.{format}")
            if not (update or path.exists()):
                continue
            fresh = render(replay, format)
            if path.exists() and is_fresh(path.read_bytes(), fresh, format):
                continue
            if update:
                write_file(path, fresh)
                report.updated.append(path)
            else:
                report.faults.append(f"stale replay: {path.name} (--update rewrites it)")
    except (TracerError, OSError) as error:
        report.faults.append(str(error))
    return report
