"""Which files are the script's own, and so are traced."""

from __future__ import annotations

import os

from tracer.recorder.child.objects.values import valid_text
from tracer.recorder.child.own_frames import OWN_FOLDER
from tracer.recorder.child.source.files import SourceFile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tracer.recorder.child.journal import Journal


_PACKAGE_FOLDERS = {"site-packages", "dist-packages"}


class Project:
    """The script and the files under its folder, less any Python installation there."""

    def __init__(self, script: str, journal: Journal) -> None:
        self._script = script
        self.folder = os.path.dirname(os.path.realpath(script)) + os.sep
        libraries = (os.path.dirname(os.__file__), OWN_FOLDER)
        self._libraries = tuple(os.path.realpath(folder) + os.sep for folder in libraries)
        self._journal = journal
        self._sources: dict[str, SourceFile | None] = {}

    def is_script(self, filename: str) -> bool:
        return os.path.abspath(filename) == self._script

    def source_of(self, filename: str) -> SourceFile | None:
        if filename not in self._sources:
            self._sources[filename] = None
            if name := self._name_within(filename):
                try:
                    self._sources[filename] = SourceFile(filename, name, self._journal)
                except (OSError, SyntaxError, ValueError):
                    return None  # Code compiled from text, under the name of some other file.
        return self._sources[filename]

    def _name_within(self, filename: str) -> str:
        if self.is_script(filename):
            return valid_text(os.path.basename(filename))
        if not filename.lower().endswith(".py"):
            return ""
        path = os.path.join(os.path.realpath(os.path.dirname(filename)), os.path.basename(filename))
        if not path.startswith(self.folder):
            return ""
        parts = path[len(self.folder) :].split(os.sep)
        installed = path.startswith(self._libraries) and not self.folder.startswith(self._libraries)
        return "" if installed or _PACKAGE_FOLDERS & set(parts) else valid_text("/".join(parts))
