"""Listening to the script's output, which still goes where it would have gone.

The streams stay the same objects; only some of their methods are shadowed by instance attributes.
"""

from __future__ import annotations

import sys

from tracer.recorder.child.own_frames import hide_own_frames

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from tracer.recorder.child.process.wrapping import Replacements

STDIN, STDOUT, STDERR = range(3)


class OutputListener:
    """Passes a copy of all that is written to standard output and standard error to `heard`."""

    def __init__(self, heard: Callable[[int, str], None], hidden: bool) -> None:
        self._heard, self._hidden = heard, hidden
        self._inside_text_layer = False

    def install(self, replacements: Replacements) -> None:
        stream: Any
        for number, stream in ((STDOUT, sys.stdout), (STDERR, sys.stderr)):
            if stream is None:
                continue
            if self._hidden:
                # Windows calls its null device a terminal, and gives it a code page with no `→`.
                stream.reconfigure(encoding="utf-8", errors=stream.errors)
                if stream.isatty():
                    replacements.set(stream, "isatty", bool)
            replacements.set(stream, "write", self._text_writer(stream.write, number))
            replacements.set(stream.buffer, "write", self._byte_writer(stream, number))
            for name in ("flush", "reconfigure"):
                replacements.set(stream, name, self._in_text_layer(getattr(stream, name)))

    def _text_writer(self, real: Callable[[str], int], number: int) -> object:
        def write(text: str, /) -> int:
            self._inside_text_layer = True
            try:
                written = real(text)
            except BaseException as error:
                hide_own_frames(error)
                raise
            finally:
                self._inside_text_layer = False
            self._heard(number, str.__str__(text))
            return written

        return write

    def _byte_writer(self, stream: Any, number: int) -> object:
        real, encoding = stream.buffer.write, stream.encoding

        def write(data: Any, /) -> object:
            try:
                written = real(data)
            except BaseException as error:
                hide_own_frames(error)
                raise
            if not self._inside_text_layer:
                self._heard(number, str(data, encoding, "backslashreplace"))
            return written

        return write

    def _in_text_layer(self, real: Callable[..., object]) -> object:
        """The bytes that the text layer hands down were noted as text already."""

        def method(*arguments: object, **keywords: object) -> object:
            self._inside_text_layer = True
            try:
                return real(*arguments, **keywords)
            except BaseException as error:
                hide_own_frames(error)
                raise
            finally:
                self._inside_text_layer = False

        return method
