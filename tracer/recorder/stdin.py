"""A script's standard input, and keeping it so that a second script can be given the same."""

import codecs
import locale
import os
import select
import stat
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from tracer import interrupts
from tracer.errors import TracerError
from tracer.recorder import protocol
from tracer.recorder.spool import KeptInput, Spool

_SAMPLE_BYTES = 1_000_000
_QUIET_SECONDS = 0.3
_MAX_DRAINING_SECONDS = 5.0

Source = Path | bytes | KeptInput | None


class Stdin(NamedTuple):
    """Open, and not yet read."""

    descriptor: int | None
    """None for this process's own."""
    encoding: str
    """Empty if the script's Python is to choose."""
    start: int | None
    """Where reading will start, if it is a file and so can be read again."""
    answers: tuple[str, ...] = ()
    ready: int = 0
    """How many bytes are waiting, if it is a pipe."""

    def measured(self) -> "Stdin":
        """Before a run whose input is to be kept."""
        return self._replace(ready=_bytes_waiting(self.descriptor or 0))

    def kept(self, spool: Spool) -> KeptInput:
        """After the run: all that the script had or could have had."""
        descriptor = self.descriptor or 0
        is_whole = True
        if self.start is not None:
            data = _read_at(descriptor, self.start, protocol.MAX_COPIED_INPUT + 1)
        else:
            data = b"".join(map(bytes.fromhex, spool.notes(protocol.INPUT_TAG)))
            # Bytes that have gone unseen were read by C code, or by another process.
            is_whole = len(data) + _bytes_waiting(descriptor) >= self.ready
            # A pipe that the script never touched may be meant for the command after ours.
            if data and not is_terminal(descriptor):
                data += _rest_of_pipe(descriptor, protocol.MAX_COPIED_INPUT - len(data))
        is_console = sys.platform == "win32" and is_terminal(descriptor)
        encoding = "utf-8" if is_console else self.encoding
        answers = tuple(spool.notes(protocol.ANSWER_TAG))
        is_whole = is_whole and len(data) <= protocol.MAX_COPIED_INPUT
        return KeptInput(data, encoding, is_whole, answers)


def open_stdin(source: Source, cleanup: ExitStack) -> Stdin:
    if source is None:
        return Stdin(None, "", _position(0))
    if isinstance(source, Path):
        try:
            descriptor = cleanup.enter_context(source.open("rb")).fileno()
        except OSError as error:
            raise TracerError(f"{source}: {error.strerror}") from None
        start = _position(descriptor)
        in_doubt = start is not None and _default_is_a_code_page()
        sample = _read_at(descriptor, start or 0, _SAMPLE_BYTES) if in_doubt else b""
        return Stdin(descriptor, _utf8_if_it_is(sample), start)
    if isinstance(source, bytes):
        source = KeptInput(source, _utf8_if_it_is(source[:_SAMPLE_BYTES]))
    file = cleanup.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    file.write(source.data)
    file.seek(0)
    return Stdin(file.fileno(), source.encoding, 0, source.answers)


def is_terminal(descriptor: int) -> bool:
    if sys.platform == "win32" and os.isatty(descriptor):  # Which it says of NUL too.
        import ctypes
        import msvcrt

        handle, mode = ctypes.c_void_p(msvcrt.get_osfhandle(descriptor)), ctypes.c_ulong()
        return bool(ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(mode)))
    return os.isatty(descriptor)


def _default_is_a_code_page() -> bool:
    default = codecs.lookup(locale.getpreferredencoding(False)).name
    return default != "utf-8" and not os.environ.get("PYTHONIOENCODING")


def _utf8_if_it_is(sample: bytes) -> str:
    try:
        codecs.getincrementaldecoder("utf-8")().decode(sample)
    except UnicodeDecodeError:
        return ""
    return "utf-8" if sample else ""


def _position(descriptor: int) -> int | None:
    try:
        is_file = stat.S_ISREG(os.fstat(descriptor).st_mode)
        return os.lseek(descriptor, 0, os.SEEK_CUR) if is_file else None
    except OSError:
        return None


def _read_at(descriptor: int, start: int, limit: int) -> bytes:
    """The position, which the shell may share, is left as it was."""
    with open(descriptor, "rb", buffering=0, closefd=False) as file:
        position = file.tell()
        size = min(file.seek(0, os.SEEK_END) - start, limit)
        file.seek(start)
        data = file.read(max(size, 0))
        file.seek(position)
    return data


def _rest_of_pipe(descriptor: int, limit: int) -> bytes:
    """What the script left unread, until the writer ends or falls quiet."""
    data, deadline = bytearray(), time.monotonic() + _MAX_DRAINING_SECONDS
    while len(data) <= limit and time.monotonic() < deadline and not interrupts.received():
        try:
            chunk = os.read(descriptor, 2**16) if _can_read_soon(descriptor) else b""
        except OSError:
            break
        if not chunk:
            break
        data += chunk
    return bytes(data)


def _can_read_soon(descriptor: int) -> bool:
    if sys.platform != "win32":
        return bool(select.select([descriptor], [], [], _QUIET_SECONDS)[0])
    deadline = time.monotonic() + _QUIET_SECONDS  # There `select` takes only sockets.
    while not _bytes_waiting(descriptor) and time.monotonic() < deadline:
        time.sleep(0.005)
    return bool(_bytes_waiting(descriptor))


def _bytes_waiting(descriptor: int) -> int:
    """Zero unless it is a pipe."""
    try:
        if not stat.S_ISFIFO(os.fstat(descriptor).st_mode):
            return 0
        if sys.platform == "win32":
            import _winapi
            import msvcrt

            return int(_winapi.PeekNamedPipe(msvcrt.get_osfhandle(descriptor), 0)[0])
        import fcntl
        import termios

        return int.from_bytes(fcntl.ioctl(descriptor, termios.FIONREAD, bytes(4)), sys.byteorder)
    except OSError:
        return 0
