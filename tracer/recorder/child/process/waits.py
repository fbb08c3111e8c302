"""Waiting for input: it is not timed, and whoever is typing sees what the script has asked."""

from __future__ import annotations

import os
import sys
from time import monotonic

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TextIO


class Waits:
    """Counts the seconds spent waiting for input, and shows hidden output before a wait."""

    def __init__(self, shows_prompts: bool) -> None:
        self.terminal = _take_terminal() if shows_prompts else None
        """Where prompts go when the output is not shown but someone is typing the input."""
        self._unseen: list[str] = []
        self._waited = 0.0
        self._since: float | None = None

    def seconds(self) -> float:
        since = self._since
        return self._waited + (0.0 if since is None else monotonic() - since)

    def is_waiting(self) -> bool:
        return self._since is not None

    def note_output(self, text: str) -> None:
        self._unseen.append(text)
        if self.is_waiting():
            self._show_unseen()

    def wait_for(
        self, read: Callable[..., object], /, *arguments: object, **keywords: object
    ) -> Any:
        self._show_unseen()
        if self.is_waiting():
            return read(*arguments, **keywords)
        self._since = monotonic()
        try:
            return read(*arguments, **keywords)
        finally:
            self._waited, self._since = self.seconds(), None

    def _show_unseen(self) -> None:
        if self.terminal and self._unseen:
            text, self._unseen = "".join(self._unseen), []
            try:
                self.terminal.write(text)
                self.terminal.flush()
            except OSError:  # That the terminal has gone is for the script's own read to find.
                self.terminal = None


def _take_terminal() -> TextIO | None:
    """Keep standard error for prompts alone."""
    if sys.stderr is None:
        return None
    settings: Any = {"encoding": sys.stderr.encoding, "errors": sys.stderr.errors, "closefd": False}
    terminal: TextIO = open(os.dup(2), "w", **settings)  # noqa: SIM115
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 2)
    os.close(nowhere)
    if sys.platform == "win32":  # There a console's stream can write to nothing but a console.
        stream = open(2, "w", buffering=1, **settings)  # noqa: SIM115
        sys.stderr = sys.__stderr__ = stream  # type: ignore[misc]
    return terminal
