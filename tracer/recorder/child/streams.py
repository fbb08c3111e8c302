"""Listening to the script's input and output, which still go where they would have gone.

The streams stay the same objects; only some of their methods are shadowed by instance attributes.
"""

from __future__ import annotations

import builtins
import os
import sys
from time import monotonic

from tracer.recorder.child.sources import valid_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

STDIN, STDOUT, STDERR = range(3)


def _hide_this_frame(error: BaseException) -> None:
    """Before a bare `raise`, which adds no entry to the traceback."""
    error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next


class Streams:
    def __init__(self, heard: Callable[[int, str], None], terminal: int | None) -> None:
        self._heard = heard
        self._terminal = terminal
        """Where prompts go when the output is not shown but someone is typing the input."""
        self._unseen: list[str] = []
        self._inside_text_layer = False
        self._in_input = False
        self._waited = 0.0
        self._waiting_since: float | None = None
        self._shadowed: list[tuple[Any, str]] = []
        self._input = builtins.input

    def install(self) -> None:
        for number, stream in ((STDOUT, sys.stdout), (STDERR, sys.stderr)):
            if stream is not None:
                self._shadow(stream, "write", self._text_writer(stream.write, number))
                self._shadow(stream.buffer, "write", self._byte_writer(stream, number))
                for name in ("flush", "reconfigure"):
                    self._shadow(stream, name, self._in_text_layer(getattr(stream, name)))
        if sys.stdin is not None:
            raw = sys.stdin.buffer.raw  # type: ignore[union-attr]
            for name in ("readinto", "readall"):
                self._shadow(raw, name, self._waiting(getattr(raw, name)))
            for name in ("read", "readline"):
                self._shadow(sys.stdin, name, self._reader(getattr(sys.stdin, name)))
        builtins.input = self._prompter(self._waiting(self._input))

    def uninstall(self) -> None:
        for owner, name in self._shadowed:
            vars(owner).pop(name, None)
        builtins.input = self._input

    def seconds_waited(self) -> float:
        since = self._waiting_since
        return self._waited + (0.0 if since is None else monotonic() - since)

    def is_waiting(self) -> bool:
        return self._waiting_since is not None

    def _shadow(self, owner: Any, name: str, method: Any) -> None:
        setattr(owner, name, method)
        self._shadowed.append((owner, name))

    def _note(self, number: int, text: str) -> None:
        if text:
            self._heard(number, text if text.isascii() else valid_text(text))
            if self._terminal is not None and number != STDIN:
                self._unseen.append(text)

    def _text_writer(self, real: Callable[[str], int], number: int) -> Any:
        def write(text: str, /) -> int:
            self._inside_text_layer = True
            try:
                written = real(text)
            except BaseException as error:
                _hide_this_frame(error)
                raise
            finally:
                self._inside_text_layer = False
            if not self._in_input:
                self._note(number, str.__str__(text))
            return written

        return write

    def _byte_writer(self, stream: Any, number: int) -> Any:
        real, encoding = stream.buffer.write, stream.encoding

        def write(data: Any, /) -> Any:
            try:
                written = real(data)
            except BaseException as error:
                _hide_this_frame(error)
                raise
            if not self._inside_text_layer:
                self._note(number, str(data, encoding, "backslashreplace"))
            return written

        return write

    def _in_text_layer(self, real: Callable[..., Any]) -> Any:
        """The bytes that the text layer hands down were noted as text already."""

        def method(*arguments: Any, **keywords: Any) -> Any:
            self._inside_text_layer = True
            try:
                return real(*arguments, **keywords)
            except BaseException as error:
                _hide_this_frame(error)
                raise
            finally:
                self._inside_text_layer = False

        return method

    def _waiting(self, real: Callable[..., Any]) -> Any:
        def wait(*arguments: Any) -> Any:
            outermost = self._waiting_since is None
            if self._terminal is not None and self._unseen:
                os.write(self._terminal, valid_text("".join(self._unseen)).encode())
                self._unseen.clear()
            if outermost:
                self._waiting_since = monotonic()
            try:
                return real(*arguments)
            except BaseException as error:
                _hide_this_frame(error)
                raise
            finally:
                if outermost:
                    self._waited, self._waiting_since = self.seconds_waited(), None

        return wait

    def _reader(self, real: Callable[..., str]) -> Any:
        def read(*arguments: Any) -> str:
            try:
                text = real(*arguments)
            except BaseException as error:
                _hide_this_frame(error)
                raise
            if not self._in_input:
                self._note(STDIN, text)
            return text

        return read

    def _prompter(self, real: Callable[..., str]) -> Any:
        def input(*prompt: Any) -> str:
            # On a terminal the prompt bypasses `sys.stdout`, so it is noted here in any case.
            shown = len(prompt) == 1 and type(prompt[0]) is str and sys.stdout is sys.__stdout__
            if shown:
                self._note(STDOUT, prompt[0])
            self._in_input = shown
            try:
                line = real(*prompt)
            except BaseException as error:
                _hide_this_frame(error)
                raise
            finally:
                self._in_input = False
            if shown or (os.isatty(0) and os.isatty(1)):
                self._note(STDIN, line + "\n")
            return line

        return input
