"""One recording, from start-up to exit: its limits, and how it ended."""

from __future__ import annotations

import atexit
import os
import sys
from _thread import allocate_lock, start_new_thread
from _weakref import ref
from time import monotonic, sleep

from tracer.recorder import protocol
from tracer.recorder.child.hook.recorder import Recorder
from tracer.recorder.child.hook.seeding import Seeder
from tracer.recorder.child.hook.selective import SelectiveRecorder
from tracer.recorder.child.hook.state import HookState
from tracer.recorder.child.journal import Journal
from tracer.recorder.child.objects import classes, leaves
from tracer.recorder.child.objects.values import valid_text
from tracer.recorder.child.own_frames import trim_traceback
from tracer.recorder.child.process.inputs import InputListener
from tracer.recorder.child.process.launcher import Launcher
from tracer.recorder.child.process.opens import watch_opens
from tracer.recorder.child.process.parent import Parent
from tracer.recorder.child.process.passwords import SecretListener
from tracer.recorder.child.process.reading import InputReader
from tracer.recorder.child.process.streams import STDERR, STDIN, OutputListener
from tracer.recorder.child.process.waits import Waits
from tracer.recorder.child.process.wrapping import Replacements
from tracer.recorder.child.source.project import Project
from tracer.trace.records import OUTPUT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import TracebackType
    from typing import NoReturn


def _take_settings() -> dict[str, str]:
    """Read the parent's settings, and leave the environment as the script should find it."""
    prefix = protocol.SETTING_PREFIX
    names = [name for name in os.environ if name.startswith(prefix)]
    settings = {name.removeprefix(prefix): os.environ.pop(name) for name in names}
    for name in protocol.OVERRIDDEN_VARIABLES:
        os.environ.pop(name, None)
        if name in settings:
            os.environ[name] = settings[name]
    return settings


