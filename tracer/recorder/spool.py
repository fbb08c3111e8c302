"""Reading what a child has written, and joining it into a recording without parsing the log."""

from __future__ import annotations

import json
import os
import signal
from collections import defaultdict
from importlib.util import decode_source
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from tracer.recorder import protocol

_KILL = 9


class KeptInput(NamedTuple):
    """One script's input, in a form that can be given to another."""

    data: bytes
    encoding: str = ""
    whole: bool = True
    """False if it is known not to be quite what the first script had."""
    answers: tuple[str, ...] = ()
    """What `getpass` got from the terminal, if the rest did not come from there."""


class FinishedRun(NamedTuple):
    """What one run of a script left behind."""

    recording: bytes
    """The JSON of a trace's `recording`."""
    end: dict[str, Any]
    files: list[Path]
    work: dict[str, Any]
    """What the recorder had to do, for its tests. Empty if the child was killed."""
    interrupted: bool = False
    """Whether we were asked to stop, even if the script went on to end well."""
    input: KeptInput | None = None
    secrets: frozenset[str] = frozenset()


class Spool:
    """The parent's end of the file that the child appends its log and notes to."""

    def __init__(self, file: BinaryIO) -> None:
        self.progress: tuple[int, float, bool] = 0, 0.0, False
        """Steps, seconds, and whether the script is waiting for input."""
        self._file = file
        self._partial = b""
        self._lines: dict[str, list[bytes]] = defaultdict(list)

    def read(self) -> None:
        *lines, self._partial = (self._partial + self._file.read()).split(b"\n")
        for line in lines:
            self._lines[chr(line[0])].append(line[1:])
        if reports := self._lines.pop(protocol.PROGRESS_TAG, None):
            self.progress = tuple(json.loads(reports[-1]))

    def notes(self, tag: str) -> list[Any]:
        return [json.loads(line) for line in self._lines[tag]]

    def collect(
        self, script: Path, status: int, stopped_for: tuple[str, str] | None
    ) -> FinishedRun:
        self.read()
        tables = {name: self._lines[tag] for name, tag in protocol.TABLE_TAGS.items()}
        files = [json.loads(line) for line in tables["files"]]
        sources = [(file["name"], file["source"].encode("latin-1")) for file in files]
        tables["files"] = [_file_row(*source) for source in sources or [_unrun_source(script)]]
        tables["log"] = self._lines[protocol.LOG_TAG]
        members = (b'"%s":[%s]' % (name.encode(), b",".join(rows)) for name, rows in tables.items())
        paths = [script.resolve().parent / name for name, _ in sources]
        work = json.loads(next(iter(self._lines[protocol.WORK_TAG]), b"{}"))
        return FinishedRun(
            b"{%s}" % b",\n".join(members), self._end(status, stopped_for), paths, work
        )

    def _end(self, status: int, stopped_for: tuple[str, str] | None) -> dict[str, Any]:
        said = self.notes(protocol.END_TAG)
        if said and (status >= 0 or said[0]["reason"] not in ("finished", "exit") or stopped_for):
            reason, message = said[0]["reason"], said[0]["message"]
        elif stopped_for:
            reason, message = stopped_for
        elif status < 0:
            reason, message = "crashed", f"killed by {_signal_name(-status)}"
        elif status > 255:  # Windows reports a crash as a large exit status.
            reason, message = "crashed", f"crashed with status {status:#x}"
        elif not self._lines[protocol.TABLE_TAGS["functions"]]:
            reason, message = "crashed", "the recorder did not start; is the temporary folder full?"
        else:
            reason, message = "exit", "ended by os._exit"
        if reason == "limit":
            status = protocol.LIMIT_STATUS
        elif reason == "interrupted" and (status == -_KILL or (status >= 0 and os.name == "nt")):
            status = 128 + signal.SIGINT
        elif status < 0:
            status = 128 - status
        end = {"reason": reason, "status": status, "message": message}
        return {key: value for key, value in end.items() if value}


def _unrun_source(script: Path) -> tuple[str, bytes]:
    """For a child that died at its start. An installed module has no file of its own here."""
    return script.name, script.read_bytes() if script.is_file() else b""


def _signal_name(number: int) -> str:
    names = {member.value: member.name for member in signal.Signals}
    return names.get(number, f"signal {number}")


def _file_row(name: str, data: bytes) -> bytes:
    row = {"name": name, "source": decode_source(data)}
    return json.dumps(row, ensure_ascii=False, separators=(",", ":")).encode()
