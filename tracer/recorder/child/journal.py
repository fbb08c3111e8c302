"""The recording as it grows, and the spool file that it is flushed to."""

from __future__ import annotations

import os
from _json import encode_basestring_ascii, make_encoder
from _thread import RLock
from os import close, write  # By name, in case the script mocks them.
from os import open as open_descriptor

from tracer.recorder import protocol

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any, NoReturn

    Encoded = Any
    """A value as docs/trace-format.md writes it."""
    Record = Sequence[Encoded]
    """A code and its operands, or several such in a row."""


def _refuse(value: object) -> NoReturn:
    raise TypeError(f"{type(value).__name__} reached the log without being encoded")


# The C half of `json`: the package itself would import `re`, which costs more than a lesson's run.
_encode_pieces = make_encoder(
    None, _refuse, encode_basestring_ascii, None, ":", ",", False, False, False
)


def _json(value: object) -> str:
    return "".join(_encode_pieces(value, 0))


class Journal:
    """Records go into `log` by one `extend` each, so that a flush never splits one."""

    def __init__(self, spool_path: str, stop: Callable[[str], NoReturn]) -> None:
        self.stop = stop
        """Ends the run at the limit that it names."""
        self.log: list[Encoded] = []
        self.size = 0
        self._rows: list[str] = []
        self._indexes: dict[str, dict[str, int]] = {table: {} for table in protocol.TABLE_TAGS}
        self._path = spool_path
        self._lock = RLock()

    def index(self, table: str, row: dict[str, object]) -> int:
        """Return a row's place in one of the recording's tables, adding it if it is new."""
        text = _json(row)
        indexes = self._indexes[table]
        if text not in indexes:
            indexes[text] = len(indexes)
            self._rows.append(f"{protocol.TABLE_TAGS[table]}{text}\n")
        return indexes[text]

    def flush(self, tag: str = "", note: object = None) -> None:
        """Write out all that is new, then a note to the parent."""
        with self._lock:
            # The log is cut first, so that every row that it refers to is written with it.
            records, rows = self.log[:], self._rows[:]
            lines = rows[:]
            if records:
                lines.append(f"{protocol.LOG_TAG}{_json(records)[1:-1]}\n")
            if tag:
                lines.append(f"{tag}{_json(note)}\n")
            data = "".join(lines).encode("ascii")
            self.size += len(data)
            del self.log[: len(records)], self._rows[: len(rows)]
            self._append(data)

    def tell(self, tag: str, note: object) -> None:
        """Write a note that is no part of the recording."""
        with self._lock:
            self._append(f"{tag}{_json(note)}\n".encode("ascii"))

    def _append(self, data: bytes) -> None:
        # No descriptor stays open: the script may count them, or close them all.
        spool = open_descriptor(self._path, os.O_WRONLY | os.O_APPEND | getattr(os, "O_BINARY", 0))
        try:
            while data:
                data = data[write(spool, data) :]
        finally:
            close(spool)

    def discard(self) -> None:
        """The parent has gone, and nobody will read the spool."""
        try:  # noqa: SIM105 - contextlib is slow to import.
            os.unlink(self._path)
        except OSError:
            pass
