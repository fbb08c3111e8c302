"""The formats that a trace is exported to. Each one's libraries load when it is chosen."""

from pathlib import Path
from typing import Literal

from tracer.errors import TracerError
from tracer.replay.replay import Replay

Format = Literal["json", "csv", "md", "html"]
_SUFFIXES: dict[str, Format] = {
    ".json": "json", ".csv": "csv", ".md": "md", ".markdown": "md", ".qmd": "md",
    ".html": "html", ".htm": "html",
}  # fmt: skip


def format_of(path: Path) -> Format:
    if path.suffix.lower() not in _SUFFIXES:
        raise TracerError(
            f"{path}: the name must end in .json, .csv, .md or .html, or give --format"
        )
    return _SUFFIXES[path.suffix.lower()]


def render(
    replay: Replay, format: Format, template: Path | None = None, all_changes: bool = False
) -> bytes:
    if format == "json":
        from tracer.render.readable import to_json

        return to_json(replay)
    if format == "csv":
        from tracer.render.spreadsheet import to_csv

        return to_csv(replay, all_changes).encode()
    if format == "md":
        from tracer.render.markdown import to_markdown

        return to_markdown(replay, template).encode()
    from tracer.render.html import to_html

    return to_html(replay, template).encode()
