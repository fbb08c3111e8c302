"""The `%%trace` cell magic. IPython hands itself in, so it is never imported."""

import tempfile
from pathlib import Path
from typing import Any

from tracer.api import Trace
from tracer.course.documents import document_of
from tracer.course.targets import Target
from tracer.errors import TracerError
from tracer.recorder.run import RunOptions


def trace_cell(line: str, cell: str) -> Trace | None:
    """Replay this cell. It runs as a script of its own, without the notebook's variables."""
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "cell.py")
        script.write_text(cell, encoding="utf-8")
        options = RunOptions(tuple(line.split()), stdin=b"", import_path=(Path.cwd(),))
        try:
            return Trace(document_of(Target(script), options), script.name)
        except TracerError as error:
            print(str(error).replace(str(script), "the cell"))
            return None


def load_ipython_extension(shell: Any) -> None:
    shell.register_magic_function(trace_cell, magic_kind="cell", magic_name="trace")
