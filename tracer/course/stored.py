"""A course's stored replays: whether they are fresh, and replacing those that are not."""

import json
import re
from itertools import zip_longest
from pathlib import Path

from tracer import seals
from tracer.errors import TracerError
from tracer.files import write_files
from tracer.render.formats import Format, format_of, render
from tracer.replay.comparison.results import close
from tracer.replay.replay import Replay
from tracer.trace.loading import decode

STORED_FORMATS: tuple[Format, ...] = ("json", "md")
_LABEL = "replay"
_FLOAT = re.compile(r"(-?\d+\.\d+(?:e[-+]?\d+)?|-?\d+e[-+]\d+)")

Rendered = dict[Path, bytes]
"""What one lesson's stored replays should hold, less their seals."""


def replays_folder(course: Path) -> Path:
    """Beside a course that is named `algorithms`, as the bundled one is; else inside it."""
    beside = course.resolve().name == "algorithms"
    return course.resolve().parent / "replays" if beside else course / "replays"


def render_replays(replay: Replay, stem: Path, with_missing: bool) -> Rendered:
    paths = {format: stem.with_name(f"{stem.name}.{format}") for format in STORED_FORMATS}
    return {
        path: render(replay, format)
        for format, path in paths.items()
        if with_missing or path.exists()
    }


def stale_replays(rendered: Rendered) -> list[str]:
    faults = []
    for path, content in rendered.items():
        if not _is_fresh(path, content):
            is_ours = seals.is_ours(path, _LABEL, _unsealed_replays(rendered).__contains__)
            remedy = "--update rewrites it" if is_ours else "move it away, then use --update"
            faults.append(f"stale replay: {path.name} ({remedy})")
    return faults


def update_replays(lessons: list[Rendered]) -> list[Path]:
    """Write those that are stale or missing, and seal our unsealed ones: all of them, or none."""
    due = {}
    for rendered in lessons:
        is_known = _unsealed_replays(rendered).__contains__
        for path, content in rendered.items():
            if _is_fresh(path, content) and not is_known(seals.read_plain_file(path)):
                continue
            advice = "move it away, or delete it if it is an old replay"
            seals.check_replaceable(path, _LABEL, advice, is_known)
            due[path] = seals.seal(content, _LABEL, is_json=format_of(path) == "json")
    write_files(due)
    return list(due)


def _unsealed_replays(rendered: Rendered) -> list[bytes]:
    """The unsealed contents that are surely ours: today's, and a stored pair that is unedited.

    A pair is unedited if both files can be made again from the recording in the JSON.
    """
    known = list(map(seals.with_line_feeds, rendered.values()))
    stored = {format_of(path): seals.read_plain_file(path) for path in rendered}
    trace = stored.get("json")
    if not trace or seals.split(trace).label:
        return known
    try:
        replay = Replay(decode(trace, "replay"), "replay")
        again = {format: seals.with_line_feeds(render(replay, format)) for format in STORED_FORMATS}
    except TracerError:
        return known
    return [*known, *again.values()] if again == stored else known


def _is_fresh(path: Path, fresh: bytes) -> bool:
    """The same but for the seal, line endings, layout, and floats within the tolerance."""
    if not path.is_file():
        return False
    try:
        texts = [seals.split(each).content.decode() for each in (path.read_bytes(), fresh)]
        if format_of(path) == "json":
            texts = [_readable_part(json.loads(text)) for text in texts]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return False
    old, new = (_FLOAT.split(text.strip()) for text in texts)
    return len(old) == len(new) and all(
        close(float(one), float(other)) if index % 2 else one == other
        for index, (one, other) in enumerate(zip_longest(old, new))
    )


def _readable_part(trace: dict[str, dict[str, object]]) -> str:
    """The logs are left out: how they are written may vary with Python and NumPy."""
    trace.pop("seal", None)
    for holder in (trace, trace.get("library")):
        if holder:
            holder["recording"] = holder["recording"]["files"]  # type: ignore[index]
    return json.dumps(trace, sort_keys=True)