class Session:
    """Sets up the recorder in this process, watches the limits, and reports how the run ended."""

    def __init__(self) -> None:
        settings = _take_settings()
        sys.path += filter(None, settings["IMPORT_PATH"].split(os.pathsep))
        self._timeout = float(settings["TIMEOUT"])
        self._seed = settings["RANDOM_SEED"]
        self._parent = Parent(int(settings["PARENT"]))
        self._limits = {
            "steps": f"the limit of {int(settings['MAX_STEPS']):,} steps",
            "time": f"the time limit of {self._timeout:g} s",
            "output": f"the limit of {protocol.MAX_OUTPUT_CHARACTERS:,} characters of output",
            "data": f"the limit of {protocol.MAX_RECORDING_BYTES // 10**6} MB of recorded data",
        }
        self._journal = Journal(settings["SPOOL"], self._stop_at_limit)
        sys.argv[0] = settings["SCRIPT"]  # In place of a launcher's `-c`.
        self._project = Project(os.path.abspath(sys.argv[0]), settings["PROJECT"], self._journal)
        self._project.script_source()  # It must be file 0.
        self._scrub = self._project.scrub
        self._state = HookState(int(settings["MAX_STEPS"]))
        self._recorder = self._make_recorder(settings)
        self._waits = Waits(bool(settings["PROMPT"]))
        reader = InputReader(self._heard, self._data_changed, self._waits, self._journal, settings)
        self._listeners = (
            OutputListener(self._heard, bool(settings["OUTPUT_HIDDEN"])),
            InputListener(reader),
            SecretListener(reader, self._journal, settings),
        )
        self._replacements = Replacements()
        self._input_room = protocol.MAX_INPUT_CHARACTERS
        self._output_room = protocol.MAX_OUTPUT_CHARACTERS
        self._started = monotonic()
        self._ending = allocate_lock()
        self._rest, self._watching = allocate_lock(), allocate_lock()
        self._hook: ref[object] | None = None
        watch_opens(protocol.unpack(settings["OUTPUTS"]), self._opened)

    def _make_recorder(self, settings: dict[str, str]) -> Recorder:
        parts = self._project, self._journal, self._state, settings["METHOD"]
        if not (settings["MODULE"] or settings["ONLY"] or settings["SKIP"]):
            return Recorder(*parts)
        recorder = SelectiveRecorder(*parts)
        recorder.only = protocol.unpack(settings["ONLY"])
        recorder.skip = protocol.unpack(settings["SKIP"])
        if settings["MODULE"]:
            Launcher(recorder, self._project, settings).install()
        return recorder

    def start(self) -> None:
        if self._seed:
            self._recorder.seeder = Seeder(int(self._seed))
            self._recorder.seeder.seed_those_loaded()
        self._journal.flush()
        for listener in self._listeners:
            listener.install(self._replacements)
        self._recorder.recursion.install()
        atexit.register(self._finish)  # Registered first, so that it runs last.
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(
                before=self._stop_watching,
                after_in_parent=self._watch_again,
                after_in_child=self._abandon,
            )
        self._start_watching()
        hook = self._recorder.on_call
        self._hook = ref(hook, self._hook_lost)
        sys.settrace(hook)

    def _opened(self, output: str) -> None:
        self._journal.tell(protocol.OPENED_TAG, output)

    def _data_changed(self) -> None:
        self._state.must_compare_all = True
        self._state.close_fast_path()

    def _heard(self, stream: int, text: str) -> None:
        """Log input or output. Calls made here are traced, and slow, so the usual case has none."""
        recorder = self._recorder
        if not text.isascii():
            text = valid_text(text)
        if self._waits.terminal and stream != STDIN:
            self._waits.note_output(text)
        if stream == STDERR:
            if recorder.script_raised or not self._is_tracing():
                return  # The traceback, which the trace has in a better form.
            text = self._scrub(text)
        if not recorder.active:
            return
        if stream == STDIN:
            kept = text[: self._input_room]
            self._input_room -= len(kept)
        else:
            kept = text[: self._output_room]
            self._output_room -= len(text)
        if kept and recorder.conditions.threaded:
            recorder.threads.write_output((OUTPUT, stream, kept))
        elif kept:
            self._journal.log.extend((OUTPUT, stream, kept))
        if self._output_room < 0:
            self._stop_at_limit("output")

    def _start_watching(self) -> None:
        self._rest.acquire()
        self._watching.acquire()
        start_new_thread(self._watch, ())

    def _watch_again(self) -> None:
        # Not at once: from 3.12 `fork` counts the threads after this, and warns of any.
        self._recorder.at_next_event(self._start_watching)

    def _stop_watching(self) -> None:
        if self._rest.locked():
            self._rest.release()
            with self._watching:
                sleep(0.001 if self._recorder.active else 0)  # Until the thread is gone.
            self._rest.acquire(False)
            self._rest.release()

    def _watch(self) -> None:
        """Flush often, so that little is lost to a kill, and enforce what no step can."""
        while not self._rest.acquire(timeout=protocol.FLUSH_SECONDS):
            seconds = monotonic() - self._started - self._waits.seconds()
            progress = self._state.steps, seconds, self._waits.is_waiting()
            try:
                self._journal.flush(protocol.PROGRESS_TAG, progress)
            except OSError:
                os._exit(protocol.LIMIT_STATUS)  # The disk is full, or the parent has gone.
            if seconds > self._timeout:
                self._stop_at_limit("time")
            if self._journal.size > protocol.MAX_RECORDING_BYTES:
                self._stop_at_limit("data")
            if self._parent.has_gone():
                self._journal.discard()
                os._exit(protocol.LIMIT_STATUS)
        self._watching.release()

    def _stop_at_limit(self, limit: str) -> NoReturn:
        """End the process at once: an exception could be caught."""
        self._recorder.deactivate()
        self._ending.acquire()
        try:
            self._end("limit", f"stopped at {self._limits[limit]}")
            for stream in (sys.__stdout__, sys.__stderr__):
                type(stream).flush(stream)  # type: ignore[union-attr, arg-type]
        finally:
            os._exit(protocol.LIMIT_STATUS)

    def _end(self, reason: str, message: str = "") -> None:
        self._recorder.threads.release_output()
        self._journal.flush(protocol.END_TAG, {"reason": reason, "message": message})
        self._journal.flush(protocol.WORK_TAG, self._recorder.work())

    def _is_tracing(self) -> bool:
        return self._recorder.conditions.threaded or self._has_hook()

    def _has_hook(self) -> bool:
        return getattr(sys.gettrace(), "__self__", None) is self._recorder

    def _hook_lost(self, _: object) -> None:
        """Ctrl-C most likely lands in the hook. Keep our frames out of its traceback."""
        show = sys.excepthook

        def excepthook(
            kind: type[BaseException], error: BaseException, traceback: TracebackType | None
        ) -> None:
            trim_traceback(traceback)
            show(kind, error, traceback)

        if show is sys.__excepthook__:
            sys.excepthook = excepthook

    def _abandon(self) -> None:
        """A forked process runs untraced."""
        self._recorder.deactivate()
        self._hook = None
        sys.settrace(None)
        atexit.unregister(self._finish)

    def _finish(self) -> None:
        recorder, traced_throughout = self._recorder, self._has_hook()
        self._hook = None
        sys.settrace(None)
        with recorder.threads.lock:
            recorder.deactivate()
        error = getattr(sys, "last_value", None)
        if error is not None and classes.inherits(type(error), KeyboardInterrupt):
            self._end("interrupted", "interrupted by Ctrl-C")
        elif not traced_throughout or recorder.script_raised is None:
            cause = recorder.failure or "tracing was switched off"
            self._end("crashed", f"the recording stopped early: {self._scrub(cause)}")
        elif recorder.script_raised and error is not None:
            self._end("exception", self._scrub(leaves.exception_text(error)))
        else:
            self._end("exit" if recorder.script_raised else "finished")
        self._stop_watching()
        self._replacements.undo()
        recorder.observer.forget_everything()
