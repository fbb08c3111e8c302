"""Starting a new lesson."""

import json
from pathlib import Path

from tracer.course.folders import LIBRARY, SCRIPT, TEXT
from tracer.course.lessons import title_from
from tracer.errors import TracerError
from tracer.files import write_file

_STARTER = Path(__file__).with_name("starter")


def start_lesson(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise TracerError(f"{folder}: it exists already; choose another name")
    title = json.dumps(title_from(folder.resolve().name), ensure_ascii=False)  # JSON is YAML too.
    for name in (SCRIPT, LIBRARY, TEXT):
        write_file(folder / name, (_STARTER / name).read_text("utf-8").replace("TITLE", title))
