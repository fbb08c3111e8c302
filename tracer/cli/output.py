"""The command's own streams: messages, progress, and text in any encoding."""

import codecs
import io
import sys
from pathlib import Path

from tracer.files import write_file

_PLAIN = {
    **dict.fromkeys("╭╮╰╯├└┤", "+"), **dict.fromkeys("█▒", "#"), **dict.fromkeys("•◆◉", "@"),
    "←": "<-", "→": "->", "…": "...", "—": "-", "−": "-", "─": "-", "│": "|", "▶": ">", "·": "-",
    "×": "x", "‹": "<", "›": ">", "✓": "ok", "✗": "x", "⏎": "\\n",
}  # fmt: skip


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


def in_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stdout.isatty())


def complain(message: str) -> None:
    """A file's name or contents may be in the message, and must not steer the terminal."""
    safe = "".join(each if each.isprintable() or each == "\n" else ascii(each)[1:-1] for each in message)
    print(f"tracer: {safe}", file=sys.stderr)


def deliver(content: bytes, path: Path | None) -> None:
    if path:
        write_file(path, content)
        return
    sys.stdout.flush()
    with open(sys.stdout.fileno(), "wb", closefd=False) as stream:  # Buffered: it writes it all.
        stream.write(content)


class StepCounter:
    """A line on a terminal's standard error while a long recording runs."""

    def __init__(self) -> None:
        self._width = 0

    def __call__(self, steps: int | None) -> None:
        line = "" if steps is None else f"recording: {steps:,} steps"
        if line or self._width:
            print(f"{line:<{self._width}}\r", end="", file=sys.stderr, flush=True)
        self._width = len(line)
