"""Finding every way to standard input, and leading it through the InputReader."""

from __future__ import annotations

import _io
import builtins
import os
import sys
from os import fstat, isatty  # By name, in case the script mocks them.
from stat import S_ISFIFO, S_ISREG, S_ISSOCK

from tracer.recorder.child.process.streams import STDIN, STDOUT
from tracer.recorder.child.process.wrapping import through

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from tracer.recorder.child.process.reading import InputReader
    from tracer.recorder.child.process.wrapping import Replacements

_OPEN_PARAMETERS = ("file", "mode", "buffering", "encoding", "errors", "newline")
_NAMES_OF_STDIN = ("/dev/stdin", "/dev/fd/0", "/proc/self/fd/0")


def _listening_class(base: Any, reader: InputReader, reads: str, looks: str) -> Any:
    """Shadowing methods would not do: a `for` over the exact class calls none of them."""

    def __repr__(self: object) -> str:
        return "<_io." + str(base.__repr__(self)).removeprefix("<").removeprefix("_io.")

    members = {name: through(reader.read, getattr(base, name)) for name in reads.split()}
    members[looks] = through(reader.unnoted, getattr(base, looks))
    members.update(__repr__=__repr__, __module__=base.__module__, __doc__=base.__doc__)
    return type(base.__name__, (base,), members)


def _default_buffer_size(raw: Any) -> int:
    if sys.version_info >= (3, 14):
        return int(max(min(raw._blksize, 8 * 2**20), _io.DEFAULT_BUFFER_SIZE))
    return int(raw._blksize)


class InputListener:
    """Replaces `sys.stdin`, and wraps the functions that can open or read the same file."""

    def __init__(self, reader: InputReader) -> None:
        self._reader = reader
        self._text_class = _listening_class(
            _io.TextIOWrapper, reader, "read readline readlines", "seek"
        )
        self._buffered_class = _listening_class(
            _io.BufferedReader, reader, "read read1 readinto readinto1 readline readlines", "peek"
        )

    def install(self, replacements: Replacements) -> None:
        if sys.stdin is None:
            return
        self._status = fstat(0)
        self._is_stream = isatty(0) or any(
            test(self._status.st_mode) for test in (S_ISFIFO, S_ISSOCK)
        )
        newline = None if sys.platform == "win32" else "\n"  # As the interpreter has it.
        sys.stdin = self._listen_to(sys.stdin, {"newline": newline})
        sys.__stdin__ = sys.stdin  # type: ignore[misc]
        # Not a built-in: a call of a Python function of ours is known to change no data.
        replacements.set(builtins, "input", through(self._input, builtins.input))
        replacements.wrap_builtin(_io, "open", self._open)
        for module in filter(None, (builtins, sys.modules.get("io"))):
            replacements.set(module, "open", _io.open)
        for name in ("read", "readv", "readinto"):
            replacements.wrap_builtin(os, name, self._read_descriptor)

    def _listen_to(self, file: Any, opened_with: dict[str, Any]) -> Any:
        """The same file, which nothing has read yet, with layers that report to the InputReader."""
        if type(file) is _io.TextIOWrapper:
            mode = file.mode
            settings = {
                "encoding": opened_with.get("encoding")
                or self._reader.given_encoding
                or file.encoding,
                "errors": file.errors,
                "newline": opened_with.get("newline"),
                "line_buffering": file.line_buffering,
                "write_through": file.write_through,
            }
            text = self._text_class(self._listen_to(file.detach(), opened_with), **settings)
            text.mode = mode
            return text
        if type(file) is _io.BufferedReader:
            raw, size = self._listen_to(file.detach(), {}), opened_with.get("buffering", -1)
            return self._buffered_class(raw, size if size > 1 else _default_buffer_size(raw))
        for name in ("read", "readall", "readinto"):
            setattr(file, name, through(self._reader.read_raw, getattr(file, name)))
        file.readline = through(self._reader.read, file.readline)
        return file

    def _is_stdin(self, descriptor: int, opened_as: object) -> bool:
        try:
            status = fstat(descriptor)
        except (OSError, OverflowError):
            return False
        if (status.st_dev, status.st_ino) != (self._status.st_dev, self._status.st_ino):
            return False
        if S_ISREG(status.st_mode):  # Opened under its own name, it is just a file.
            return type(opened_as) is int or opened_as in _NAMES_OF_STDIN
        # On Windows, pipes and consoles have no numbers to tell them apart.
        return descriptor == 0 or (self._is_stream and status.st_ino != 0)

    def _open(self, real: Callable[..., Any], /, *arguments: object, **keywords: object) -> object:
        file = real(*arguments, **keywords)
        if file.writable() or not self._is_stdin(file.fileno(), file.name):
            return file
        return self._listen_to(
            file, dict(zip(_OPEN_PARAMETERS, arguments, strict=False)) | keywords
        )

    def _read_descriptor(
        self, real: Callable[..., object], /, *arguments: object, **keywords: object
    ) -> object:
        descriptor = arguments[0] if arguments and not keywords else None
        if type(descriptor) is int and self._is_stdin(descriptor, descriptor):
            return self._reader.read_raw(real, *arguments)
        return real(*arguments, **keywords)

    def _input(self, real: Callable[..., str], /, *prompt: object, **keywords: object) -> str:
        if not (_is_terminal(sys.stdin, 0) and _is_terminal(sys.stdout, 1)):
            return real(*prompt, **keywords)
        # Between two terminals, `input` goes past both `sys.stdout` and `sys.stdin`.
        reader = self._reader
        if len(prompt) == 1 and type(prompt[0]) is str:
            reader.heard(STDOUT, prompt[0])
        line: str = reader.waits.wait_for(real, *prompt, **keywords)
        reader.heard(STDIN, line + "\n")
        reader.copy_line(line)
        return line


def _is_terminal(stream: Any, descriptor: int) -> bool:
    try:
        return isatty(descriptor) and bool(stream.fileno() == descriptor)
    except Exception:  # `input` itself makes nothing of any error here.
        return False
