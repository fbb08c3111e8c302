"""Telling the parent when the script opens one of its outputs, where the system cannot."""

from __future__ import annotations

import sys
from os import stat

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# Their first argument is a file that is read. Most of them do not raise `open` on every system.
_EVENTS = frozenset(("open", "sqlite3.connect", "shutil.copyfile", "_winapi.CopyFile2"))


def watch_opens(paths: list[str], report: Callable[[str], None]) -> None:
    watched = {_identity(path): path for path in paths}
    watched.pop(None, None)

    def audit(event: str, arguments: tuple[object, ...]) -> None:
        if event in _EVENTS and (path := watched.pop(_identity(arguments[0]), None)):
            report(path)

    if watched:
        sys.addaudithook(audit)


def _identity(file: Any) -> tuple[int, int] | None:
    """The same for every name and link of one file."""
    try:
        status = stat(file)
    except (OSError, TypeError, ValueError):
        return None
    return status.st_dev, status.st_ino
