"""Noticing secrets as the script gets them, from `getpass` or by setting its own environment."""

from __future__ import annotations

import os
import sys

from tracer.recorder import protocol
from tracer.recorder.child.process.streams import STDIN
from tracer.recorder.child.process.wrapping import through
from tracer.recorder.secrets.names import is_secret

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from tracer.recorder.child.journal import Journal
    from tracer.recorder.child.process.reading import InputReader
    from tracer.recorder.child.process.wrapping import Replacements


class SecretListener:
    """Tells the parent what to mask. It is also an import finder, to wrap `getpass` on import."""

    def __init__(self, reader: InputReader, journal: Journal, settings: dict[str, str]) -> None:
        self._reader, self._journal = reader, journal
        self._input_is_given = bool(settings["INPUT_GIVEN"])
        self._answers: list[str] = protocol.unpack(settings["ANSWERS"])
        """What an earlier script was told at the terminal, while its input came from elsewhere."""
        self._told: set[str] = set()

    def install(self, replacements: Replacements) -> None:
        replacements.wrap_builtin(os, "putenv", self._putenv)  # Which `os.environ` calls.
        if "getpass" in sys.modules:
            self._listen_to(sys.modules["getpass"])
        sys.meta_path.insert(0, self)  # To import `getpass` now would slow every run.

    def find_spec(self, name: str, path: Any, target: Any = None) -> Any:
        """Find `getpass` as the other finders would, and arrange to wrap it once it is loaded."""
        if name != "getpass":
            return None
        others = (finder for finder in sys.meta_path if finder is not self)
        spec = next(filter(None, (each.find_spec(name, path, target) for each in others)), None)
        if spec and spec.loader:
            loader: Any = spec.loader
            loader.exec_module = through(self._load, loader.exec_module)
        return spec

    def _load(self, execute: Callable[[object], None], module: object) -> None:
        execute(module)
        if "GetPassWarning" in vars(module):  # And so not a file of the script's own.
            self._listen_to(module)

    def _listen_to(self, module: Any) -> None:
        real = module.getpass
        module.getpass = through(self._getpass, real)
        setattr(module, real.__name__, module.getpass)

    def _tell(self, secret: str) -> None:
        if secret and secret not in self._told:
            self._told.add(secret)
            self._journal.tell(protocol.SECRET_TAG, secret)

    def _putenv(self, real: Callable[..., None], /, *arguments: Any, **keywords: object) -> None:
        real(*arguments, **keywords)
        name, value = map(os.fsdecode, arguments)
        if is_secret(name, value):
            self._tell(value)

    def _getpass(self, real: Callable[..., str], /, *arguments: object, **keywords: object) -> str:
        reader, reads = self._reader, self._reader.reads
        if self._input_is_given:
            asking: tuple[Any, ...] = (self._answer_without_terminal,)
        else:
            asking = reader.waits.wait_for, _in_foreground, real
        answer: str = reader.unnoted(*asking, *arguments, **keywords)
        self._tell(answer)
        reader.heard(STDIN, protocol.MASK + "\n")
        if reader.reads == reads and not self._input_is_given:  # It went straight to the terminal.
            reader.copy_answer(answer)
        return answer

    def _answer_without_terminal(
        self, prompt: object = "Password: ", stream: Any = None, *, echo_char: object = None
    ) -> str:
        """A run whose input was given must not wait for someone to type."""
        print(prompt, file=stream or sys.stderr, flush=True)
        if self._answers:
            return self._answers.pop(0)
        line: str = sys.stdin.readline()
        if not line:
            raise EOFError
        return line.removesuffix("\n").removesuffix("\r")


def _in_foreground(function: Callable[..., str], /, *arguments: object, **keywords: object) -> str:
    """In a process group of our own, touching the terminal would stop us. The parent's has it."""
    has_left = sys.platform != "win32" and os.getpgrp() == os.getpid() and _join(os.getppid())
    try:
        return function(*arguments, **keywords)
    finally:
        if has_left:
            os.setpgid(0, 0)


def _join(process: int) -> bool:
    try:
        os.setpgid(0, os.getpgid(process))
    except OSError:  # The script has started a session of its own.
        return False
    return True
