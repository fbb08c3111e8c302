"""The child process: starting it, watching over it, and ending it."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from tracer import interrupts
from tracer.recorder import protocol
from tracer.recorder.selection import import_plan
from tracer.recorder.stdin import Stdin, is_terminal

if TYPE_CHECKING:
    from tracer.recorder.run import RunOptions
    from tracer.recorder.spool import Spool

_STARTUP_FOLDER = str(Path(__file__).with_name("startup"))
_GRACE_SECONDS = 1.5


def _environment(settings: dict[str, str]) -> dict[str, str]:
    inherited = {
        name: os.environ[name] for name in protocol.OVERRIDDEN_VARIABLES if name in os.environ
    }
    return {
        **os.environ,
        **{protocol.SETTING_PREFIX + name: value for name, value in (settings | inherited).items()},
        "PYTHONPATH": os.pathsep.join(filter(None, (_STARTUP_FOLDER, inherited.get("PYTHONPATH")))),
        # Sets of strings then keep their order from run to run, and so do recordings.
        "PYTHONHASHSEED": inherited.get("PYTHONHASHSEED") or "1",
        "PYTHONNODEBUGRANGES": "",  # Statements are found by their columns.
    }


def _flag(value: bool) -> str:
    return "yes" if value else ""


def _program_settings(script: Path, options: RunOptions) -> dict[str, str]:
    """What to run, how to import it if it is not run as a script, and what to trace of it."""
    selection = options.selection
    is_imported = selection.calls or selection.module
    plan = import_plan(script, selection, options.folder) if is_imported else None
    last_folders = (*(plan.last_folders if plan else ()), *options.import_path)
    return {
        "SCRIPT": str(script.absolute() if options.folder or str(script)[0] == "-" else script),
        "MODULE": plan.name if plan else "",
        "IMPORT_ROOT": str(plan.root) if plan else "",
        "PROJECT": str(plan.project) if plan else "",
        "IMPORT_PATH": os.pathsep.join(str(each.resolve()) for each in last_folders),
        "CALLS": protocol.pack(selection.calls),
        "ONLY": protocol.pack(selection.only),
        "SKIP": protocol.pack(selection.skip),
        "RANDOM_SEED": "" if selection.random_seed is None else str(selection.random_seed),
    }


class ChildProcess:
    """A script that is running under the recorder."""

    def __init__(
        self, script: Path, options: RunOptions, stdin: Stdin, settings: dict[str, str]
    ) -> None:
        self._options = options
        self._ended = threading.Event()
        self.stopped_for: tuple[str, str] | None = None
        """The reason and the message, if we made it end."""
        typed = stdin.descriptor is None and is_terminal(0)
        prompts = typed and not options.show_output
        # A group of its own lets us end whatever the script started, but cannot use the terminal.
        self._own_group = os.name == "posix" and not typed
        hidden = None if options.show_output else subprocess.DEVNULL
        settings = {
            **settings,
            **_program_settings(script, options),
            "MAX_STEPS": str(options.max_steps),
            "TIMEOUT": str(options.timeout),
            "PARENT": str(os.getpid()),
            "METHOD": options.method,
            "PROMPT": _flag(prompts),
            "OUTPUT_HIDDEN": _flag(not options.show_output),
            "INPUT_TYPED": _flag(typed),
            "INPUT_GIVEN": _flag(stdin.descriptor is not None),
            "ANSWERS": protocol.pack(stdin.answers),
            "INPUT_ENCODING": stdin.encoding,
            "COPY_INPUT": _flag(options.keeps_input and stdin.start is None),
        }
        program = ("-c", f"{protocol.LAUNCHER}()") if settings["MODULE"] else (settings["SCRIPT"],)
        self._process = subprocess.Popen(
            [sys.executable, *program, *options.arguments],
            stdin=stdin.descriptor,
            stdout=hidden,
            stderr=None if prompts else hidden,
            cwd=options.folder,
            env=_environment(settings),
            process_group=0 if self._own_group else None,
        )

    def wait(self, spool: Spool) -> int:
        """Its exit status. Call this within `interrupts.noted`."""
        threading.Thread(target=self._notice_end, daemon=True).start()
        try:
            self._watch(spool)
            if signals := interrupts.received():
                self._interrupt(signals[0])
        finally:
            if self._process.returncode != 0 or interrupts.received():
                self._kill()
            status = self._process.wait()
        return status

    def _notice_end(self) -> None:
        self._process.wait()
        self._ended.set()

    def _watch(self, spool: Spool) -> None:
        """Show progress, and end a child that is too deep in C code to keep its own time limit."""
        options = self._options
        report = options.on_progress or (lambda steps: None)
        last_heard, progress = time.monotonic(), spool.progress
        while not self._ended.wait(interrupts.POLL_SECONDS) and not interrupts.received():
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

    def _interrupt(self, number: int) -> None:
        """Let the script see the signal, but not outlast it for long, nor a second Ctrl-C."""
        is_ctrl_c = number == signal.SIGINT
        if not is_ctrl_c:  # It will die on the spot, so it first gets time to save its log.
            self._ended.wait(2 * protocol.FLUSH_SECONDS)
        # A terminal sends Ctrl-C to all that share it.
        if os.name == "posix" and (self._own_group or not is_ctrl_c):
            self._send(number)
        deadline = time.monotonic() + _GRACE_SECONDS
        while time.monotonic() < deadline and interrupts.received().count(signal.SIGINT) < 2:
            if self._ended.wait(interrupts.POLL_SECONDS):
                break
        status = self._process.returncode
        if status is None or not 0 <= status <= 255:
            cause = "Ctrl-C" if is_ctrl_c else signal.Signals(number).name
            self.stopped_for = self.stopped_for or ("interrupted", f"interrupted by {cause}")

    def _send(self, number: int) -> None:
        with suppress(ProcessLookupError, PermissionError):
            if self._own_group:
                os.killpg(self._process.pid, number)
            else:
                self._process.send_signal(number)

    def _kill(self) -> None:
        if self._own_group:
            self._send(signal.SIGKILL)
        with suppress(ProcessLookupError, PermissionError):
            self._process.kill()
