"""Which files are the script's own, and so are traced."""

from __future__ import annotations

import os

from tracer.recorder.child.objects.values import valid_text
from tracer.recorder.child.own_frames import OWN_FOLDER
from tracer.recorder.child.source import syntax
from tracer.recorder.child.source.files import SourceFile
from tracer.recorder.child.source.scrubbing import Scrubber
from tracer.trace.names import CALLS_FILE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tracer.recorder.child.journal import Journal
    from tracer.recorder.child.source.syntax import ast


_PACKAGE_FOLDERS = {"site-packages", "dist-packages"}


class Project:
    """The script and the files under a folder, less any Python installation there.

    The folder is the script's own, unless the script is imported from one further up.
    """

    def __init__(self, script: str, folder: str, journal: Journal) -> None:
        self.script = script
        self._script_folder = os.path.dirname(os.path.realpath(script))
        self.folder = (folder or self._script_folder) + os.sep
        self.scrub = Scrubber(script, folder or self._script_folder).scrub
        libraries = (os.path.dirname(os.__file__), OWN_FOLDER)
        self._libraries = tuple(os.path.realpath(folder) + os.sep for folder in libraries)
        self._journal = journal
        self._sources: dict[str, SourceFile | None] = {}

    def is_script(self, filename: str) -> bool:
        return os.path.abspath(filename) == self.script

    def script_source(self) -> SourceFile:
        """A program that is not traced, such as a test runner, has a comment for its source."""
        if source := self.source_of(self.script):
            return source
        name = valid_text(os.path.basename(self.script))
        data = f"# python {name}\n".encode()
        source = SourceFile(name, data, syntax.parse(data, name), self._journal)
        self._sources[self.script] = source
        return source

    def add_calls(self, calls: list[str]) -> dict[str, ast.Module]:
        """The trace has them as one file. Each is compiled alone, under the name that it gets."""
        trees, lines_before = {}, 0
        data = "".join(f"{call}\n" for call in calls).encode()
        for number, call in enumerate(calls, 1):
            filename = f"<call {number}>"
            tree = trees[filename] = syntax.parse(b"\n" * lines_before + call.encode(), filename)
            self._sources[filename] = SourceFile(CALLS_FILE, data, tree, self._journal)
            lines_before += call.count("\n") + 1
        return trees

    def source_of(self, filename: str) -> SourceFile | None:
        if filename not in self._sources:
            self._sources[filename] = None
            if name := self._name_within(filename):
                try:
                    with open(filename, "rb") as file:
                        data = file.read()
                    tree = syntax.parse(data, filename)
                    self._sources[filename] = SourceFile(name, data, tree, self._journal)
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
        if installed or _PACKAGE_FOLDERS & set(parts):
            return ""
        return valid_text(os.path.relpath(path, self._script_folder).replace(os.sep, "/"))
