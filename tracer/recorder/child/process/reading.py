"""What becomes of a read from standard input.

A file has up to three layers: text, buffered and raw. The layer that the script called notes what
it returns, so input belongs to the step that got it and not to the one that filled a buffer.
The raw layer alone waits, and alone sees the bytes that another script would have to be given.
"""

from __future__ import annotations

import sys
from _thread import _local
from codecs import getincrementaldecoder

from tracer.recorder import protocol
from tracer.recorder.child.process.streams import STDIN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from tracer.recorder.child.journal import Journal
    from tracer.recorder.child.process.waits import Waits


class _Nesting(_local):
    inside = False
    """Whether a higher layer is reading, in this thread."""


class InputReader:
    """Notes what each read returns, and keeps the raw bytes for a NumPy version."""

    def __init__(
        self,
        heard: Callable[[int, str], None],
        data_changed: Callable[[], None],
        waits: Waits,
        journal: Journal,
        settings: dict[str, str],
    ) -> None:
        self.heard, self.waits = heard, waits
        self.given_encoding = settings["INPUT_ENCODING"]
        self.encoding = self.given_encoding or getattr(sys.stdin, "encoding", "utf-8")
        self.reads = 0
        self._data_changed, self._journal = data_changed, journal
        self._copies = bool(settings["COPY_INPUT"])
        self._is_typed = bool(settings["INPUT_TYPED"])
        self._copied = 0
        self._decoder = getincrementaldecoder(self.encoding)("backslashreplace")
        self._nesting = _Nesting()

    def read(
        self, method: Callable[..., object], /, *arguments: object, **keywords: object
    ) -> object:
        """Call a method that returns input, or that puts it in its last argument."""
        nesting = self._nesting
        self.reads += 1
        if nesting.inside:
            return method(*arguments, **keywords)
        nesting.inside = True
        try:
            result = method(*arguments, **keywords)
        finally:
            nesting.inside = False
        if type(result) is str:
            self.heard(STDIN, result)
        elif type(result) is list and result and type(result[0]) is str:
            self.heard(STDIN, "".join(result))
        else:
            if type(result) is int:
                self._data_changed()  # The recorder takes our code to change nothing.
            self.heard(STDIN, self._decoder.decode(_bytes_read(result, arguments)))
        return result

    def unnoted(
        self, function: Callable[..., object], /, *arguments: object, **keywords: object
    ) -> Any:
        """Call something whose reading is not to be noted as input."""
        nesting, was_inside = self._nesting, self._nesting.inside
        nesting.inside = True
        try:
            return function(*arguments, **keywords)
        finally:
            nesting.inside = was_inside

    def read_raw(self, method: Callable[..., object], /, *arguments: object) -> object:
        """As `read`, for a method that asks the operating system."""
        return self.read(self._wait_and_copy, method, *arguments)

    def _wait_and_copy(self, method: Callable[..., object], /, *arguments: object) -> object:
        result = self.waits.wait_for(method, *arguments)
        self.copy(_bytes_read(result, arguments) if self._copies else b"")
        return result

    def copy_line(self, line: str) -> None:
        """For a line that came from the terminal without passing through `sys.stdin`."""
        self.copy(f"{line}\n".encode(self.encoding, "replace"))

    def copy_answer(self, answer: str) -> None:
        """For what `getpass` got from the terminal, which standard input may or may not be."""
        if self._is_typed:
            self.copy_line(answer)
        else:
            self._journal.tell(protocol.ANSWER_TAG, answer)

    def copy(self, data: bytes) -> None:
        if self._copies and data and self._copied <= protocol.MAX_COPIED_INPUT:
            self._copied += len(data)
            self._journal.tell(protocol.INPUT_TAG, data.hex())


def _bytes_read(result: Any, arguments: tuple[Any, ...]) -> bytes:
    if type(result) is not int:
        return b"".join(result) if type(result) is list else result or b""
    filled = arguments[-1]
    if isinstance(filled, list | tuple):  # Those of `os.readv`.
        return b"".join(filled)[:result]
    return memoryview(filled).cast("B")[:result].tobytes() if result else b""
