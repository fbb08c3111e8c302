"""The command's own streams: messages, progress, and text in any encoding."""

import codecs
import errno
import io
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from tracer.files import write_file
from tracer.printable import printable

_PLAIN = {
    **dict.fromkeys("╭╮╰╯├└┤", "+"), **dict.fromkeys("█▒", "#"), **dict.fromkeys("•◆◉", "@"),
    "←": "<-", "→": "->", "…": "...", "—": "-", "−": "-", "─": "-", "│": "|", "▶": ">", "·": "-",
    "×": "x", "‹": "<", "›": ">", "✓": "ok", "✗": "x", "⏎": "\\n", "↳": "->",
}  # fmt: skip


class ClosedPipeError(Exception):
    """Nobody reads our output any more. It is no OSError, which click and Rich would catch."""


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    character = error.object[error.start]
    is_dots = "\u2800" <= character <= "\u28ff"
    escaped = "." if is_dots else character.encode("ascii", "backslashreplace").decode()
    return _PLAIN.get(character, escaped), error.start + 1


def prepare_streams() -> None:
    codecs.register_error("tracer-spell-out", _spell_out)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="tracer-spell-out")
    if isinstance(sys.stdout, io.TextIOWrapper):
        _notice_closed_pipe(sys.stdout.buffer)


def _notice_closed_pipe(stream: Any) -> None:
    raw = getattr(stream, "raw", stream)
    real_write = raw.write
    closed = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)

    def write(data: bytes) -> Any:
        try:
            return real_write(data)
        except OSError as error:
            if error.errno in closed:
                raise ClosedPipeError from None
            raise

    raw.write = write


def in_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stdout.isatty())


def say(message: str) -> None:
    print(printable(message))


def complain(message: str) -> None:
    _tell(f"tracer: {printable(message)}\n")


def _tell(text: str) -> None:
    with suppress(OSError):  # The terminal may have gone, and there is still a trace to save.
        print(text, end="", file=sys.stderr, flush=True)


def deliver(content: bytes, path: Path | None) -> None:
    if path:
        write_file(path, content)
        return
    sys.stdout.flush()
    with open(sys.stdout.fileno(), "wb", closefd=False) as stream:  # Buffered: it writes it all.
        _notice_closed_pipe(stream)
        stream.write(content)


class StepCounter:
    """A line on a terminal's standard error while a long recording runs."""

    def __init__(self) -> None:
        self._width = 0

    def __call__(self, steps: int | None) -> None:
        line = "" if steps is None else f"recording: {steps:,} steps"
        if line or self._width:
            _tell(f"{line:<{self._width}}\r")
        self._width = len(line)


@contextmanager
def progress_bar(description: str, total: int) -> Iterator[Callable[[], None]]:
    """Yields the function that advances it. It shows only on a terminal's standard error."""
    if not sys.stderr.isatty() or total < 2:
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = *Progress.get_default_columns()[:2], MofNCompleteColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task(description, total=total)
        yield lambda: progress.advance(task)
