"""Whether a run that is over may have opened a file.

A command names its outputs before the run, which watches them. `Trace.save` names its file
afterwards, when there is only the trace to go by.
"""

import re
from pathlib import Path

import msgspec

from tracer.course.protection import holds_export
from tracer.trace.format import Document

_READS_FILES = re.compile(
    r"\b(?:\w*open|read(?:_\w+)?|imread|load|load(?:txt|mat|_\w+)|\w*from_?(?:file|txt)|memmap"
    r"|FileIO|[A-Z]\w*File)\s*\(|\b(?:fileinput|linecache|shutil|sqlite3|subprocess)\b"
)


def may_have_opened(document: Document, path: Path) -> bool:
    """If the run names the file or reads files; for an earlier export, only if it does both."""
    if not path.is_file() or not path.stat().st_size:
        return False
    runs = [document.recording, *([document.library.recording] if document.library else [])]
    reads_files = any(
        _READS_FILES.search(file.source.replace("stdin.read", ""))
        for run in runs
        for file in run.files
    )
    is_export = holds_export(path)
    if reads_files != is_export:
        return reads_files
    recorded = msgspec.json.encode(runs).decode()
    names = "|".join(re.escape(each.name) for each in (path, path.resolve()))
    return bool(re.search(rf"(?<![\w.-])(?:{names})(?![\w-])", recorded, re.IGNORECASE))
