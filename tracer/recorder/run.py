"""The parent's side: start the script in a child, watch over it, and collect its recording."""

from __future__ import annotations

import os
import tempfile
import warnings
from collections.abc import Callable, Collection
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from tracer import interrupts
from tracer.errors import TracerError
from tracer.files import read_file
from tracer.recorder import protocol
from tracer.recorder.outputs import OutputWatch
from tracer.recorder.process import ChildProcess
from tracer.recorder.secrets.names import is_secret
from tracer.recorder.selection import Selection
from tracer.recorder.spool import FinishedRun, Spool
from tracer.recorder.stdin import Source, open_stdin

MAX_SCRIPT_BYTES = 5_000_000


class RunOptions(NamedTuple):
    """How to run a script."""

    arguments: tuple[str, ...] = ()
    stdin: Source = None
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
    keeps_input: bool = False
    """Whether the run is to have its `input`, for a second script."""
    selection: Selection = Selection()


class ScriptSyntaxError(TracerError):
    """The script does not compile, so nothing was run."""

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


def run_script(script: Path, options: RunOptions) -> FinishedRun:
    """Record one script. However it ends, the result is a whole recording, with no secrets."""
    run = run_unmasked(script, options)
    return without_secrets(run, run.secrets)


def without_secrets(run: FinishedRun, secrets: Collection[str]) -> FinishedRun:
    if not secrets:
        return run
    from tracer.recorder.secrets.runs import masked

    return masked(run, secrets)


def run_unmasked(script: Path, options: RunOptions) -> FinishedRun:
    """As `run_script`. The result must go through `without_secrets` before it is shown or saved."""
    if script.is_file() or not options.selection.module:
        check_script(script)
    with ExitStack() as cleanup:
        stdin = open_stdin(options.stdin, cleanup)  # A named pipe may block, until Ctrl-C.
        if options.keeps_input:
            stdin = stdin.measured()
        cleanup.enter_context(interrupts.noted())
        descriptor, spool_path = tempfile.mkstemp(prefix="tracer-")
        cleanup.callback(_remove, spool_path)
        spool = Spool(cleanup.enter_context(open(descriptor, "rb")))
        watches = [OutputWatch(path, cleanup) for path in options.outputs]
        for watch in watches:
            watch.check_input(stdin.descriptor or 0)
        settings = {
            "SPOOL": spool_path,
            "OUTPUTS": protocol.pack(str(path) for each in watches for path in each.left_to_child),
        }
        interrupts.raise_if_received()
        child = ChildProcess(script, options, stdin, settings)
        status = child.wait(spool)
        run = spool.collect(script, status, child.stopped_for)
        if not options.keeps_partial:
            interrupts.raise_if_received()
        for watch in watches:
            watch.check(spool.notes(protocol.OPENED_TAG))
        kept = stdin.kept(spool) if options.keeps_input else None
        inherited = (value for name, value in os.environ.items() if is_secret(name, value))
        secrets = frozenset((*inherited, *spool.notes(protocol.SECRET_TAG)))
        return run._replace(interrupted=bool(interrupts.received()), input=kept, secrets=secrets)


def _remove(path: str) -> None:
    with suppress(OSError):  # On Windows, a child that is still dying may have it open.
        os.unlink(path)
