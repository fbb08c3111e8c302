"""The parent's side: start the script in a child, watch over it, and collect its recording."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
import warnings
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from tracer.errors import TracerError
from tracer.files import read_file
from tracer.recorder import protocol
from tracer.recorder.spool import Run, Spool

MAX_SCRIPT_BYTES = 5_000_000

_STARTUP_FOLDER = str(Path(__file__).with_name("startup"))
_WATCH_INTERVAL = 0.2
_GRACE_SECONDS = 1.5


class RunOptions(NamedTuple):
    """How to run a script."""

    arguments: tuple[str, ...] = ()
    stdin: Path | bytes | None = None
    """A file, the input itself, or None for this process's own."""
    max_steps: int = protocol.DEFAULT_MAX_STEPS
    timeout: float = protocol.DEFAULT_TIMEOUT
    import_path: tuple[Path, ...] = ()
    """Folders to search after all the usual ones."""
    show_output: bool = False
    folder: Path | None = None
    """The working directory, if not this process's."""
    on_progress: Callable[[int | None], None] | None = None
    """Called with the steps so far during a long run, and with None when it pauses or ends."""
    method: str = protocol.CHECKED
    outputs: tuple[Path, ...] = ()
    """Files that the caller is going to write. The run is refused if the script uses one."""
    keeps_partial: bool = True
    """If false, a signal that stops this process raises KeyboardInterrupt and leaves no run."""


class ScriptSyntaxError(TracerError):
    def __init__(self, message: str, line: int | None) -> None:
        super().__init__(message)
        self.line = line


def check_script(script: Path) -> None:
    """Refuse a file that cannot be read or compiled, as briefly as Python would."""
    source = read_file(script, MAX_SCRIPT_BYTES)
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(source, str(script), "exec", dont_inherit=True)
    except (RecursionError, MemoryError):
        raise ScriptSyntaxError(f"{script}: nested too deeply for Python", None) from None
    except (SyntaxError, ValueError) as error:
        line = getattr(error, "lineno", None)
        raise ScriptSyntaxError(_describe_syntax_error(script, error), line) from None


def _describe_syntax_error(script: Path, error: Exception) -> str:
    if not isinstance(error, SyntaxError) or not error.lineno:
        message = getattr(error, "msg", str(error))
        if "null bytes" in message:
            message += " (save it as UTF-8, not UTF-16)"
        return f"{script}: {message}"
    message = f"{script}, line {error.lineno}: {type(error).__name__}: {error.msg}"
    if not error.text or not error.offset:
        return message
    text = error.text.rstrip().split("\n")[-1]
    before = text[: error.offset - 1].lstrip().expandtabs(4)
    return f"{message}\n    {text.lstrip().expandtabs(4)}\n    {' ' * len(before)}^"


def run_script(script: Path, options: RunOptions) -> Run:
    """Record one script. However it ends, the result is a whole recording."""
    check_script(script)
    with ExitStack() as cleanup:
        descriptor, spool_path = tempfile.mkstemp(prefix="tracer-")
        cleanup.callback(os.unlink, spool_path)
        spool = Spool(cleanup.enter_context(open(descriptor, "rb")))
        child = _Child(script, options, spool_path, _open_stdin(options.stdin, cleanup))
        status = child.wait(spool)
        return spool.collect(script, status, child.stopped_for)


def _open_stdin(stdin: Path | bytes | None, cleanup: ExitStack) -> int | None:
    if stdin is None:
        return None
    if isinstance(stdin, bytes):
        file = cleanup.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        file.write(stdin)
        file.seek(0)
        return file.fileno()
    try:
        return cleanup.enter_context(stdin.open("rb")).fileno()
    except OSError as error:
        raise TracerError(f"{stdin}: {error.strerror}") from None


def _environment(options: RunOptions, spool_path: str, prompts: bool) -> dict[str, str]:
    inherited = {name: os.environ.get(name) for name in protocol.OVERRIDDEN_VARIABLES}
    settings = {
        "SPOOL": spool_path,
        "MAX_STEPS": str(options.max_steps),
        "TIMEOUT": str(options.timeout),
        "IMPORT_PATH": os.pathsep.join(str(folder.resolve()) for folder in options.import_path),
        "METHOD": options.method,
        "PROMPT": "yes" if prompts else "",
        **{name: value for name, value in inherited.items() if value is not None},
    }
    return {
        **os.environ,
        **{protocol.SETTING_PREFIX + name: value for name, value in settings.items()},
        "PYTHONPATH": os.pathsep.join(filter(None, (_STARTUP_FOLDER, inherited["PYTHONPATH"]))),
        # Sets of strings then keep their order from run to run, and so do recordings.
        "PYTHONHASHSEED": inherited["PYTHONHASHSEED"] or "1",
        "PYTHONNODEBUGRANGES": "",  # Statements are found by their columns.
    }


class _Child:
    def __init__(self, script: Path, options: RunOptions, spool: str, stdin: int | None) -> None:
        self._options = options
        self.stopped_for: tuple[str, str] | None = None
        typed = stdin is None and os.isatty(0)
        prompts = typed and not options.show_output
        # A group of its own lets us end whatever the script started, but cannot use the terminal.
        self._own_group = os.name == "posix" and not typed
        hidden = None if options.show_output else subprocess.DEVNULL
        path = str(script.absolute() if options.folder or str(script)[0] == "-" else script)
        self._process = subprocess.Popen(
            [sys.executable, path, *options.arguments],
            stdin=stdin,
            stdout=hidden,
            stderr=None if prompts else hidden,
            cwd=options.folder,
            env=_environment(options, spool, prompts),
            process_group=0 if self._own_group else None,
        )

    def wait(self, spool: Spool) -> int:
        ended = threading.Event()
        watcher = threading.Thread(target=self._watch, args=(spool, ended), daemon=True)
        watcher.start()
        try:
            self._process.wait()
        except KeyboardInterrupt:
            self._interrupt()
        finally:
            if self._process.poll() != 0:
                self._kill()
            ended.set()
            watcher.join()
        return self._process.wait()

    def _interrupt(self) -> None:
        """Let the script see Ctrl-C, but not outlast it for long."""
        with suppress(KeyboardInterrupt, subprocess.TimeoutExpired, ProcessLookupError):
            if self._own_group:
                os.killpg(self._process.pid, signal.SIGINT)
            self._process.wait(_GRACE_SECONDS)
            return
        self.stopped_for = "interrupted", "interrupted by Ctrl-C"

    def _kill(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            if self._own_group:
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.kill()

    def _watch(self, spool: Spool, ended: threading.Event) -> None:
        """Show progress, and end a child that is too deep in C code to keep its own time limit."""
        options = self._options
        report = options.on_progress or (lambda steps: None)
        last_heard, progress = time.monotonic(), spool.progress
        while not ended.wait(_WATCH_INTERVAL):
            spool.read()
            if spool.progress is not progress:
                last_heard, progress = time.monotonic(), spool.progress
            steps, seconds, waiting = progress
            seconds += time.monotonic() - last_heard
            if seconds > 1:
                report(None if waiting else steps)
            if seconds > options.timeout + _GRACE_SECONDS and not waiting:
                self.stopped_for = "limit", f"stopped at the time limit of {options.timeout:g} s"
                self._kill()
        report(None)
